/// Names a row of any model, by the model's name and the row's id.
struct RowName: Hashable {
  let model: String
  let id: RowID

  init(_ id: RowID, in table: Table) {
    model = table.name
    self.id = id
  }
}

/// The net effect of some writes on one row: its state before them, and after.
///
/// To save memory, NULL stands on both sides for a computed column. If the row existed both before
/// and after, NULL also stands for each value that did not change.
struct RowDifference: Sendable {
  struct RowState: Sendable {
    /// The row's integer key, which gives its place among ties.
    var key: Int64
    var values: [KeptValue]
    /// For a removed row, its values in the columns that an app's own SQL has added, by name.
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

  /// Whether the row was removed and another added with its id, and an edit cannot undo that: the
  /// integer key has changed, or values in an app's own columns were lost.
  var isReplacement: Bool {
    guard let before, let after else { return false }
    return before.key != after.key || !before.appValues.isEmpty
  }

  var isEmpty: Bool { (before == nil) == (after == nil) && columns.isEmpty && !isReplacement }

  /// About how many bytes of memory it takes, including its entry in a half-empty dictionary.
  var size: Int { 2 * MemoryLayout<(RowName, RowDifference)>.stride + 96 + total(of: \.size) }

  /// The bytes that it has in the history's file.
  var filedSize: Int { total(of: \.filedSize) }

  private func total(of measure: (KeptValue) -> Int) -> Int {
    var total = 0
    for value in before?.values ?? [] { total += measure(value) }
    for value in after?.values ?? [] { total += measure(value) }
    return before?.appValues.values.reduce(total) { $0 + measure($1) } ?? total
  }

  /// Moves each value of more than `size` bytes to the file. Ids and references stay in memory,
  /// since planning an undo needs them.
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

  /// For a row that was added, whether `values` are still the ones that it was added with.
  func isUntouched(_ values: [SQLValue]) -> Bool {
    values.indices.allSatisfy {
      .inMemory(values[$0]) == after?.values[$0] || table.computed.contains($0)
    }
  }

  /// Merges a later difference of the same row into this one.
  ///
  /// If someone else has written the row in between, an undo must leave that write standing, so the
  /// result goes back only to what they wrote. For one property:
  ///
  ///     This       In between    Next       Result
  ///     A to B                   B to C     A to C
  ///     A to B                   B to A     no difference
  ///     A to B     B to X        X to C     X to C
  ///     added B                  B to C     added C
  ///     added B    B to X        X to C     X to C
  ///     removed A                added C    A to C
  ///
  /// Below, `left` is the state that this difference left, and `found` the one that `next` found.
  mutating func append(_ next: RowDifference) {
    let earlier: RowDifference = self
    let edited: [Int] = columns
    self = next
    guard let left = earlier.after else {
      // The row was removed. Unless `next` is what added it again, someone else did.
      if next.before == nil { before = earlier.before }
      return dropNeedlessValues()
    }
    // If `next` adds a row that this difference left in place, someone else has removed it.
    guard let found = next.before else { return }
    // The columns for which `next` knows the value that it found.
    let seen: [Int] = next.after == nil ? Array(found.values.indices) : next.columns
    if var after = next.after {
      after.values = left.values
      for column in seen { after.values[column] = next.after?.values[column] ?? .null }
      self.after = after
    }
    guard var start = earlier.before else {
      // The row was added. It still counts as added unless someone else has changed it.
      let isUnbroken: Bool = seen.allSatisfy { found.values[$0] == left.values[$0] }
      if isUnbroken { before = nil } else { self = next }
      return
    }
    // A column goes back to what `next` found if this difference did not edit it, or if someone
    // else has since. An array of references also regains those that this difference took out.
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

  /// Puts back into `current`, an array of references, the ids that this difference took out and
  /// for which `comesBack` is true.
  ///
  /// Each goes after the nearest id that preceded it and is still there. If this difference made
  /// `[a, b, c]` into `[a, c]`, and the array is now `[c, a, d]`, the result is `[c, a, b, d]`.
  func list(_ current: SQLValue, in column: Int, comesBack: (RowID) -> Bool) -> SQLValue {
    let kind: ColumnKind = table.columns[column].targetIDKind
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
