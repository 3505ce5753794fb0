import Foundation
import RosterStore

/// A service's access to the store: the records to send, and the place to put those it receives.
/// Each call that writes is one transaction.
public struct SyncLedger: Sendable {
  let controller: ModelController
  /// Tells the synchronizer that its counts may have changed.
  let didWrite: @Sendable () -> Void

  /// What the service last passed as `state`: its place in the server's changes.
  public func state() async throws -> Data? {
    try await controller.readSync { try $0.setting("state").blob.map { Data($0) } }
  }

  /// Binds the store to an account, once the server has answered. Throws `accountChanged` if it is
  /// bound to another. Call it first in each round.
  public func use(account: String) async throws {
    let bound: String? = try await controller.readSync { try $0.setting("account").text }
    guard let bound else {
      return try await write { try $0.connection.set("account", to: .text(account)) }
    }
    guard bound != account else { return }
    throw SyncError(
      .accountChanged,
      """
      This store is synced with \(bound), and the account is now \(account). Open a store of that \
      account's own, or call adoptAccount() to merge this one's rows into it.
      """)
  }

  /// Merges the server's copies of some records into the store.
  ///
  /// Pass the records that you fetched, those that the server has just accepted (with their new
  /// versions), and the server's copies of those whose save met a conflict. If you pass `state`, it
  /// is committed in the same transaction.
  public func receive(_ records: [SyncRecord], state: Data? = nil) async throws {
    try await write { merger in
      for record in records { try releasingTemporaries { try merger.receive(record) } }
      try merger.settleDoubts()
      if let state { try merger.connection.set("state", to: .blob(Array(state))) }
    }
  }

  /// Up to `limit` records to save, each with the version that it is to replace on the server.
  ///
  /// No more are added once their payloads total `bytes`. The result is empty only if nothing is
  /// left to send. A record stays pending until you pass it to `receive` or `refuse`.
  public func pending(limit: Int, bytes: Int) async throws -> [SyncRecord] {
    try await pending(limit: limit, bytes: bytes, after: "")
  }

  /// The pending records whose names sort after `name`. Records come in the order of their names,
  /// so a service can use this to skip those that it is already sending.
  func pending(limit: Int, bytes: Int, after name: String) async throws -> [SyncRecord] {
    while try await controller.readSync({ try !$0.unsentNames(limit: 1, after: name).isEmpty }) {
      let records: [SyncRecord] = try await write {
        try $0.takePending(limit: max(limit, 1), bytes: bytes, after: name)
      }
      if !records.isEmpty { return records }
    }
    return []
  }

  /// Reports a record that the server will not take, or that cannot be fetched. It is left out of
  /// `pending` until it is edited, or another synchronizer is made.
  public func refuse(_ name: String, because cause: String) async throws {
    try await write { try $0.refuse(name, because: cause) }
  }

  /// Forgets the state, and which versions the server has. Call it if the server has lost data. No
  /// row is erased: the next fetch compares them all, and those that the server lacks are sent.
  public func reset() async throws { try await write { try $0.reset() } }

  /// The names whose version in this store is not the given one. A name with a nil version is
  /// always included.
  func outdated(among versions: [(name: String, version: Data?)]) async throws -> [String] {
    try await controller.readSync { connection in
      let sql = "SELECT version FROM \(SyncTables.records) WHERE name = ?"
      return try versions.filter { name, version in
        try version == nil
          || connection.first(sql, [.text(name)])?[0].blob != version.map(Array.init)
      }.map(\.name)
    }
  }

  func write<T: Sendable>(_ body: @escaping @Sendable (Merger) throws -> T) async throws -> T {
    try Task.checkCancellation()
    defer { didWrite() }
    return try await controller.merge { try body(Merger(connection: $0, tables: $1)) }
  }
}

extension Merger {
  fileprivate func receive(_ record: SyncRecord) throws {
    guard let version = record.version else {
      try settle(record.name, on: .absence)
      return
    }
    guard record.payload.count <= SyncRecord.sizeLimit else {
      return try refuse(record.name, because: Merger.tooLarge)
    }
    guard let copy = Record(payload: Array(record.payload)) else {
      // Refuse it, and so never overwrite it: it may hold values that this version cannot read.
      return try refuse(
        record.name, because: "the server's copy is malformed, or from a later Roster")
    }
    try settle(record.name, on: .arrival(copy, version: Array(version)))
  }

  static let tooLarge: String =
    "it is past the limit of \(SyncRecord.sizeLimit >> 20) MiB for one row"

  fileprivate func takePending(limit: Int, bytes: Int, after start: String) throws -> [SyncRecord] {
    var records: [SyncRecord] = []
    var size: Int = 0
    for name in try connection.unsentNames(limit: limit, after: start) where size < max(bytes, 1) {
      let entry: Entry = try releasingTemporaries { try settle(name, on: .sending) }
      guard entry.isPending, entry.refusal == nil else { continue }
      let payload = Data(entry.record.bytes())
      guard payload.count <= SyncRecord.sizeLimit else {
        try refuse(name, because: Merger.tooLarge)
        continue
      }
      records.append(
        SyncRecord(name: name, payload: payload, version: entry.version.blob.map { Data($0) }))
      size += payload.count
    }
    return records
  }

  fileprivate func refuse(_ name: String, because cause: String) throws {
    var entry = try Entry(name, on: connection)
    entry.refusal = cause
    try entry.save(beside: nil, on: connection)
  }

  func reset() throws {
    try connection.set("state", to: .null)
    try connection.run(
      "UPDATE \(SyncTables.records) SET version = NULL, isPending = 1, refusal = NULL")
  }
}

extension Connection {
  fileprivate func setting(_ name: String) throws -> SQLValue {
    try first("SELECT value FROM \(SyncTables.settings) WHERE name = ?", [.text(name)])?[0] ?? .null
  }

  func set(_ name: String, to value: SQLValue) throws {
    try run("REPLACE INTO \(SyncTables.settings) VALUES (?, ?)", [.text(name), value])
  }

  /// The rows that have something to send, or may have.
  func unsentNames(limit: Int, after name: String = "") throws -> [String] {
    let sql = """
      SELECT name FROM \(SyncTables.records) INDEXED BY \(SyncTables.records)_pending \
      WHERE isPending AND refusal ISNULL AND name > ?1 UNION \
      SELECT name FROM \(SyncTables.edits) WHERE name > ?1 ORDER BY 1 LIMIT ?2
      """
    return try rows(sql, [.text(name), .integer(Int64(limit))]).compactMap { $0[0].text }
  }
}
