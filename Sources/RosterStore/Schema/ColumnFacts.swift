/// What the file knows of the values in one column. For a struct or an enum, each fact comes with a
/// specimen: a copy of the first value that showed it. Opening reads these, and not the rows.
final class ColumnFacts {
  private let connection: Connection
  private let key: [SQLValue]
  private var known: Set<Fact>?
  /// Some short values that have been noted, so that a bulk write traces each case of an enum once.
  private var seen: Set<SQLValue> = []

  private static let rows: String = "\(Catalog.facts) WHERE model = ? AND property = ?"

  init(_ property: String, of model: String, on connection: Connection) {
    self.connection = connection
    key = [.text(model), .text(property)]
  }

  func all() throws -> Set<Fact> {
    if let known { return known }
    var facts: Set<Fact> = []
    try connection.each("SELECT owner, label, holds FROM \(ColumnFacts.rows)", key) { row in
      facts.insert(
        Fact(owner: row[0].text ?? "", label: row[1].text ?? "", holds: row[2].text ?? ""))
    }
    known = facts
    return facts
  }

  func specimens() throws -> [SQLValue] {
    try connection.rows("SELECT specimen FROM \(ColumnFacts.rows) AND specimen NOTNULL", key).map {
      $0[0]
    }
  }

  /// Records those of `facts` that are new. One copy of the specimen serves them all.
  func add(_ facts: Set<Fact>, specimen: SQLValue = .null) throws {
    let new: Set<Fact> = facts.subtracting(try all())
    for (index, fact) in new.enumerated() {
      try connection.run(
        "INSERT INTO \(Catalog.facts) VALUES (?, ?, ?, ?, ?, ?)",
        key + [
          .text(fact.owner), .text(fact.label), .text(fact.holds), index == 0 ? specimen : .null,
        ])
    }
    known?.formUnion(new)
  }

  /// Records what a stored value shows. One that the type cannot read shows nothing.
  func note(_ value: SQLValue, as codec: Codec) throws {
    guard !value.isNull, !seen.contains(value), let trace = try? codec.trace(value).trace else {
      return
    }
    if seen.count < 256, value.size < 200 { seen.insert(value) }
    try add(trace.facts, specimen: value)
  }

  func clear() throws {
    try connection.run("DELETE FROM \(ColumnFacts.rows)", key)
    (known, seen) = ([], [])
  }

  func rename(to property: String, of model: String) throws {
    try connection.run(
      "UPDATE \(Catalog.facts) SET model = ?, property = ? WHERE model = ? AND property = ?",
      [.text(model), .text(property)] + key)
  }

  /// Drops each specimen that no row holds any more. Its facts stay, and ask for a review.
  func dropStaleSpecimens(column: Int, of table: Table) throws {
    try connection.run(
      """
      UPDATE \(Catalog.facts) AS fact SET specimen = NULL WHERE model = ? AND property = ? \
      AND specimen NOTNULL AND NOT EXISTS \
      (SELECT 1 FROM \(table.sqlName) AS t WHERE t.\(table.sqlColumns[column]) = fact.specimen)
      """, key)
  }
}
