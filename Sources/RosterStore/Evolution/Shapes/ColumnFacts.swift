/// The recorded facts about one column's values, and the specimens that show each fact. Opening
/// reads those few specimens, and not every row.
///
/// A specimen is the integer key of a row, and not a copy of its value, so nothing of a value
/// remains after its row is deleted. Only an enum case with no payload is copied, as it holds no
/// user data.
///
/// An instance caches what it has read, so keep it for no longer than one transaction.
final class ColumnFacts {
  /// Some rows that show a fact.
  private struct Witnesses {
    static let most: Int = 16

    var rows: [Int64] = []
    /// Whether no other row shows the fact. If so, the fact is removed with the last of these rows.
    var areAll: Bool = true

    var isFull: Bool { rows.count == Witnesses.most }
  }

  private let connection: Connection
  private let key: [SQLValue]
  /// The recorded facts. Nil until `all` has read them.
  private var known: Set<Fact>?
  /// The rows that show each fact. A fact has no entry if it follows from the type alone, or if its
  /// specimen is a copy.
  private var witnesses: [Fact: Witnesses] = [:]
  /// Every row in `witnesses`, and perhaps some that no longer are. It quickly rules out most rows.
  private var witnessRows: Set<Int64> = []
  /// Short values that can add nothing more to the facts, so that a bulk write need not trace them
  /// again.
  private var seen: Set<SQLValue> = []
  /// The traces of a few such values. A value with a like trace can add nothing either.
  private var seenTraces: [Trace] = []

  /// Whether this instance has recorded a fact that the file did not have.
  private(set) var hasNewFacts: Bool = false

  private static let ofColumn: String = "model = ? AND property = ?"
  private static let ofFact: String = "\(ofColumn) AND owner = ? AND label = ? AND holds = ?"

  init(_ property: String, of model: String, on connection: Connection) {
    self.connection = connection
    key = [.text(model), .text(property)]
  }

  // MARK: Reading

  @discardableResult
  func all() throws -> Set<Fact> {
    if let known { return known }
    var facts: Set<Fact> = []
    try connection.each("SELECT * FROM \(FileTables.facts) WHERE \(Self.ofColumn)", key) { row in
      let fact = Fact(
        owner: Shape(row[2].text ?? ""), label: ShapeLabel(row[3].text ?? ""),
        holds: Shape(row[4].text ?? ""))
      facts.insert(fact)
      // In a file of format 2 there is no such column, and SQLite gives NULL for it.
      guard let packed = row[6].blob else { return }
      var unpacker = Unpacker(packed)
      var rows: [Int64] = []
      while let number = try? unpacker.number() { rows.append(number) }
      witnesses[fact] = Witnesses(rows: rows, areAll: row.integer(7) == 1)
      witnessRows.formUnion(rows)
    }
    known = facts
    return facts
  }

  /// The specimens that are copies.
  func copies() throws -> [SQLValue] {
    try connection.rows(FileTables.sqlCopies, key).map { $0[0] }
  }

  /// The integer keys of some rows that showed a fact when they were written.
  func rows(showing fact: Fact) throws -> [Int64] {
    try all()
    return witnesses[fact]?.rows ?? []
  }

  // MARK: Recording

  /// Records facts that need no row: they follow from the type, or from the one `copy`.
  func add(_ facts: Set<Fact>, copy: SQLValue = .null) throws {
    let known: Set<Fact> = try all()
    var specimen: SQLValue = copy
    for fact in facts where !known.contains(fact) || witnesses[fact] != nil {
      try store(fact, specimen: specimen)
      specimen = .null
    }
  }

  /// Records what a row's value shows. `row` is nil where its key is not known yet.
  /// `isReplacement` says that the row no longer has the value that it had.
  func note(_ value: SQLValue, inRow row: Int64?, as codec: Codec, isReplacement: Bool = false)
    throws
  {
    try all()
    let former: Int64? = isReplacement && row.map(witnessRows.contains) == true ? row : nil
    guard former != nil || !seen.contains(value) else { return }
    let trace: Trace? = value.isNull ? nil : try? codec.trace(value).trace
    if former == nil, let trace, !trace.isBareCase, seenTraces.contains(where: trace.isAlike) {
      return remember(value)
    }
    let shown: ShownFacts = trace.map { ShownFacts($0, of: value) } ?? codec.shownFacts(in: value)
    if let former { try withdraw(row: former, keeping: shown.facts) }
    if try note(shown, of: value, inRow: row), let trace, seenTraces.count < 8 {
      seenTraces.append(trace)
    }
  }

  /// The same, for a value that has been read already. Returns whether another row with those facts
  /// would add nothing.
  @discardableResult
  func note(_ shown: @autoclosure () -> ShownFacts, of value: SQLValue, inRow row: Int64?) throws
    -> Bool
  {
    guard !seen.contains(value) else { return true }
    let shown: ShownFacts = shown()
    var isExhausted = true
    if shown.isBareCase {
      try add(shown.facts, copy: value)
    } else {
      for fact in shown.facts where try addWitness(row, of: fact) { isExhausted = false }
    }
    if isExhausted { remember(value) }
    return isExhausted
  }

  private func remember(_ value: SQLValue) {
    if seen.count < 256, value.size < 200 { seen.insert(value) }
  }

  /// Removes a row from the specimens of every fact that is not in `shown`. A fact is removed too
  /// if that was the only row to show it.
  func withdraw(row: Int64, keeping shown: Set<Fact> = []) throws {
    try all()
    guard witnessRows.contains(row) else { return }
    for (fact, old) in witnesses where old.rows.contains(row) && !shown.contains(fact) {
      let new = Witnesses(rows: old.rows.filter { $0 != row }, areAll: old.areAll)
      try new.rows.isEmpty && new.areAll ? remove(fact) : store(fact, witnesses: new)
    }
    seen = []
    seenTraces = []
  }

  /// Adds a row to a fact's specimens, or notes that they are not all if the row cannot be added.
  /// Returns false if no further row could change what is recorded for the fact.
  private func addWitness(_ row: Int64?, of fact: Fact) throws -> Bool {
    guard var found = try witnesses[fact] ?? (all().contains(fact) ? nil : Witnesses()) else {
      return false
    }
    if found.isFull, !found.areAll { return false }
    if let row, found.rows.contains(row) { return true }
    if let row, !found.isFull {
      found.rows.append(row)
      witnessRows.insert(row)
    } else {
      guard found.areAll else { return false }
      found.areAll = false
    }
    try store(fact, witnesses: found)
    return true
  }

  private func store(_ fact: Fact, specimen: SQLValue = .null, witnesses new: Witnesses? = nil)
    throws
  {
    var packer = Packer()
    for row in new?.rows ?? [] { packer.put(row) }
    let evidence: [SQLValue] = new.map { [.blob(packer.bytes), SQLValue($0.areAll)] } ?? []
    try connection.run(
      "REPLACE INTO \(FileTables.facts) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      arguments(for: fact) + [specimen] + evidence)
    if known?.insert(fact).inserted == true { hasNewFacts = true }
    witnesses[fact] = new
  }

  private func remove(_ fact: Fact) throws {
    try connection.run("DELETE FROM \(FileTables.facts) WHERE \(Self.ofFact)", arguments(for: fact))
    known?.remove(fact)
    witnesses[fact] = nil
  }

  private func arguments(for fact: Fact) -> [SQLValue] {
    key + [.text(fact.owner.text), .text(fact.label.text), .text(fact.holds.text)]
  }

  // MARK: Migrating

  func clear() throws {
    try connection.run("DELETE FROM \(FileTables.facts) WHERE \(Self.ofColumn)", key)
    known = []
    witnesses = [:]
    seen = []
    seenTraces = []
  }

  func rename(to property: String, of model: String) throws {
    try connection.run(
      "UPDATE \(FileTables.facts) SET model = ?, property = ? WHERE \(Self.ofColumn)",
      [.text(model), .text(property)] + key)
  }

  /// Puts an enum's raw values of today in the place of those that are recorded.
  func replaceListsOfCases(with lists: [Fact]) throws {
    for old in try all() where old.isListOfCases && !lists.contains(old) {
      guard let new = lists.first(where: { $0.owner == old.owner }) else {
        try remove(old)
        continue
      }
      try connection.run(
        "UPDATE OR REPLACE \(FileTables.facts) SET holds = ?6 WHERE \(Self.ofFact)",
        arguments(for: old) + [.text(new.holds.text)])
    }
    known = nil
    witnesses = [:]
    let known: Set<Fact> = try all()
    try add(Set(lists).subtracting(known))
  }

  /// Forgets which case each stored form stood for, as the app's own SQL is about to renumber them.
  func forgetCases() throws {
    for fact in try all() where fact.isListOfCases || fact.holds.storedForm != nil {
      try remove(fact)
    }
  }

  /// Makes some rows a fact's specimens, in place of whatever it had.
  func set(someRows rows: [Int64], showing fact: Fact) throws {
    try store(fact, witnesses: Witnesses(rows: rows, areAll: false))
  }
}
