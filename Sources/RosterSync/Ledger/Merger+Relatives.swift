import RosterStore

/// What is known of the rows that another refers to.
extension Merger {
  func isShown(_ name: String) throws -> Bool {
    let parts: (model: String, id: String) = name.modelAndID
    return try tables[parts.model]?.hasRow(parts.id) ?? false
  }

  /// For a row that is not shown: whether it is deleted, and not just yet to arrive or set aside.
  func isDeleted(_ name: String) throws -> Bool {
    try Entry(name, on: connection).current.isDeleted || hasNotes(name)
  }

  func isHeld(_ name: String) throws -> Bool {
    let sql =
      "SELECT 1 FROM \(SyncTables.records) INDEXED BY \(SyncTables.records)_held WHERE held NOTNULL AND name = ?"
    return try connection.first(sql, [.text(name)]) != nil
  }

  func hasNotes(_ name: String) throws -> Bool {
    try connection.first("SELECT 1 FROM \(SyncTables.edits) WHERE name = ?", [.text(name)]) != nil
  }

  /// A row among these parents, which are not shown, or above them, that cannot be brought back: it
  /// is unreadable, a newer app's, or deleted with its values gone. One that has yet to arrive is not lost.
  func lostAncestor(among parents: [String], of name: String) throws -> String? {
    var seen: Set<String> = [name]
    var waiting: [String] = parents
    while let parent = waiting.popLast() {
      guard seen.insert(parent).inserted, try !isShown(parent), try !hasNotes(parent) else {
        continue
      }
      let entry = try Entry(parent, on: connection)
      let isOnlyHeld: Bool = entry.held != nil && entry.current.state == .absent
      if entry.aside == .unreadable || isOnlyHeld
        || (entry.current.isDeleted && !entry.canBeRevived)
      {
        return parent
      }
      waiting += tables[parent.modelAndID.model]?.parents(of: entry.current.values) ?? []
    }
    return nil
  }

  /// For a row that a cascade has removed: whether it began at a row that the server may know.
  func hasKnownAncestor(_ name: String) throws -> Bool {
    let sql = """
      WITH RECURSIVE above (name) AS (SELECT ?1 UNION SELECT target FROM \(SyncTables.waiting) JOIN above \
      USING (name)) SELECT 1 FROM above JOIN \(SyncTables.records) USING (name) WHERE name <> ?1 \
      AND (NOT isShown OR name IN (SELECT name FROM \(SyncTables.edits) WHERE name = above.name \
      AND property = \(SyncTables.RowEvent.removed.rawValue))) LIMIT 1
      """
    return try connection.first(sql, [.text(name)]) != nil
  }

  /// Whether a row that the server may know refers to this one, or to one that went with it.
  func isAwaitedByKnownRow(_ name: String) throws -> Bool {
    let sql = """
      WITH RECURSIVE below (name) AS (SELECT ?1 UNION SELECT w.name FROM below JOIN \(SyncTables.waiting) AS w \
      ON w.target = below.name) SELECT 1 FROM below JOIN \(SyncTables.records) USING (name) WHERE name <> ?1 LIMIT 1
      """
    return try connection.first(sql, [.text(name)]) != nil
  }
}
