/// Notes what each written struct and enum shows of its type, so that a later version of the app
/// can tell whether it still reads them all.
final class FactRecorder: RowObserver {
  private let connection: Connection
  private var facts: [ObjectIdentifier: [Int: ColumnFacts]] = [:]

  init(_ connection: Connection) { self.connection = connection }

  /// Refuses to replace a value that has a property which only a newer program knows.
  func willWrite(_ change: RowChange) throws {
    guard let old = change.old, change.new != nil, let coding = change.table.coding else { return }
    for column in change.table.traced where change.touches(column) && !old[column].isNull {
      let trace: Trace? = try? coding.fields[column].codec.trace(old[column]).trace
      guard let trace, trace.contains(Trace.unread) else { continue }
      let known = KnownForm(try facts(of: column, in: change.table).all())
      if known.wasRead(trace, at: known.root) {
        throw RosterError(changed: change.table.name, in: connection.path)
      }
    }
  }

  func didWrite(_ change: RowChange) throws {
    guard let values = change.new else { return }
    try note(values, in: change.table, columns: change.table.traced.lazy.filter(change.touches))
  }

  func didRepair(_ row: Row, in table: Table) throws {
    try note(row.values, in: table, columns: table.traced)
  }

  func didRollBack() { facts = [:] }

  /// Notes the values of some of the table's `traced` columns.
  func note(_ values: [SQLValue], in table: Table, columns: some Sequence<Int>) throws {
    guard let coding = table.coding else { return }
    for column in columns {
      try facts(of: column, in: table).note(values[column], as: coding.fields[column].codec)
    }
  }

  private func facts(of column: Int, in table: Table) -> ColumnFacts {
    if let known = facts[ObjectIdentifier(table)]?[column] { return known }
    let new = ColumnFacts(table.columns[column].name, of: table.name, on: connection)
    facts[ObjectIdentifier(table), default: [:]][column] = new
    return new
  }
}
