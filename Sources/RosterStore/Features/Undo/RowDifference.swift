/// A row of any model.
struct RowName: Hashable {
  let model: String
  let id: RowID

  init(_ id: RowID, in table: Table) {
    model = table.name
    self.id = id
  }
}

/// What some writes have done to one row, all in all.
///
/// Computed columns are left out. So is, where the row was there both before and after, each value that
/// stayed the same: NULL stands for it on both sides.
struct RowDifference: Sendable {
  struct RowState: Sendable {
    /// The row's integer key, which gives its place among ties.
    var key: Int64
    var values: [KeptValue]
    /// Of a removed row, what the columns that an app's own SQL has added held, by name.
    var appValues: [String: KeptValue] = [:]
  }

  let table: Table
  let id: RowID
  /// Nil for a row that was added.
  var before: RowState?
  /// Nil for a row that was removed.
  var after: RowState?

  init(_ change: RowChange) {
    table = change.table
    id = change.id
    before = change.old.map { RowState(key: change.row, values: $0.map(KeptValue.inMemory)) }
    after = change.new.map { RowState(key: change.row, values: $0.map(KeptValue.inMemory)) }
    dropNeedlessValues()
  }

  var name: RowName { RowName(id, in: table) }

  /// The columns that differ, in a row that was there both before and after.
  var columns: [Int] {
    guard let before, let after else { return [] }
    return before.values.indices.filter { before.values[$0] != after.values[$0] }
  }

  /// Whether the row was removed and another with its id added, in a way that no edit can undo.
  var isReplacement: Bool {
    guard let before, let after else { return false }
    return before.key != after.key || !before.appValues.isEmpty
  }

  var isEmpty: Bool { (before == nil) == (after == nil) && columns.isEmpty && !isReplacement }

  /// About how many bytes of memory it takes, in a dictionary that is half empty.
  var size: Int { 2 * MemoryLayout<(RowName, RowDifference)>.stride + 96 + total(of: \.size) }

  /// The bytes that it has in the history's file.
  var filedSize: Int { total(of: \.filedSize) }

  private func total(of measure: (KeptValue) -> Int) -> Int {
    var total = 0
    for value in before?.values ?? [] { total += measure(value) }
    for value in after?.values ?? [] { total += measure(value) }
    return before?.appValues.values.reduce(total) { $0 + measure($1) } ?? total
  }

  /// Moves each value of more than `size` bytes to the file. An undo is planned by ids and
  /// references, so those stay.
  mutating func file(valuesLargerThan size: Int, in file: UndoFile) throws {
    func filed(_ kept: KeptValue) throws -> KeptValue {
      kept.withoutReading.size > size ? .filed(try FiledValue(kept.withoutReading, in: file)) : kept
    }
    guard total(of: \.withoutReading.size) > size else { return }
    for column in table.columns.indices
    where column != table.id && table.columns[column].target == nil {
      if let old = before?.values[column] { before?.values[column] = try filed(old) }
      if let new = after?.values[column] { after?.values[column] = try filed(new) }
    }
    if let values = before?.appValues { before?.appValues = try values.mapValues(filed) }
  }

  /// Whether a row that was added still holds just what it was given.
  func isUntouched(_ values: [SQLValue]) -> Bool {
    values.indices.allSatisfy {
      .inMemory(values[$0]) == after?.values[$0] || table.computed.contains($0)
    }
  }

  /// Takes in a later difference. Where someone else has written in between, it reaches back only as
  /// far as that write, which an undo must leave standing.
  mutating func append(_ next: RowDifference) {
    let earlier: RowDifference = self
    let edited: [Int] = columns
    self = next
    guard let left = earlier.after else {
      if next.before == nil { before = earlier.before }
      return dropNeedlessValues()
    }
    guard let found = next.before else { return }
    let seen: [Int] = next.after == nil ? Array(found.values.indices) : next.columns
    if var after = next.after {
      after.values = left.values
      for column in seen { after.values[column] = next.after?.values[column] ?? .null }
      self.after = after
    }
    guard var start = earlier.before else {
      let isUnbroken: Bool = seen.allSatisfy { found.values[$0] == left.values[$0] }
      if isUnbroken { before = nil } else { self = next }
      return
    }
    for column in seen where !edited.contains(column) || found.values[column] != left.values[column]
    {
      start.values[column] =
        table.columns[column].isList
        ? .inMemory(earlier.list(found.values[column].withoutReading, in: column) { _ in true })
        : found.values[column]
    }
    if found.key != left.key { start.key = found.key }
    start.appValues.merge(found.appValues) { first, _ in first }
    before = start
    dropNeedlessValues()
  }

  /// An array of references as it is now, with those that this difference took out and that
  /// `comesBack` put in again. Each follows the nearest of its old neighbours that is still there.
  func list(_ current: SQLValue, in column: Int, comesBack: (RowID) -> Bool) -> SQLValue {
    let kind: ColumnKind = table.columns[column].idKind ?? .json
    guard let old = before?.values[column].withoutReading.listed, let ids = current.listed else {
      return current
    }
    let present = Set<SQLValue>(ids)
    let left = Set<SQLValue>(after?.values[column].withoutReading.listed ?? [])
    // The ids to put back, under the id that they follow. Those under nil go to the front.
    var returning: [SQLValue?: [SQLValue]] = [:]
    var neighbour: SQLValue?
    for id in old {
      if present.contains(id) {
        neighbour = id
      } else if !left.contains(id), comesBack(RowID(id, as: kind)) {
        returning[neighbour, default: []].append(id)
      }
    }
    guard !returning.isEmpty else { return current }
    let first: [SQLValue] = returning[nil] ?? []
    return .list(first + ids.flatMap { [$0] + (returning.removeValue(forKey: $0) ?? []) })
  }

  private mutating func dropNeedlessValues() {
    var needless: [Int] = table.computed
    if let before, let after {
      needless += before.values.indices.filter { before.values[$0] == after.values[$0] }
    }
    for column in needless {
      before?.values[column] = .null
      after?.values[column] = .null
    }
  }
}
