/// Notes what each written struct and enum shows of its type, so that a later version of the app
/// can tell whether it still reads them all.
final class FactRecorder: RowObserver {
  private struct Column: Hashable {
    let table: ObjectIdentifier
    let index: Int
  }

  private let connection: Connection
  private var columns: [Column: (facts: ColumnFacts, fingerprints: Fingerprints)] = [:]

  init(_ connection: Connection) { self.connection = connection }

  func willWrite(_ change: RowChange) {}
  func didRollBack() { columns = [:] }

  func didWrite(_ change: RowChange) throws {
    guard let values = change.new, let coding = change.table.coding else { return }
    for index in change.table.traced where change.touches(index) {
      let (facts, fingerprints) = try column(index, of: change.table)
      let codec: Codec = coding.fields[index].codec
      if codec.kind == .json, let json = values[index].text,
        let type = codec.type as? any Decodable.Type
      {
        guard fingerprints.add(json, as: type) else { continue }
        let shown: Set<Fact> = (try? codec.trace(values[index]).trace.facts) ?? []
        fingerprints.facts.formUnion(shown)
        try facts.add(shown, specimen: values[index])
      } else {
        try facts.note(values[index], as: codec)
      }
    }
  }

  func didRepair(_ row: Row, in table: Table) throws {
    try note(row.values, in: table, columns: table.traced)
  }

  /// Notes the values of some of the table's `traced` columns, whoever has written them.
  func note(_ values: [SQLValue], in table: Table, columns: [Int]) throws {
    guard let coding = table.coding else { return }
    for index in columns {
      try column(index, of: table).facts.note(values[index], as: coding.fields[index].codec)
    }
  }

  private func column(_ index: Int, of table: Table) throws -> (
    facts: ColumnFacts, fingerprints: Fingerprints
  ) {
    let key = Column(table: ObjectIdentifier(table), index: index)
    if let known = columns[key] { return known }
    let facts = ColumnFacts(table.columns[index].name, of: table.name, on: connection)
    // A rollback, or another program, may have removed what earlier writes recorded.
    let earlier: Fingerprints? = table.fingerprints.current[index]
    let isValid: Bool = try earlier?.facts.isSubset(of: facts.all()) == true
    let fingerprints: Fingerprints = (isValid ? earlier : nil) ?? Fingerprints()
    table.fingerprints.withLock { $0[index] = fingerprints }
    columns[key] = (facts, fingerprints)
    return (facts, fingerprints)
  }
}
