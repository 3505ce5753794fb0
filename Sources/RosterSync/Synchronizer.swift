import Foundation
import Observation
@_exported import RosterStore

/// Keeps some of a store's models the same on all of a user's devices.
@MainActor @Observable public final class Synchronizer {
  /// How many rows have changes that the server does not have yet. It is updated shortly after each
  /// write.
  public private(set) var pendingCount: Int = 0
  /// How many rows `setAsideRows` has.
  public private(set) var setAsideCount: Int = 0
  /// How many conflicts `conflicts(of:)` has, for all of the models together.
  public private(set) var conflictCount: Int = 0
  /// When a round last ended well on this store. While it is nil, an empty list may only mean that
  /// the first fetch has not ended.
  public private(set) var lastSynced: Date?
  /// Whether another device has changes that only a newer version of the app can show.
  public private(set) var needsUpdate: Bool = false
  /// How many bytes of assets have yet to be sent or fetched, for a progress bar.
  public private(set) var pendingAssetBytes: Int = 0
  /// Whether every asset is fetched after its row, which is the default. If false, an asset is fetched
  /// only when it is read.
  public var fetchesAllAssets: Bool = true {
    didSet {
      transfers.fetchesAll.exchange(fetchesAllAssets)
      ledger.didWrite()
      waiting?.cancel()
    }
  }
  /// Whether a round of this synchronizer is under way.
  public var isSyncing: Bool { roundCount > 0 }
  /// Why the last round failed, or else the last transfer of assets. Nil if both succeeded.
  public var error: (any Error)? { roundError ?? transferError }
  /// True from `start()` until `stop()`, or until a failure that will not pass by itself.
  public var isRunning: Bool { loop != nil }

  let ledger: SyncLedger
  let service: any SyncService
  private let transfers: AssetTransfers
  /// Tells its entry among the store's fetchers of assets.
  private let id: UUID = .init()
  var roundError: (any Error)?
  var transferError: (any Error)?
  var loop: Task<Void, Never>?
  /// How many calls of `syncNow()` are under way.
  private var roundCount: Int = 0
  /// The tasks that keep the counts current: one hears of commits, and the other counts.
  @ObservationIgnored private var watchers: [Task<Void, Never>] = []
  /// The loop's wait for the server. Cancelling it starts the next round.
  @ObservationIgnored var waiting: Task<Void, any Error>?
  @ObservationIgnored var pacing: Pacing = .init()
  /// What the last count found.
  @ObservationIgnored private(set) var counts: SyncLedger.Counts?
  /// How many calls of `count()` have begun.
  @ObservationIgnored private var countings: Int = 0
  /// The number of the call whose result is shown.
  @ObservationIgnored private var shownCounting: Int = 0

  /// Prepares a store to sync some of its models through a service.
  ///
  /// Nothing is sent or fetched until you call `start()` or `syncNow()`. From here on, every
  /// write to these models is recorded, whether or not a synchronizer exists.
  ///
  /// ```swift
  /// let server = try CouchDB(database: url, user: user, password: password)
  /// let sync = try await Synchronizer(models, models: [Album.self, Photo.self], through: server)
  /// ```
  ///
  /// With a `key`, the server can read neither values nor ids nor assets. Every device must then have
  /// the same key, from the database's first row on.
  ///
  /// - Throws: A `RosterError`: `unregisteredModel` if the controller was not opened with one of
  ///   the models, `invalidModel` if one has an integer id, a unique key, a slash in its name or a
  ///   required reference to a model that is not synced, or the error of a failed write, such as `readOnly` or `closed`.
  public init(
    _ controller: ModelController, models: [any Model.Type], through service: some SyncService,
    key: SyncKey? = nil
  ) async throws {
    let (changes, change) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
    let scope = SyncScope(of: models.map { $0.modelName }, in: try await controller.enroll(models))
    ledger = SyncLedger(controller: controller, scope: scope, cipher: try key.map(Cipher.init)) {
      change.yield()
    }
    self.service = service
    transfers = AssetTransfers(ledger)
    try await ledger.prepareForAssets()
    try await ledger.reconsider()
    try await count()
    let fetch: AssetUsers.Fetcher = { [weak self] in try await self?.fetch($0) }
    controller.assetUsers.fetchers.withLock { [id] in $0.append((id, fetch)) }
    watchers = [
      Task {
        while !Task.isCancelled {
          do {
            for try await _ in controller.syncedCommits() { change.yield() }
            return
          } catch {
            guard error.mayPassByItself else { return }
            try? await Task.sleep(for: .seconds(1))
          }
        }
      },
      Task { [weak self] in
        for await _ in changes {
          // Counting many pending rows is slow. Rest for ten times as long as it took, so that it
          // does not take the time that sending them needs.
          let time: Duration = await ContinuousClock().measure { try? await self?.count() }
          try? await Task.sleep(for: time * 10)
        }
      },
    ]
  }

  deinit {
    for task in watchers { task.cancel() }
    ledger.controller.assetUsers.fetchers.withLock { [id] in $0.removeAll { $0.owner == id } }
  }

  /// Runs one round: fetches what is new and sends what is pending, first the rows and then their
  /// assets. If rows are being synced in any process, this first waits for that to end.
  public func syncNow() async throws {
    roundCount += 1
    defer { roundCount -= 1 }
    try await runRound(sparingNewWrites: false)
    do {
      try await moveAssets()
      guard transfers.hasNews.exchange(false) else { return }
    } catch  where transfers.hasNews.exchange(false) {}
    // Send any request for an asset, and let the service note how far the server has got. Otherwise
    // a server that is restored to before those chunks would look the same.
    try await runRound(sparingNewWrites: false)
    try await moveAssets()
  }

  func moveAssets() async throws {
    var failure: (any Error)?
    do { try await transfers.run() } catch { failure = error }
    try Task.checkCancellation()
    if pendingAssetBytes > 0 { try? await count() }
    if failure != nil || transferError != nil { transferError = failure }
    if let failure { throw failure }
  }

  private func fetch(_ asset: StoredAsset) async throws {
    // The service says in a round where the assets are.
    if ledger.chunkServer.current == nil { try await runRound(sparingNewWrites: true) }
    try await transfers.fetch(asset)
    try? await count()
  }

  func runRound(sparingNewWrites: Bool) async throws {
    roundCount += 1
    defer { roundCount -= 1 }
    var failure: (any Error)?
    do {
      let retries: Bool = pacing.mayRetry(hasRefused: counts?.hasRefused == true)
      try await ledger.runRound(
        with: service, retriesRefused: retries, sparesNewWrites: sparingNewWrites)
    } catch {
      failure = error
    }
    try Task.checkCancellation()
    try? await count()
    roundError = failure
    if let failure { throw failure }
  }

  /// After `accountChanged`: lets the next round merge this store's rows with those of the new account.
  public func adoptAccount() async throws {
    try await ledger.lock.holding { [ledger] in
      try await ledger.write {
        try SyncTables.forgetServer(at: $0.now, on: $0.connection)
        try $0.connection.set("wasEncrypted", to: .null)
        try $0.connection.set("account", to: .null)
      }
    }
    ledger.chunkServer.exchange(nil)
    try await count()
    roundError = nil
    transferError = nil
  }

  /// The rows that are kept, but cannot be shown or cannot be sent.
  public func setAsideRows(limit: Int = 1000) async throws -> [SetAsideRow] {
    try await ledger.setAsideRows(limit: limit)
  }

  /// The versions of this model's rows that did not stand whole on this device, newest first.
  ///
  /// ```swift
  /// for conflict in try await sync.conflicts(of: Album.self) {
  ///   print(conflict.properties, conflict.overruled.title)
  /// }
  /// ```
  ///
  /// To use one after all, write its values to the row, and dismiss it.
  public func conflicts<M: Model>(of type: M.Type) async throws -> [SyncConflict<M>] {
    try await ledger.controller.merge(for: ledger.scope.enrolment) { [ledger] in
      try Merger($0, tables: $1, scope: ledger.scope, now: 0).conflicts(of: type)
    }
  }

  /// Forgets a conflict, and leaves its row as it is.
  public func dismiss<M>(_ conflict: SyncConflict<M>) async throws {
    try await ledger.write { [id = conflict.id] in
      try $0.connection.run("DELETE FROM \(SyncTables.conflicts) WHERE id = ?", [.integer(id)])
    }
    try await count()
  }

  private func count() async throws {
    countings += 1
    let number: Int = countings
    let counts: SyncLedger.Counts = try await ledger.counts()
    if counts.hasWork { waiting?.cancel() }
    let assetBytes: Int = try await transfers.pendingBytes()
    // A count that began later may have ended first.
    guard number > shownCounting else { return }
    shownCounting = number
    self.counts = counts
    if needsUpdate != counts.needsUpdate { needsUpdate = counts.needsUpdate }
    if pendingCount != counts.pending { pendingCount = counts.pending }
    if pendingAssetBytes != assetBytes { pendingAssetBytes = assetBytes }
    if setAsideCount != counts.setAside { setAsideCount = counts.setAside }
    if conflictCount != counts.conflicts { conflictCount = counts.conflicts }
    if lastSynced != counts.lastSynced { lastSynced = counts.lastSynced }
  }
}
