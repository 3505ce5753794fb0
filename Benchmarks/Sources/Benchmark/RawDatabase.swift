import Foundation
import RawSQLite

/// SQLite's C API, at Roster's durability and with its 8 MiB page cache.
final class RawDatabase {
  /// `SQLITE_TRANSIENT`.
  let copying: sqlite3_destructor_type = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
  private var database: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  init(_ url: URL, isFull: Bool = false, schema: String = "") throws {
    let flags: Int32 = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
    try check(sqlite3_open_v2(url.path, &database, flags, nil) == SQLITE_OK, "opening the raw file")
    let setUp = """
      PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL;
      PRAGMA synchronous = \(isFull ? "FULL" : "NORMAL"); PRAGMA cache_size = -8192; \(schema)
      """
    try check(sqlite3_exec(database, setUp, nil, nil, nil) == SQLITE_OK, "making the raw tables")
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(database)
  }

  /// The rows that the last statement wrote.
  var changeCount: Int { Int(sqlite3_changes(database)) }

  func transaction(_ begin: String? = "BEGIN IMMEDIATE", _ body: () throws -> Void) throws {
    guard let begin else { return try body() }
    try run(begin)
    try body()
    try run("COMMIT")
  }

  func statement(_ sql: String) -> OpaquePointer? {
    if statements[sql] == nil { sqlite3_prepare_v2(database, sql, -1, &statements[sql], nil) }
    return statements[sql]
  }

  func each(_ statement: OpaquePointer?, _ body: () -> Void) throws {
    while sqlite3_step(statement) == SQLITE_ROW { body() }
    try check(
      statement != nil && sqlite3_reset(statement) == SQLITE_OK,
      String(cString: sqlite3_errmsg(database)))
  }

  func run(_ sql: String, _ arguments: [Any] = []) throws { _ = try rows(sql, arguments) { _ in } }

  /// Takes integers, dates, UUIDs, data and text.
  func rows<T>(_ sql: String, _ arguments: [Any] = [], _ make: (RawRow) -> T) throws -> [T] {
    let statement: OpaquePointer? = statement(sql)
    for (index, argument) in zip(Int32(1)..., arguments) {
      switch argument {
      case let number as Int: sqlite3_bind_int64(statement, index, Int64(number))
      case let date as Date:
        sqlite3_bind_double(statement, index, date.timeIntervalSinceReferenceDate)
      case let id as UUID: sqlite3_bind_text(statement, index, id.uuidString, -1, copying)
      case let data as Data:
        _ = data.withUnsafeBytes {
          sqlite3_bind_blob(statement, index, $0.baseAddress, Int32($0.count), copying)
        }
      default: sqlite3_bind_text(statement, index, argument as? String, -1, copying)
      }
    }
    var rows: [T] = []
    try each(statement) { rows.append(make(RawRow(statement: statement))) }
    return rows
  }
}

/// The row that a statement stands on.
struct RawRow {
  let statement: OpaquePointer?

  func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
  func text(_ column: Int32) -> String { String(cString: sqlite3_column_text(statement, column)) }
  func uuid(_ column: Int32) -> UUID { UUID(uuidString: text(column)) ?? UUID() }

  func date(_ column: Int32) -> Date {
    Date(timeIntervalSinceReferenceDate: sqlite3_column_double(statement, column))
  }

  func data(_ column: Int32) -> Data {
    sqlite3_column_blob(statement, column).map {
      Data(bytes: $0, count: Int(sqlite3_column_bytes(statement, column)))
    } ?? Data()
  }
}
