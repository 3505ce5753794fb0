import RosterSQLite

extension Connection {
  /// Runs an app's own SQL inside the current transaction. A statement that would begin or end a
  /// transaction, or set one of Roster's pragmas, throws.
  ///
  /// `willChange` is called before each statement. It gets the tables that the statement and its
  /// triggers will write, each with the names of the columns that are updated.
  func run(script: String, willChange: ([String: Set<String>]) throws -> Void) throws {
    guard !script.utf8.contains(0) else { throw RosterError(.misuse, "The SQL holds a NUL.") }
    try script.withCString { start in
      var rest: UnsafePointer<CChar>? = start
      while let sql = rest, sql.pointee != 0 {
        try willChange(tablesChanged(by: sql))
        var statement: OpaquePointer?
        defer { sqlite3_finalize(statement) }
        try check(sqlite3_prepare_v2(handle, sql, -1, &statement, &rest))
        var status: Int32 = statement == nil ? SQLITE_DONE : SQLITE_ROW
        while status == SQLITE_ROW { status = sqlite3_step(statement) }
        if status != SQLITE_DONE { try check(status) }
      }
    }
  }

  /// Cuts a script at each semicolon that ends a statement.
  static func statements(in script: String) -> [String] {
    var statements: [String] = [""]
    for scalar in script.unicodeScalars {
      statements[statements.count - 1].unicodeScalars.append(scalar)
      if scalar == ";", sqlite3_complete(statements.last) == 1 { statements.append("") }
    }
    return statements
  }

  /// Finds what the first statement in `sql` writes, by preparing it under SQLite's authorizer.
  ///
  /// A failure to prepare is ignored here, because `willChange` may remove its cause. If it does
  /// not, the real run reports the failure.
  private func tablesChanged(by sql: UnsafePointer<CChar>) throws -> [String: Set<String>] {
    let review = StatementReview()
    sqlite3_set_authorizer(
      handle,
      { context, action, first, second, _, _ in
        guard let context else { return SQLITE_DENY }
        return Unmanaged<StatementReview>.fromOpaque(context).takeUnretainedValue()
          .hear(action, first.map(String.init(cString:)), second.map(String.init(cString:)))
      }, Unmanaged.passUnretained(review).toOpaque())
    var statement: OpaquePointer?
    sqlite3_prepare_v2(handle, sql, -1, &statement, nil)
    sqlite3_finalize(statement)
    sqlite3_set_authorizer(handle, nil, nil)
    if let objection = review.objection { throw RosterError(.misuse, objection) }
    return review.tables
  }
}

/// What SQLite's authorizer reports of one statement.
private final class StatementReview {
  var tables: [String: Set<String>] = [:]
  var objection: String?

  /// Notes one action, and allows or denies it. What `first` and `second` name depends on the
  /// action: see `sqlite3_set_authorizer`.
  func hear(_ action: Int32, _ first: String?, _ second: String?) -> Int32 {
    let name: String = first ?? ""
    switch action {
    case SQLITE_UPDATE: tables[name, default: []].insert(second ?? "")
    case SQLITE_INSERT, SQLITE_DELETE, SQLITE_DROP_TABLE: tables[name] = tables[name] ?? []
    case SQLITE_ALTER_TABLE: tables[second ?? ""] = tables[second ?? ""] ?? []
    case SQLITE_TRANSACTION, SQLITE_SAVEPOINT:
      objection = "A migration is one transaction already. Leave out BEGIN, COMMIT and the like."
    case SQLITE_PRAGMA
    where second != nil
      && ["user_version", "application_id", "schema_version"].contains(name.lowercased()):
      objection = "PRAGMA \(name) is Roster's to set."
    default: break
    }
    return objection == nil ? SQLITE_OK : SQLITE_DENY
  }
}
