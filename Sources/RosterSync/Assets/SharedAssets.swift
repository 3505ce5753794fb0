import Foundation
import RosterStore

/// What a store knows of the assets on its server.
///
/// Every copy of a record passes through the ledger, so the store can tell which assets the server's
/// records *list*. An asset is sent once one lists it, which puts rows first. It is deleted from the
/// server once none has for a month.
struct SharedAssets {
  /// An asset, and how many of its bytes have been moved.
  struct Transfer: Sendable {
    let asset: StoredAsset
    let done: Int
    /// Whether the server's chunks are to be replaced, though they exist.
    var isDamaged: Bool = false
  }

  enum Direction: Sendable { case send, fetch }

  private static let shared: String = SyncTables.sharedAssets
  private static let day: Int64 = 86_400_000

  let connection: Connection

  /// Notes which assets the server's copy of a record names now.
  func list(_ assets: Set<StoredAsset>, in payload: Payload, of name: String, at now: Int64) throws
  {
    let before: [SQLValue] = try connection.rows(
      "DELETE FROM \(SyncTables.listings) WHERE name = ? RETURNING asset", [.text(name)]
    ).map { $0[0] }
    for asset in assets {
      try connection.run(
        "REPLACE INTO \(SyncTables.listings) VALUES (?, ?, ?)",
        [.text(name), asset.key, SQLValue(payload.isAlive)])
      try noteListed(asset, isAlive: payload.isAlive, at: now)
    }
    for key in before {
      // If another device's save has replaced it, that device may keep it in a conflict, so a
      // transfer that is under way goes on.
      try connection.run(
        """
        UPDATE \(Self.shared) SET unlistedAt = ?2, isDue = isDue AND NOT isDamaged AND NOT EXISTS \
        (SELECT 1 FROM \(SyncTables.records) WHERE name = ?3 AND sentSum = ?4) \
        WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM \(SyncTables.listings) WHERE asset = ?1)
        """, [key, .integer(now), .text(name), .integer(payload.sum)])
    }
  }

  /// A device that has the bytes sees to it that the server has them. It looks again whenever the
  /// asset has been unlisted, since another device may have deleted it meanwhile.
  private func noteListed(_ asset: StoredAsset, isAlive: Bool, at now: Int64) throws {
    let table = AssetTable(on: connection)
    if isAlive { try table.take(asset) }
    let sent: Int = try table.storedSize(of: asset) == asset.size ? 0 : asset.size
    try connection.run(
      """
      INSERT INTO \(Self.shared) VALUES (?1, ?2, ?3, 1, 0, ?4, NULL, NULL, NULL) ON CONFLICT DO UPDATE \
      SET (sent, isDue, listedAt, unlistedAt, askedAt) = (?3, 1, ?4, NULL, NULL) WHERE unlistedAt NOTNULL
      """, [asset.key, .integer(Int64(asset.size)), .integer(Int64(sent)), .integer(now)])
  }

  // MARK: Transfers

  /// Selects each asset's id, its size, the bytes that are done, and `isDamaged`. Append a condition.
  private static func sqlTransfers(_ direction: Direction) -> String {
    switch direction {
    case .send:
      """
      SELECT id, size, sent AS done, isDamaged FROM \(shared) AS s WHERE isDue AND sent < size \
      AND EXISTS (SELECT 1 FROM \(AssetTable.assets) AS a WHERE a.id = s.id AND a.stored = s.size)
      """
    case .fetch:
      """
      SELECT id, size, stored AS done, 0 FROM \(AssetTable.assets) WHERE stored < size AND (looseSince ISNULL \
      OR EXISTS (SELECT 1 FROM \(SyncTables.listings) WHERE asset = id AND isAlive))
      """
    }
  }

  /// The assets that have yet to be moved, from the smallest up.
  func transfers(to direction: Direction, after last: StoredAsset?, limit: Int) throws -> [Transfer]
  {
    let sql = "\(Self.sqlTransfers(direction)) AND (size, id) > (?, ?) ORDER BY size, id LIMIT ?"
    let start: [SQLValue] = [.integer(Int64(last?.size ?? 0)), last?.key ?? .text("")]
    return try connection.rows(sql, start + [.integer(Int64(limit))]).compactMap { row in
      StoredAsset(row: row).map {
        Transfer(asset: $0, done: Int(row[2].integer ?? 0), isDamaged: row[3].integer == 1)
      }
    }
  }

  func bytesLeft(to direction: Direction) throws -> Int {
    let sql = "SELECT sum(size - done) FROM (\(Self.sqlTransfers(direction)))"
    return Int(clamping: try connection.integer(sql) ?? 0)
  }

  /// Whether the asset will have to be sent, once its row has been.
  func awaitsListing(_ asset: StoredAsset) throws -> Bool {
    let sql = "SELECT 1 FROM \(Self.shared) WHERE id = ? AND (isDue OR sent = size)"
    return try connection.first(sql, [asset.key]) == nil
      && AssetTable(on: connection).storedSize(of: asset) == asset.size
  }

  /// It changes nothing if the transfer has been started over meanwhile.
  func noteSent(_ chunk: AssetChunk) throws {
    try connection.run(
      """
      UPDATE \(Self.shared) SET sent = ?3, isDamaged = isDamaged AND ?3 < size WHERE id = ?1 AND sent = ?2
      """, [chunk.asset.key, .integer(Int64(chunk.start)), .integer(Int64(chunk.end))])
  }

  /// Some of the assets that no record has listed for a month.
  func expired(at now: Int64) throws -> [StoredAsset] {
    let sql = "SELECT id, size FROM \(Self.shared) WHERE unlistedAt <= ? LIMIT 100"
    return try connection.rows(sql, [.integer(now - Merger.month)]).compactMap(StoredAsset.init)
  }

  /// If a record has listed it while it was being deleted, it is sent again.
  func noteDeleted(_ asset: StoredAsset) throws {
    try connection.run(
      "DELETE FROM \(Self.shared) WHERE id = ? AND unlistedAt NOTNULL", [asset.key])
    try connection.run("UPDATE \(Self.shared) SET sent = 0 WHERE id = ?", [asset.key])
  }
}

/// A *request* is a record that asks whichever device has an asset to send it again. Its name says all:
/// `/missing/<id>/<random>`, or the same with `damaged`.
extension SharedAssets {
  static func isRequest(_ name: String) -> Bool {
    name.hasPrefix("/missing/") || name.hasPrefix("/damaged/")
  }

  /// Whether to ask for an asset that the server lacks. Its own device gets a day to send it. One
  /// request is enough, since it stays on the server.
  func isOverdue(_ asset: StoredAsset, at now: Int64) throws -> Bool {
    let sql = """
      SELECT 1 FROM \(Self.shared) WHERE id = ? AND askedAt ISNULL AND unlistedAt ISNULL AND listedAt <= ?
      """
    return try connection.first(sql, [asset.key, .integer(now - Self.day)]) != nil
  }

  func requestIfOverdue(_ asset: StoredAsset, at now: Int64) throws {
    if try isOverdue(asset, at: now) { try request(asset, because: "missing", at: now) }
  }

  /// At most once a day, so that a faulty proxy does not keep two devices busy.
  func requestReplacement(of asset: StoredAsset, at now: Int64) throws {
    let sql = "SELECT 1 FROM \(Self.shared) WHERE id = ? AND askedAt > ?"
    let wasJustAsked: Bool =
      try connection.first(sql, [asset.key, .integer(now - Self.day)]) != nil
    if !wasJustAsked { try request(asset, because: "damaged", at: now) }
  }

  private func request(_ asset: StoredAsset, because cause: String, at now: Int64) throws {
    try connection.run(
      "UPDATE \(Self.shared) SET request = ?2, askedAt = ?3 WHERE id = ?1",
      [asset.key, .text("/\(cause)/\(asset.id)/\(UUID())"), .integer(now)])
  }

  func unsentRequests(limit: Int) throws -> [SyncRecord] {
    let sql = "SELECT request FROM \(Self.shared) WHERE request NOTNULL LIMIT ?"
    return try connection.rows(sql, [.integer(Int64(limit))]).compactMap { $0[0].text }
      .map { SyncRecord(name: $0, payload: Data([0]), version: nil) }
  }

  func withdrawRequest(_ name: String) throws {
    try connection.run("UPDATE \(Self.shared) SET request = NULL WHERE request = ?", [.text(name)])
  }

  /// Takes a request from the server: another device's, or this one's own.
  func receiveRequest(_ name: String) throws {
    try withdrawRequest(name)
    let parts: [String] = name.split(separator: "/").map(String.init)
    guard parts.count == 3 else { return }
    try connection.run(
      """
      UPDATE \(Self.shared) SET sent = 0, isDamaged = isDamaged OR ?2, isDue = unlistedAt ISNULL WHERE id = ?1 \
      AND EXISTS (SELECT 1 FROM \(AssetTable.assets) WHERE id = ?1 AND stored = size)
      """, [.text(parts[1]), SQLValue(parts[0] == "damaged")])
  }
}

extension Merger {
  /// Call it for each of the server's copies, before it is merged.
  func listAssets(in payload: Payload, of name: String) throws {
    let assets: Set<StoredAsset> = payload.bytes.withUnsafeBytes(StoredAsset.all)
    hasListings =
      try !assets.isEmpty
      || hasListings ?? (connection.first("SELECT 1 FROM \(SyncTables.listings)") != nil)
    guard hasListings == true, !payload.isDamaged else { return }
    try SharedAssets(connection: connection).list(assets, in: payload, of: name, at: now)
  }
}
