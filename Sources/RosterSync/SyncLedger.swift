import Foundation
import RosterStore

/// A service's access to the store: the records to send, and the place to put those it receives.
public struct SyncLedger: Sendable {
  let controller: ModelController
  /// Tells the synchronizer that its counts may have changed.
  let didWrite: @Sendable () -> Void
  let scope: SyncScope
  /// Nil without a key.
  let cipher: Cipher?
  /// What the service passed to `use` in the last round.
  let chunkServer: Locked<ChunkServer?> = .init(nil)
  /// If set, the writes after this time are left for the next round.
  var cutoff: Int64?
  /// A service asks once it has fetched all that the server has.
  private(set) var hasAskedForPending: Locked<Bool> = .init(false)
  /// Without a key, rows are sent even if the server will not take the `KeyRecord`.
  private(set) var isKeyRecordRefused: Locked<Bool> = .init(false)

  private(set) var queue: Locked<AliasQueue> = .init(AliasQueue())

  init(
    controller: ModelController, scope: SyncScope, cipher: Cipher?,
    didWrite: @escaping @Sendable () -> Void
  ) {
    self.controller = controller
    self.scope = scope
    self.cipher = cipher
    self.didWrite = didWrite
  }

  /// Each run of a service has a ledger of its own.
  func forRound(cutoff: Int64?) -> SyncLedger {
    var ledger: SyncLedger = self
    ledger.cutoff = cutoff
    ledger.hasAskedForPending = Locked(false)
    ledger.isKeyRecordRefused = Locked(false)
    ledger.queue = Locked(AliasQueue())
    return ledger
  }

  /// What the service last passed as `state`: its place in the server's changes.
  public func state() async throws -> Data? {
    try await controller.readSync { try $0.setting("state").blob.map { Data($0) } }
  }

  /// Binds the store to an account, once the server has answered. Throws `accountChanged` if it is
  /// bound to another. Call it first in each round.
  ///
  /// If your service used to name the same account differently, pass that name as `formerly`.
  /// `assets` is where that account's assets are kept. Without it, only rows are synced.
  public func use(account: String, formerly: String? = nil, assets: (any AssetServer)? = nil)
    async throws
  {
    try await bind(to: account, formerly: formerly)
    chunkServer.exchange(assets.map { ChunkServer(server: $0, cipher: cipher) })
  }

  private func bind(to account: String, formerly: String?) async throws {
    let bound: String? = try await controller.readSync { try $0.setting("account").text }
    guard bound != account else { return }
    guard let bound, bound != formerly else {
      return try await write { try $0.connection.set("account", to: .text(account)) }
    }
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
  /// is committed with the last of them.
  public func receive(_ records: [SyncRecord], state: Data? = nil) async throws {
    try await checkKey()
    try await repeating(records.map(open)[...]) { rest, merger in
      if let arrival = rest.popFirst() { try receive(arrival, with: merger) }
      guard rest.isEmpty else { return true }
      if let state { try merger.connection.set("state", to: .blob(Array(state))) }
      return try merger.settleNextDoubt()
    }
  }

  /// Up to `limit` records to save, each with the version that it is to replace on the server.
  ///
  /// No more are added once their payloads total `bytes`. The result is empty only if nothing is
  /// left to send. A record stays pending until you pass it to `receive` or `refuse`.
  ///
  /// In each round, call it only once you have fetched all that the server has. Deletes are decided
  /// at the first call, when no move that would save a row can be still on its way.
  ///
  /// Records come in a fixed order. To read on while some are being sent, pass the last
  /// one's name as `after`. An empty result then says only that this pass has ended.
  public func pending(limit: Int, bytes: Int, after name: String = "") async throws -> [SyncRecord]
  {
    if let keyRecord = try await unsentKeyRecord() { return name.isEmpty ? [keyRecord] : [] }
    if !hasAskedForPending.exchange(true) { try await decideDeletes() }
    return try await nextBatch(limit: max(limit, 1), bytes: bytes, after: name)
  }

  /// Reports a record that the server will not take, or that cannot be fetched. It is left out of
  /// `pending` until it is edited, or a later round tries it again.
  public func refuse(_ name: String, because cause: String) async throws {
    guard name != KeyRecord.name else {
      isKeyRecordRefused.exchange(true)
      guard cipher != nil else { return }
      throw SyncError(.unavailable, "The record that checks the key cannot be saved: \(cause).")
    }
    try await write { merger in
      try merger.refuse(trueName(of: name, on: merger.connection) ?? "/\(name)", because: cause)
    }
  }

  /// Forgets the state, and which versions the server has. Call it if the server has lost data. No
  /// row is erased: the next fetch compares them all, and those that the server lacks are sent.
  public func reset() async throws {
    try await write { try SyncTables.forgetServer(at: $0.now, on: $0.connection) }
  }

  /// The names whose version in this store is not the given one, so that the others need not be
  /// fetched. A name with a nil version is always included.
  public func outdated(among versions: [(name: String, version: Data?)]) async throws -> [String] {
    try await checkKey()
    return try await controller.readSync { connection in
      let sql = "SELECT version FROM \(SyncTables.records) WHERE name = ?"
      return try versions.filter { name, version in
        guard let version, let known = try trueName(of: name, on: connection) else { return true }
        return try connection.first(sql, [.text(known)])?[0].blob != Array(version)
      }.map(\.name)
    }
  }

  func write<T: Sendable>(_ body: @escaping @Sendable (Merger) throws -> T) async throws -> T {
    try Task.checkCancellation()
    defer { didWrite() }
    return try await controller.merge(for: scope.enrolment) { [scope, controller] in
      try body(Merger($0, tables: $1, scope: scope, now: controller.now))
    }
  }
}
