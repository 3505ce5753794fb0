/// A row's values. It is decoded at most once, and only if a computed property needs it.
final class Row {
  /// The integer key, which for a model with integer ids is the id.
  let number: Int64
  let values: [SQLValue]
  var model: (any Model)?

  init(number: Int64, values: [SQLValue]) {
    self.number = number
    self.values = values
  }

  /// Reads a statement's current row. The statement must select the integer key, and then the
  /// values.
  convenience init(_ statement: Statement) {
    self.init(number: statement.integer(0), values: statement.values(from: 1))
  }
}

extension Connection {
  /// The row that one of a table's `sqlSelect` queries finds for the arguments.
  func row(_ sql: String, _ arguments: [SQLValue]) throws -> Row? {
    try withStatement(sql) { statement in
      try statement.bind(arguments)
      return try statement.step() ? Row(statement) : nil
    }
  }
}
