/// Lets sync read and write a model's rows inside one write, without knowing its Swift type. A row
/// is an id and its values by property name.
package final class SyncedTable {
  package typealias Values = [String: SQLValue]

  let model: SyncedModel
  let writer: WriteContext
  let rules: MergeRules
  /// All the models that the store syncs, by name.
  let synced: [String: SyncedModel]
  let codings: CodingCache
  /// The migrations that a record of this model has to have had.
  package let stages: [ModelHistory.Stage]
  /// The column of each property that the store keeps for sync, the `local` ones included.
  let columns: [String: Int]
  /// The properties that are sent.
  package let sharedProperties: [String]

  /// The references that this model's shared properties hold to synced models.
  lazy var references: [(name: String, column: Int, target: SyncedModel)] =
    sharedProperties.compactMap {
      guard let column = columns[$0], let target = synced[table.columns[column].target ?? ""] else {
        return nil
      }
      return (name: $0, column: column, target: target)
    }

  /// The references to this model, from any in the file.
  lazy var referrers: [SyncReferrer] = writer.referrers(of: table).map { table, column in
    let isLocal: Bool = writer.reader.catalog.mergeRules(of: table.name).localColumns.contains(
      column)
    return SyncReferrer(
      table: table, column: column, model: isLocal ? nil : synced[table.name])
  }

  /// The default values that are the same in every `init()`. One such as `UUID()` is left out.
  package private(set) lazy var constantDefaults: Values = {
    let varying: Set<String> = table.varyingDefaults
    return table.coding.map { named($0.defaults).filter { !varying.contains($0.key) } } ?? [:]
  }()

  package private(set) lazy var fillsStructsAtRandom: Bool = table.fillsStructsAtRandom

  init(
    _ model: SyncedModel, among synced: [String: SyncedModel], for enrolment: SyncEnrolment,
    in writer: WriteContext
  ) {
    let table: Table = model.table
    let rules: MergeRules = writer.reader.catalog.mergeRules(of: table.name)
    self.model = model
    codings = enrolment.codings
    stages = enrolment.history.models[table.name]?.stages ?? []
    self.writer = writer
    self.rules = rules
    self.synced = synced
    columns = Dictionary(
      uniqueKeysWithValues: table.syncedColumns.map { (table.columns[$0].name, $0) })
    sharedProperties = table.syncedColumns.filter { !rules.localColumns.contains($0) }
      .map { table.columns[$0].name }
  }

  var table: Table { model.table }
  package var deleteWins: Bool { rules.deleteWins }

  package func shares(_ property: String) -> Bool {
    columns[property].map { !rules.localColumns.contains($0) } ?? false
  }

  /// Whether it is a `local` property or a summary, which no record has.
  package func keepsToItself(_ property: String) -> Bool {
    table.layout[property] != nil && !shares(property)
  }

  package func hasRow(_ id: String) throws -> Bool { try key(ofRowNamed: id) != nil }
  package func values(of id: String) throws -> Values? { try row(id).map { named($0.values) } }

  /// Makes a record's values into a row that this version of the app can read, or throws a `Misfit`.
  ///
  /// `last` is the row as this device last had it. It gives the `local` properties, those that the
  /// record lacks, and those whose new value this version cannot read. What is still missing, even
  /// inside a struct, comes from `init()`, or is `rank` if it is a new `SortRank`.
  ///
  /// - Returns: The row, and the properties that it has from `last` because it cannot read them.
  package func fitted(
    _ values: Values, id: String, last: Values?, rank: @autoclosure () -> SQLValue
  ) throws
    -> (row: Values, outdated: [String])
  {
    var row: [SQLValue] = table.columns.map { _ in .null }
    var missing: [Int] = []
    for (name, column) in columns {
      let value: SQLValue? =
        (rules.localColumns.contains(column) ? nil : values[name]) ?? last?[name]
      row[column] = value ?? .null
      if value?.isNull != false, value == nil || !table.columns[column].isOptional {
        missing.append(column)
      }
    }
    row[table.id] = .text(id)
    guard table.id(of: row).stored == row[table.id] else { throw Misfit("its id is misspelt") }
    table.clearComputed(in: &row)
    table.canonicalize(&row)
    guard let coding = table.coding else { return (named(row), []) }
    if !missing.isEmpty {
      let initial: [SQLValue] = try coding.encode(coding.type.init())
      for column in missing {
        let isNewRank: Bool =
          table.columns[column].kind == .rank && initial[column] != coding.defaults[column]
        row[column] = isNewRank ? rank() : initial[column]
      }
    }
    if (try? coding.checkReadable(row)) != nil { return (named(row), []) }
    var outdated: [String] = []
    for (column, field) in coding.fields.enumerated() {
      let readable: SQLValue? = coding.readable(row[column], in: column)
      guard let value = readable ?? last?[field.name] else {
        throw Misfit("this version of the app cannot read its \(field.name)")
      }
      if readable == nil { outdated.append(field.name) }
      row[column] = value
    }
    guard (try? coding.checkReadable(row)) != nil else {
      throw Misfit("its init(from:) rejects it")
    }
    return (named(row), outdated)
  }

  /// Adds or replaces a row, with values that `fitted` has returned. Throws a `Misfit` if an app's
  /// own constraint or trigger refuses them.
  package func write(_ values: Values, id: String, isNew: Bool) throws {
    var new: [SQLValue] = table.columns.map { values[$0.name] ?? .null }
    new[table.id] = .text(id)
    do {
      try writer.withoutCheckingReferences {
        if !isNew, let row = try row(id) {
          try writer.replace(row, with: new, columns: table.syncedColumns, in: table)
        } else {
          try table.prepare(&new)
          try writer.insert(checked: new, into: table)
        }
      }
    } catch let error as RosterError
      where [.duplicate, .sqlite].contains(error.code) && writer.connection.isInTransaction
    {
      throw Misfit("the store refuses it. \(error)")
    }
  }

  /// Takes the row out of its table, and applies no delete rule.
  package func remove(_ id: String) throws {
    guard let key = try key(ofRowNamed: id) else { return }
    _ = try writer.remove(row: key, from: table)
  }

  /// The row's integer key. The id is looked up as the record spells it, and is not converted to
  /// its canonical form, so that a misspelt record does not reach another record's row.
  package func key(ofRowNamed id: String) throws -> Int64? {
    isMisspelt(id) ? nil : try writer.connection.integer(table.sqlSelectKeyByID, [.text(id)])
  }

  private func row(_ id: String) throws -> Row? {
    isMisspelt(id) ? nil : try writer.connection.row(table.sqlSelectByID, [.text(id)])
  }

  /// A UUID column ignores case, but a row's name is always in capitals. A name in lower case
  /// belongs to another record, and must not find this row.
  func isMisspelt(_ id: String) -> Bool {
    table.idKind == .uuid && id.utf8.contains { $0 >= UInt8(ascii: "a") }
  }

  func named(_ row: [SQLValue]) -> Values { columns.mapValues { row[$0] } }
}
