/// What this device has done to one row since its entry was last saved, as the store has noted it.
package struct LocalWrites {
  package struct PropertyWrite {
    /// 0 if no person wrote it.
    package let time: Int64
    /// What the user gave it, if a delete rule has taken a reference out since.
    package let meant: SQLValue?
  }

  package struct Removal {
    package let time: Int64
    package let isByCascade: Bool
    /// The row as it was removed, as far as that is known.
    package let values: SyncedTable.Values
  }

  package private(set) var writes: [String: PropertyWrite] = [:]
  /// When it was added, or was there as sync began.
  package private(set) var addedAt: Int64?
  /// When an undo put it back.
  package private(set) var restoredAt: Int64?
  /// When a backup was restored that has it. Each of its values then counts as an edit.
  package private(set) var reinstatedAt: Int64?
  /// Its last removal.
  package private(set) var removal: Removal?
  /// What each written property held before. After a removal, what every property held.
  package private(set) var oldValues: [String: SQLValue?] = [:]
  package private(set) var isEmpty: Bool = true

  private static let sqlSelect: String = """
    SELECT property, time, isOldUnknown, meant, old, number FROM \(SyncTables.edits) WHERE name = ?
    """

  package init(of name: String, on connection: Connection) throws {
    // The first note that has a property's old value is the one that counts.
    for note in try connection.rows(LocalWrites.sqlSelect, [.text(name)]).sorted(by: {
      $0[5] < $1[5]
    }) {
      isEmpty = false
      let time: Int64 = max(note[1].integer ?? 0, 0)
      switch note[0].integer.flatMap(SyncTables.RowEvent.init) {
      case nil:
        let property: String = note[0].text ?? ""
        writes[property] = PropertyWrite(time: time, meant: note[3].isNull ? nil : note[3])
        guard oldValues[property] == nil, removal == nil else { continue }
        oldValues[property] = .some(note[2] == .integer(1) ? nil : note[4])
      case .enrolled, .added: addedAt = time
      case .restored: restoredAt = time
      case .reinstated: reinstatedAt = time
      case .removed:
        let first = try SyncedTable.Values(packed: note[4].blob ?? [])
        var last: SyncedTable.Values =
          try note[3].blob.map(SyncedTable.Values.init(packed:)) ?? first
        let isByCascade: Bool = last.removeValue(forKey: SyncTables.cascadeMark) != nil
        removal = Removal(time: time, isByCascade: isByCascade, values: last)
        for (property, value) in first where oldValues[property] == nil {
          oldValues[property] = value
        }
        oldValues[SyncTables.cascadeMark] = nil
      }
    }
  }

  /// The row as it was before these writes, without the values that are not known.
  package func undone(in row: SyncedTable.Values?) -> SyncedTable.Values {
    var before: SyncedTable.Values = removal == nil ? row ?? [:] : [:]
    for (property, value) in oldValues { before[property] = value }
    return before
  }

  /// The row as they left it, or as it was when they removed it. Nil if it has gone with no note.
  package func lastValues(of row: SyncedTable.Values?) -> SyncedTable.Values? {
    row ?? removal.map { undone(in: nil).merging($0.values) { $1 } }
  }

  package func clear(for name: String, on connection: Connection) throws {
    guard !isEmpty else { return }
    try connection.run("DELETE FROM \(SyncTables.edits) WHERE name = ?", [.text(name)])
  }
}
