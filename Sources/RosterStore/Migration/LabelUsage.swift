/// Which keys each type in a column uses for something. It reads the column when it is first asked.
final class LabelUsage {
  private let sql: String
  private let codec: Codec
  private let connection: Connection
  private var isRead: Bool = false
  private var inUse: [String: Set<String>] = [:]
  /// What the first value of each type asked for.
  private var firstAsked: [String: Set<String>] = [:]

  init(column: Int, table: Table, codec: Codec, connection: Connection) {
    sql = "SELECT \(table.sqlColumns[column]) FROM \(table.sqlName)"
    self.codec = codec
    self.connection = connection
  }

  /// The labels under which some value has data, or which only some values ask for.
  func labels(of type: String) -> Set<String> {
    if !isRead {
      isRead = true
      // A failure to read the column is met again by the scan that is asking.
      try? connection.each(sql) { row in (try? codec.trace(row[0]).trace).map(note) }
    }
    return inUse[type] ?? []
  }

  private func note(_ trace: Trace) {
    let asked: Set<String> = Set(trace.parts.map(\.label))
    let withData: [String] = trace.parts.filter { $0.trace.name != Trace.null }.map(\.label)
    let first: Set<String> = firstAsked[trace.name] ?? asked
    firstAsked[trace.name] = first
    inUse[trace.name, default: []].formUnion(first.symmetricDifference(asked).union(withData))
    for part in trace.parts { note(part.trace) }
  }
}
