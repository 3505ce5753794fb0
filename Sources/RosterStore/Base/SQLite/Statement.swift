import RosterSQLite

/// A prepared statement. After a successful `step`, it gives the columns of the current row.
package final class Statement {
  private let handle: OpaquePointer
  private unowned let connection: Connection
  /// Whether `Connection.withStatement` has lent it to a caller that is still using it.
  var isLent: Bool = false

  init(_ sql: String, on connection: Connection) throws {
    var prepared: OpaquePointer?
    try connection.check(sqlite3_prepare_v2(connection.handle, sql, -1, &prepared, nil))
    guard let prepared else { throw RosterError(.sqlite, "The statement is empty.") }
    handle = prepared
    self.connection = connection
  }

  deinit { sqlite3_finalize(handle) }

  func giveBack() {
    sqlite3_reset(handle)
    sqlite3_clear_bindings(handle)
    isLent = false
  }

  /// Starts the statement again, with these as its first parameters.
  func bind(_ values: [SQLValue]) throws {
    sqlite3_reset(handle)
    for index in values.indices { try bind(values[index], at: index + 1) }
  }

  func bind(_ value: SQLValue, at parameter: Int) throws {
    let index = Int32(parameter)
    let status: Int32 =
      switch value {
      case .null: sqlite3_bind_null(handle, index)
      case .integer(let number): sqlite3_bind_int64(handle, index, number)
      case .real(let number): sqlite3_bind_double(handle, index, number)
      case .text(let text):
        text.withCString {
          sqlite3_bind_text64(
            handle, index, $0, UInt64(text.utf8.count), copying, UInt8(SQLITE_UTF8))
        }
      case .blob(let bytes):
        // An empty array may have a null pointer, which SQLite would bind as NULL.
        bytes.isEmpty
          ? sqlite3_bind_zeroblob(handle, index, 0)
          : sqlite3_bind_blob64(handle, index, bytes, UInt64(bytes.count), copying)
      }
    if status != SQLITE_OK { try connection.check(status) }
  }

  func bind(_ function: SQLFunction, at parameter: Int) throws {
    try connection.check(
      sqlite3_bind_pointer(
        handle, Int32(parameter), Unmanaged.passRetained(function).toOpaque(),
        SQLFunction.pointerType, { $0.map { Unmanaged<SQLFunction>.fromOpaque($0).release() } }))
  }

  /// Moves to the next row. Returns false if there is none.
  package func step() throws -> Bool {
    let status: Int32 = sqlite3_step(handle)
    if status == SQLITE_ROW { return true }
    if status != SQLITE_DONE { try connection.check(status) }
    return false
  }

  package subscript(column: Int) -> SQLValue {
    @inline(__always) get { SQLValue(sqlite3_column_value(handle, Int32(column))) }
  }

  package func integer(_ column: Int) -> Int64 { sqlite3_column_int64(handle, Int32(column)) }

  func isNull(_ column: Int) -> Bool { sqlite3_column_type(handle, Int32(column)) == SQLITE_NULL }

  /// A text column's bytes, which are valid until the next step. Nil for any other kind of value.
  @inline(__always)
  func utf8(_ column: Int) -> UnsafeRawBufferPointer? {
    let value: OpaquePointer? = sqlite3_column_value(handle, Int32(column))
    return sqlite3_value_type(value) == SQLITE_TEXT ? bytes(of: value) : nil
  }

  /// Reads a column without copying it. For a text or a blob, `value` is empty and only shows the
  /// kind, and `bytes` holds the contents until the next step.
  @inline(__always)
  func parts(of column: Int) -> (value: SQLValue, bytes: UnsafeRawBufferPointer) {
    let value: OpaquePointer? = sqlite3_column_value(handle, Int32(column))
    return switch sqlite3_value_type(value) {
    case SQLITE_TEXT: (.text(""), bytes(of: value))
    case SQLITE_BLOB: (.blob([]), bytes(of: value))
    default: (SQLValue(value), UnsafeRawBufferPointer(start: nil, count: 0))
    }
  }

  var columnCount: Int { Int(sqlite3_column_count(handle)) }

  package func values(from start: Int = 0) -> [SQLValue] {
    (start..<columnCount).map { self[$0] }
  }
}

/// `SQLITE_TRANSIENT`, which Swift does not import.
var copying: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }

func bytes(of value: OpaquePointer?) -> UnsafeRawBufferPointer {
  UnsafeRawBufferPointer(start: sqlite3_value_blob(value), count: Int(sqlite3_value_bytes(value)))
}

extension SQLValue {
  @inline(__always)
  init(_ value: OpaquePointer?) {
    self =
      switch sqlite3_value_type(value) {
      case SQLITE_INTEGER: .integer(sqlite3_value_int64(value))
      case SQLITE_FLOAT: .real(sqlite3_value_double(value))
      case SQLITE_TEXT: .text(String(decoding: bytes(of: value), as: UTF8.self))
      case SQLITE_BLOB: .blob(Array(bytes(of: value)))
      default: .null
      }
  }
}
