/// Data that Roster works out from a table's rows to make queries quick. It can be dropped and
/// made again at any time. Every table has `SortKeys` and `Links`, and a `LayoutPart` may add more.
protocol DerivedData: Sendable {
  /// The columns that it adds to the model's table. They are set by the statement that writes the
  /// row.
  var columns: [DerivedColumn] { get }
  /// The tables and indexes of its own.
  var schemaObjects: [SchemaObject] { get }
  /// Brings its own tables in step with a row that has just been written.
  func apply(_ change: RowChange, on connection: Connection) throws
  /// Brings its own tables in step with a row whose earlier values are unknown, as in a repair.
  /// `values` is nil if the row has been deleted.
  func rebuild(row: Int64, values: [SQLValue]?, of table: Table, on connection: Connection)
    throws
  /// Whether it has put off its work for more than `count` rows. Until it catches up, a query that
  /// uses it must check those rows itself.
  func isBehind(byMoreThan count: Int, on connection: Connection) throws -> Bool
  /// Does the work that it has put off.
  func catchUp(with table: Table, on connection: Connection) throws
  /// Drops what it still keeps of values that have been deleted or replaced.
  func forgetOldValues(of table: Table, on connection: Connection) throws
}

/// By default each of these does nothing, so a conforming type implements only those that it needs.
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
  /// The column's name, quoted for SQL.
  let name: String
  /// It changes when `value` does, and the stored values are then made again.
  var version: Int = 1
  /// The columns that it depends on.
  let sources: [Int]
  let value: @Sendable ([SQLValue]) -> SQLValue
}
