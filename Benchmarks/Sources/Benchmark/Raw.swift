import Foundation
import RawSQLite

/// The limit: SQLite's C API by hand, on a plain table with one index on (category, title).
final class Raw<M: Item> {
  private let database: RawDatabase

  init(_ url: URL, isFull: Bool = false) throws {
    let schema = """
      CREATE TABLE IF NOT EXISTS item (id \(M.ID.self == Int.self ? "INTEGER" : "TEXT") PRIMARY KEY,
        title TEXT, category TEXT, rating INTEGER, date REAL, note TEXT);
      CREATE INDEX IF NOT EXISTS item_order ON item (category, title);
      """
    database = try RawDatabase(url, isFull: isFull, schema: schema)
  }

  func add(_ items: [M]) throws {
    try database.transaction {
      let insert: OpaquePointer? = database.statement("INSERT INTO item VALUES (?, ?, ?, ?, ?, ?)")
      for item in items {
        bind(item.id, to: insert)
        sqlite3_bind_text(insert, 2, item.title, -1, database.copying)
        sqlite3_bind_text(insert, 3, item.category, -1, database.copying)
        sqlite3_bind_int64(insert, 4, Int64(item.rating))
        sqlite3_bind_double(insert, 5, item.date.timeIntervalSinceReferenceDate)
        sqlite3_bind_text(insert, 6, item.note, -1, database.copying)
        try database.each(insert) {}
      }
    }
  }

  /// Runs one statement with an id as `?1` and text as `?2`.
  func edit(_ sql: String, id: M.ID, text: String? = nil) throws {
    let edit: OpaquePointer? = database.statement(sql)
    bind(id, to: edit)
    if let text { sqlite3_bind_text(edit, 2, text, -1, database.copying) }
    try database.each(edit) {}
    try check(database.changeCount == 1, sql)
  }

  func items(withIDs ids: [M.ID]) throws -> [M] {
    var items: [M] = []
    let select: OpaquePointer? = database.statement("SELECT * FROM item WHERE id = ?")
    try database.transaction(ids.count > 1 ? "BEGIN" : nil) {
      for id in ids {
        bind(id, to: select)
        try database.each(select) { items.append(item(RawRow(statement: select))) }
      }
    }
    return items
  }

  func items(_ clause: String) throws -> [M] {
    try database.rows("SELECT * FROM item \(clause)", [], item)
  }

  func rowIDs(_ clause: String) throws -> [Int] {
    try database.rows("SELECT rowid FROM item \(clause)") { $0.integer(0) }
  }

  func ids(_ clause: String) throws -> [M.ID] {
    try database.rows("SELECT id FROM item \(clause)", [], id)
  }

  private func bind(_ id: M.ID, to statement: OpaquePointer?) {
    if M.ID.self == Int.self {
      sqlite3_bind_int64(statement, 1, Int64(unsafeBitCast(id, to: Int.self)))
    } else {
      sqlite3_bind_text(
        statement, 1, unsafeBitCast(id, to: UUID.self).uuidString, -1, database.copying)
    }
  }

  private func id(_ row: RawRow) -> M.ID {
    M.ID.self == Int.self
      ? unsafeBitCast(row.integer(0), to: M.ID.self) : unsafeBitCast(row.uuid(0), to: M.ID.self)
  }

  private func item(_ row: RawRow) -> M {
    M(
      id: id(row), title: row.text(1), category: row.text(2), rating: row.integer(3),
      date: row.date(4), note: row.text(5))
  }
}
