/// The new properties that an upgrade on this connection has filled with values such as `UUID()`.
///
/// A backup is upgraded before it is restored. What that makes up is not what the user is going back
/// to, so the restore needs to tell it apart. The list is temporary, and is no part of the file.
struct RandomFills {
  private static let table: String = "\(TableLayout.prefix)random_fills"

  let connection: Connection

  func note(_ properties: Set<String>, in model: String) throws {
    for property in properties {
      try connection.execute("CREATE TEMP TABLE IF NOT EXISTS \(Self.table) (model, property)")
      try connection.run(
        "INSERT INTO \(Self.table) VALUES (?, ?)", [.text(model), .text(property)])
    }
  }

  func properties(in model: String) throws -> Set<String> {
    guard try !connection.columns(of: Self.table).isEmpty else { return [] }
    let sql = "SELECT property FROM \(Self.table) WHERE model = ?"
    return Set(try connection.rows(sql, [.text(model)]).compactMap { $0[0].text })
  }
}
