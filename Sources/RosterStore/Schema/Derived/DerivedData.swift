/// Data that Roster works out from a table's rows to make queries quick. It can be dropped and
/// made again at any time. Every table has `SortKeys` and `Links`, and a `LayoutPart` may add more.
protocol DerivedData: Sendable {
  /// What it keeps in the model's own table. These are written in the row's own statement.
  var columns: [DerivedColumn] { get }
  /// The tables and indexes of its own.
  var schemaObjects: [SchemaObject] { get }
  /// Brings its own tables in step with a row that has just been written.
  func apply(_ change: RowChange, on connection: Connection) throws
  /// Does the same for a row whose past is unknown. `values` is nil if the row is gone.
  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, on connection: Connection)
    throws
  /// Whether it has put off the work for more than so many rows. Queries must allow for those.
  func isBehind(byMoreThan count: Int, on connection: Connection) throws -> Bool
  /// Does the work that it has put off.
  func catchUp(with table: Table, on connection: Connection) throws
  /// Drops what it still keeps of values that have been deleted or replaced.
  func forgetOldValues(of table: Table, on connection: Connection) throws
}

/// A kind declares only the parts that it has.
extension DerivedData {
  var columns: [DerivedColumn] { [] }
  var schemaObjects: [SchemaObject] { [] }
  func apply(_ change: RowChange, on connection: Connection) {}
  func rebuild(row: Int64, values: [SQLValue]?, of _: Table, on connection: Connection) {}
  func isBehind(byMoreThan count: Int, on connection: Connection) -> Bool { false }
  func catchUp(with table: Table, on connection: Connection) {}
  func forgetOldValues(of table: Table, on connection: Connection) {}
}

/// A column whose value is a function of its row.
struct DerivedColumn: Sendable {
  /// Quoted.
  let name: String
  /// The columns that it depends on.
  let sources: [Int]
  let value: @Sendable ([SQLValue]) -> SQLValue
}
