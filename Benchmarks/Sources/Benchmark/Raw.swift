import Foundation
import RawSQLite

/// The limit: SQLite's C API by hand, on a plain table with one index on (category, title), at
/// Roster's durability and with its 8 MiB page cache.
final class Raw<M: Item> {
  private var database: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]
  private let copying: sqlite3_destructor_type = unsafeBitCast(-1, to: sqlite3_destructor_type.self)

  init(_ url: URL, isFull: Bool = false) throws {
    let flags: Int32 = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
    try check(sqlite3_open_v2(url.path, &database, flags, nil) == SQLITE_OK, "opening the raw file")
    let setUp = """
      PRAGMA journal_mode = WAL; PRAGMA synchronous = \(isFull ? "FULL" : "NORMAL");
      PRAGMA cache_size = -8192;
      CREATE TABLE IF NOT EXISTS item (id \(M.ID.self == Int.self ? "INTEGER" : "TEXT") PRIMARY KEY,
        title TEXT, category TEXT, rating INTEGER, date REAL, note TEXT);
      CREATE INDEX IF NOT EXISTS item_order ON item (category, title);
      """
    try check(sqlite3_exec(database, setUp, nil, nil, nil) == SQLITE_OK, "making the raw table")
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(database)
  }

  func add(_ items: [M]) throws {
    try transaction("BEGIN IMMEDIATE") {
      let insert: OpaquePointer? = statement("INSERT INTO item VALUES (?, ?, ?, ?, ?, ?)")
      for item in items {
        bind(item.id, to: insert)
        sqlite3_bind_text(insert, 2, item.title, -1, copying)
        sqlite3_bind_text(insert, 3, item.category, -1, copying)
        sqlite3_bind_int64(insert, 4, Int64(item.rating))
        sqlite3_bind_double(insert, 5, item.date.timeIntervalSinceReferenceDate)
        sqlite3_bind_text(insert, 6, item.note, -1, copying)
        try each(insert) {}
      }
    }
  }

  /// Runs one statement with an id as `?1` and text as `?2`.
  func edit(_ sql: String, id: M.ID, text: String? = nil) throws {
    let edit: OpaquePointer? = statement(sql)
    bind(id, to: edit)
    if let text { sqlite3_bind_text(edit, 2, text, -1, copying) }
    try each(edit) {}
    try check(sqlite3_changes(database) == 1, sql)
  }

  func items(withIDs ids: [M.ID]) throws -> [M] {
    var items: [M] = []
    let select: OpaquePointer? = statement("SELECT * FROM item WHERE id = ?")
    try transaction(ids.count > 1 ? "BEGIN" : nil) {
      for id in ids {
        bind(id, to: select)
        try each(select) { items.append(item(select)) }
      }
    }
    return items
  }

  func items(_ clause: String) throws -> [M] {
    var items: [M] = []
    let select: OpaquePointer? = statement("SELECT * FROM item \(clause)")
    try each(select) { items.append(item(select)) }
    return items
  }

  func rowIDs(_ clause: String) throws -> [Int64] {
    var rows: [Int64] = []
    let select: OpaquePointer? = statement("SELECT rowid FROM item \(clause)")
    try each(select) { rows.append(sqlite3_column_int64(select, 0)) }
    return rows
  }

  func ids(_ clause: String) throws -> [M.ID] {
    var ids: [M.ID] = []
    let select: OpaquePointer? = statement("SELECT id FROM item \(clause)")
    try each(select) { ids.append(id(select)) }
    return ids
  }

  private func transaction(_ begin: String?, _ body: () throws -> Void) throws {
    guard let begin else { return try body() }
    try each(statement(begin)) {}
    try body()
    try each(statement("COMMIT")) {}
  }

  private func statement(_ sql: String) -> OpaquePointer? {
    if statements[sql] == nil { sqlite3_prepare_v2(database, sql, -1, &statements[sql], nil) }
    return statements[sql]
  }

  private func each(_ statement: OpaquePointer?, _ body: () -> Void) throws {
    while sqlite3_step(statement) == SQLITE_ROW { body() }
    try check(
      statement != nil && sqlite3_reset(statement) == SQLITE_OK,
      String(cString: sqlite3_errmsg(database)))
  }

  private func bind(_ id: M.ID, to statement: OpaquePointer?) {
    if M.ID.self == Int.self {
      sqlite3_bind_int64(statement, 1, Int64(unsafeBitCast(id, to: Int.self)))
    } else {
      sqlite3_bind_text(statement, 1, unsafeBitCast(id, to: UUID.self).uuidString, -1, copying)
    }
  }

  private func id(_ row: OpaquePointer?) -> M.ID {
    M.ID.self == Int.self
      ? unsafeBitCast(Int(sqlite3_column_int64(row, 0)), to: M.ID.self)
      : unsafeBitCast(UUID(uuidString: text(row, 0)) ?? UUID(), to: M.ID.self)
  }

  private func item(_ row: OpaquePointer?) -> M {
    M(
      id: id(row), title: text(row, 1), category: text(row, 2),
      rating: Int(sqlite3_column_int64(row, 3)),
      date: Date(timeIntervalSinceReferenceDate: sqlite3_column_double(row, 4)), note: text(row, 5))
  }

  private func text(_ row: OpaquePointer?, _ column: Int32) -> String {
    String(cString: sqlite3_column_text(row, column))
  }
}
