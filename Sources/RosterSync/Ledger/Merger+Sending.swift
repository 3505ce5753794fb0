import Foundation
import RosterStore

extension Merger {
  /// How long the server keeps a deleted row's values, in milliseconds.
  static let month: Int64 = 30 * 86_400_000

  /// The records to save for these rows, until their payloads total `bytes`, and how many of the rows
  /// that has used up. A row may have nothing to send yet.
  func take(_ unsent: (names: [String], turn: Entry.Turn), bytes: Int) throws
    -> (records: [SyncRecord], rowCount: Int)
  {
    var identity: DeviceIdentity = try identity()
    identity.countSave()
    try setIdentity(identity)
    var records: [SyncRecord] = []
    var size: Int = 0
    var rowCount: Int = 0
    for name in unsent.names where size < max(bytes, 1) {
      rowCount += 1
      var payload: Payload?
      let entry: Entry = try settle(
        name,
        afterPlacing: { entry in
          guard entry.turn != .never, entry.turn.rawValue <= unsent.turn.rawValue,
            entry.refusal == nil, entry.held == nil
          else { return }
          payload = entry.beginSave(by: identity)
        })
      guard let payload else { continue }
      records.append(
        SyncRecord(
          name: name, payload: Data(payload.bytes), version: entry.version.blob.map { Data($0) }))
      size += payload.bytes.count
    }
    return (records, rowCount)
  }

  /// Puts in doubt the deleted rows whose values the server has kept long enough.
  func noteExpiredRows() throws {
    try connection.run(
      "\(SyncTables.sqlDoubt(.expired)) \(SyncTables.records) WHERE expires <= ?", [.integer(now)])
  }
}

extension Entry {
  /// The payload to send, or nil if it is too large. A base that the server has lost goes as it is,
  /// under no new number, so that other devices which have it know it again.
  fileprivate mutating func beginSave(by identity: DeviceIdentity) -> Payload? {
    if sent == nil, hasChanges {
      sent = current
      sent?.saves[identity.device] = identity.lastSave
    }
    let payload = Payload(of: sent ?? shared, named: name)
    guard payload.bytes.count + name.utf8.count + Cipher.overhead > SyncRecord.sizeLimit else {
      sentSum = payload.sum
      return payload
    }
    sent = nil
    guard current.keepsValues else {
      refusal = Merger.tooLarge
      return nil
    }
    current.state = .deleted
    current.keepsValues = false
    return nil
  }
}

extension Connection {
  /// The rows that have something to send, or may have, in the order of their names.
  ///
  /// Deletes come only once the server has all else. Of those, a row's waits for its children's.
  /// Writes made after the first time in `sparing`, and up to the second, are left for the next round.
  func unsent(
    in scope: SyncScope, limit: Int, after start: String = "", sparing: (Int64, Int64)? = nil
  ) throws
    -> (names: [String], turn: Entry.Turn)
  {
    func names(_ sql: String, after start: String, limit: Int, sparing: (Int64, Int64)? = nil)
      throws -> [String]
    {
      let times: [SQLValue] = [.integer(sparing?.0 ?? 0), .integer(sparing?.1 ?? 0)]
      return try rows(
        "\(sql) ORDER BY 1 LIMIT ?4", [.text(start)] + times + [.integer(Int64(limit))]
      )
      .compactMap { $0[0].text }
    }
    func sqlPending(_ turn: Entry.Turn) -> String {
      """
      SELECT name FROM \(SyncTables.records) AS r INDEXED BY \(SyncTables.records)_pending WHERE pending \
      AND pending = \(turn.rawValue) AND refusal ISNULL AND held ISNULL AND name > ?1 \(scope.sqlAndIsInScope)
      """
    }
    let sqlFirst = """
      \(sqlPending(.first)) UNION SELECT name FROM \(SyncTables.edits) WHERE name > ?1 \
      AND NOT (time > ?2 AND time <= ?3) \(scope.sqlAndIsInScope)
      """
    let first: [String] = try names(sqlFirst, after: start, limit: limit, sparing: sparing)
    guard first.isEmpty, try names(sqlFirst, after: "", limit: 1).isEmpty else {
      return (first, .first)
    }
    let sqlWithoutChildren = """
      \(sqlPending(.last)) AND NOT EXISTS (SELECT 1 FROM \(SyncTables.waiting) AS w \
      JOIN \(SyncTables.records) AS c USING (name) WHERE w.target = r.name AND c.pending AND c.refusal ISNULL)
      """
    let leaves: [String] = try names(sqlWithoutChildren, after: start, limit: limit)
    guard leaves.isEmpty, start.isEmpty else { return (leaves, .last) }
    // What is left refers to each other in a ring, or waits for a child that cannot be sent yet.
    let sqlInRing = """
      \(sqlPending(.last)) AND NOT EXISTS (SELECT 1 FROM \(SyncTables.waiting) AS w \
      JOIN \(SyncTables.records) AS c USING (name) WHERE w.target = r.name AND c.pending AND c.held NOTNULL)
      """
    return (try names(sqlInRing, after: "", limit: limit), .last)
  }
}
