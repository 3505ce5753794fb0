/// Lets sync read and write a model's rows inside one write, without knowing its Swift type. A row
/// is an id and its values by property name.
package final class SyncedTable {
  package typealias Values = [String: SQLValue]

  private let table: Table
  private let writer: WriteContext
  private let properties: [(name: String, column: Int)]
  /// This model's cascading references to synced models. Deleting their target deletes the row.
  private let cascades: [(name: String, target: Table)]
  /// The cascading references of synced models to this one.
  private let dependants: [(table: Table, column: Int)]

  /// The default values that are the same in every `init()`. One such as `UUID()` is left out.
  package private(set) lazy var constantDefaults: Values = {
    guard let coding = table.coding, let fresh = try? initialValues() else { return [:] }
    return named(fresh).filter { name, value in
      table.column(named: name).map { coding.defaults[$0] } == value
    }
  }()

  init(_ table: Table, among synced: Set<String>, in writer: WriteContext) {
    self.table = table
    self.writer = writer
    let reader: ReadContext = writer.reader
    properties = table.syncedColumns.map { (table.columns[$0].name, $0) }
    cascades = table.columns.filter { $0.onDelete == .cascade && !$0.isList }.compactMap { column in
      guard let target = column.target, synced.contains(target) else { return nil }
      return reader.tables[target].map { (column.name, $0) }
    }
    dependants = writer.referrers(of: table).filter {
      $0.table.columns[$0.column].onDelete == .cascade
        && synced.contains($0.table.name)
    }
  }

  package func has(property: String) -> Bool { properties.contains { $0.name == property } }
  package func hasRow(_ id: String) throws -> Bool { try key(ofRowNamed: id) != nil }
  package func values(of id: String) throws -> Values? { try row(id).map { named($0.values) } }

  /// The names of the rows whose deletion would cascade to a row with these values.
  package func parents(of values: Values) -> [String] {
    cascades.compactMap { name, target in
      values[name].flatMap { $0.isNull ? nil : target.syncName(of: RowID($0, as: target.idKind)) }
    }
  }

  /// The names of the rows to which deleting this one would cascade directly.
  package func children(of id: String) throws -> [String] {
    try dependants.flatMap { child, column in
      try TableQuery(child, in: writer.reader).rows(whose: column, refersTo: [.text(id)]).compactMap
      {
        try writer.connection.row(child.sqlSelectByRow(only: [child.id]), [.integer($0)])
      }.map { child.syncName(of: child.id(of: $0.values)) }
    }
  }

  /// Makes a record's values into a row that this version of the app can read. A missing property,
  /// even inside a struct, takes its value from `init()`. Throws a `Misfit` if the model still
  /// cannot read the row.
  package func fitted(_ values: Values, id: String) throws -> Values {
    var row: [SQLValue] = table.columns.map { values[$0.name] ?? .null }
    row[table.id] = .text(id)
    guard table.id(of: row).stored == row[table.id] else {
      throw Misfit("its id is misspelt")
    }
    table.clearComputed(in: &row)
    table.canonicalize(&row)
    guard let coding = table.coding else { return named(row) }
    let missing: [Int] = properties.filter { name, column in
      values[name].map { $0.isNull && !table.columns[column].isOptional } ?? true
    }.map(\.column)
    if !missing.isEmpty {
      let initial: [SQLValue] = try initialValues()
      for column in missing { row[column] = initial[column] }
    }
    if (try? coding.checkReadable(row)) != nil { return named(row) }
    // A nested value may lack a property that this version has added. Fill those in too.
    for (index, field) in coding.fields.enumerated()
    where !row[index].isNull && (try? field.codec.decode(row[index])) == nil {
      let rules = FillingDecoder.Rules(initialValue: coding.type.initialValue(of:))
      let filled: Any? = try? field.codec.trace(row[index], rules: rules) {
        coding.type.initialValue(for: field)
      }.value
      guard let filled else {
        throw Misfit("this version of the app cannot read its \(field.name)")
      }
      row[index] = try field.codec.encode(filled)
    }
    guard (try? coding.checkReadable(row)) != nil else {
      throw Misfit("its init(from:) rejects it")
    }
    return named(row)
  }

  /// Adds or replaces a row, with values that `fitted` has returned. Throws a `Misfit` if an app's
  /// own constraint or trigger refuses them.
  package func write(_ values: Values, id: String, isNew: Bool) throws {
    var new: [SQLValue] = table.columns.map { values[$0.name] ?? .null }
    new[table.id] = .text(id)
    do {
      try writer.withoutCheckingReferences {
        if !isNew, let row = try row(id) {
          try writer.replace(row, with: new, columns: properties.map(\.column), in: table)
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

  package func remove(_ id: String) throws {
    guard let key = try key(ofRowNamed: id) else { return }
    _ = try writer.remove(row: key, from: table)
  }

  /// The row's integer key. The id is looked up as the record spells it, and is not converted to
  /// its canonical form, so that a misspelt record does not reach another record's row.
  private func key(ofRowNamed id: String) throws -> Int64? {
    try writer.connection.integer(table.sqlSelectKeyByID, [.text(id)])
  }

  private func row(_ id: String) throws -> Row? {
    // A UUID column ignores case, but a row's name is always in capitals. A name in lower case
    // belongs to another record, and must not find this row.
    guard table.idKind != .uuid || !id.utf8.contains(where: { $0 >= UInt8(ascii: "a") }) else {
      return nil
    }
    return try writer.connection.row(table.sqlSelectByID, [.text(id)])
  }

  private func initialValues() throws -> [SQLValue] {
    try table.coding.map { try $0.encode($0.type.init()) } ?? []
  }

  private func named(_ row: [SQLValue]) -> Values {
    Dictionary(uniqueKeysWithValues: properties.lazy.map { ($0.name, row[$0.column]) })
  }
}
