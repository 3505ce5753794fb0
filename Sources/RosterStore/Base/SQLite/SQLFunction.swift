import RosterSQLite

/// Swift code that a query calls as `roster_call(?, value)`, with this object bound to the `?`.
final class SQLFunction {
  let body: (SQLValue) throws -> SQLValue

  init(_ body: @escaping (SQLValue) throws -> SQLValue) { self.body = body }

  /// The type name under which the object is bound. SQLite keeps the pointer, so the text is
  /// static.
  static var pointerType: UnsafePointer<CChar> {
    let name: StaticString = "RosterFunction"
    return UnsafeRawPointer(name.utf8Start).assumingMemoryBound(to: CChar.self)
  }
}

extension Connection {
  /// Registers Roster's SQL functions and its collation. Only queries use them. The schema must
  /// not, so that any SQLite tool can write the file.
  func installFunctions() {
    let flags: Int32 = SQLITE_UTF8 | SQLITE_DIRECTONLY
    sqlite3_create_function(
      handle, "roster_call", 2, flags, Unmanaged.passUnretained(self).toOpaque(),
      { context, _, arguments in call(context, arguments?[0], with: arguments?[1]) }, nil, nil)
    sqlite3_create_function(
      handle, "roster_contains", 2, flags, nil,
      { context, _, arguments in
        let text: UnsafeRawBufferPointer = bytes(of: arguments?[0])
        let word: UnsafeRawBufferPointer = bytes(of: arguments?[1])
        sqlite3_result_int(
          context,
          roster_contains(text.baseAddress, Int32(text.count), word.baseAddress, Int32(word.count)))
      }, nil, nil)
    sqlite3_create_collation(handle, "roster_swift", SQLITE_UTF8, nil) { _, count, left, n, right in
      compareAsSwift(.init(start: left, count: Int(count)), .init(start: right, count: Int(n)))
    }
  }
}

/// Implements `roster_call`: runs the bound `SQLFunction` on `value`.
private func call(_ context: OpaquePointer?, _ pointer: OpaquePointer?, with value: OpaquePointer?)
{
  guard let function = sqlite3_value_pointer(pointer, SQLFunction.pointerType) else { return }
  let connection: Connection? = Connection.from(sqlite3_user_data(context))
  do {
    try connection?.checkForStop()
    switch try Unmanaged<SQLFunction>.fromOpaque(function).takeUnretainedValue().body(.init(value))
    {
    case .null: sqlite3_result_null(context)
    case .integer(let number): sqlite3_result_int64(context, number)
    case .real(let number): sqlite3_result_double(context, number)
    case .text(let text): sqlite3_result_text(context, text, Int32(text.utf8.count), copying)
    case .blob(let bytes) where bytes.isEmpty: sqlite3_result_zeroblob(context, 0)
    case .blob(let bytes): sqlite3_result_blob64(context, bytes, UInt64(bytes.count), copying)
    }
  } catch {
    connection?.functionError = error
    sqlite3_result_error_code(context, SQLITE_ERROR)
  }
}

/// The order of Swift's `String`, in which a composed letter equals a decomposed one.
private func compareAsSwift(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer)
  -> Int32
{
  // ASCII text has the same order as its bytes, so no strings need to be made.
  if left.allSatisfy({ $0 < 0x80 }), right.allSatisfy({ $0 < 0x80 }) {
    return Int32(compareBytes(left, right).signum())
  }
  let first = String(decoding: left, as: UTF8.self)
  let second = String(decoding: right, as: UTF8.self)
  return first == second ? 0 : first < second ? -1 : 1
}
