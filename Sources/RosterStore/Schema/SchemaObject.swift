/// A table, index or trigger of Roster's own.
struct SchemaObject {
  let kind: String
  /// The object's name, quoted for SQL.
  let name: String
  let sql: String
  /// Whether it only makes queries quicker. A file that lacks it can still be read as it is.
  var isOnlyForSpeed: Bool = false

  init(_ kind: String, _ name: String, modifier: String? = nil, _ body: String) {
    self.kind = kind
    self.name = name
    sql = ["CREATE", modifier, kind, name, body].compactMap { $0 }.joined(separator: " ")
  }
}
