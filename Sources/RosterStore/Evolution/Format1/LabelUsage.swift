/// Finds out from a column's values which keys each type really uses, since format 1's facts may
/// lack some. It reads the whole column the first time that it is asked.
final class LabelUsage {
  private let sql: String
  private let codec: Codec
  private let connection: Connection
  private var isRead: Bool = false
  private var inUse: [Shape: Set<ShapeLabel>] = [:]
  /// What the first value of each type asked for.
  private var firstAsked: [Shape: Set<ShapeLabel>] = [:]

  init(column: Int, table: Table, codec: Codec, connection: Connection) {
    sql = "SELECT \(table.sqlColumns[column]) FROM \(table.sqlName)"
    self.codec = codec
    self.connection = connection
  }

  /// The labels under which some value has data, or which only some values ask for.
  func labels(of type: Shape) -> Set<ShapeLabel> {
    if !isRead {
      isRead = true
      // A failure to read the column is met again by the scan that is asking.
      try? connection.each(sql) { row in (try? codec.trace(row[0]).trace).map(note) }
    }
    return inUse[type] ?? []
  }

  private func note(_ trace: Trace) {
    let asked = Set<ShapeLabel>(trace.parts.map(\.label))
    let withData: [ShapeLabel] = trace.parts.filter { $0.trace.shape != .null }.map(\.label)
    let first: Set<ShapeLabel> = firstAsked[trace.shape] ?? asked
    firstAsked[trace.shape] = first
    inUse[trace.shape, default: []].formUnion(first.symmetricDifference(asked).union(withData))
    for part in trace.parts { note(part.trace) }
  }
}
