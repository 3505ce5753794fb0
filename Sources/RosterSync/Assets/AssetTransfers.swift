import Foundation
import RosterStore

/// Sends and fetches one synchronizer's assets, outside its rounds, so that rows never wait for them.
///
/// It works in passes. A pass goes through the unfinished assets from the smallest up, and moves a few
/// megabytes of each. So a video does not hold up a photo that is added later. Each step is committed,
/// and a transfer that is cut goes on from there.
final class AssetTransfers: Sendable {
  private typealias Direction = SharedAssets.Direction
  private typealias Transfer = SharedAssets.Transfer

  /// What a pass has done so far.
  private struct Pass {
    var hasMoved: Bool = false
    /// The assets that are damaged. Each is left until the next call, and holds up no other.
    var faults: [StoredAsset: any Error] = [:]
  }

  /// How many requests are under way at once, in each direction.
  private static let width: Int = 4
  private static let chunksPerPass: Int = 20

  let fetchesAll: Locked<Bool> = .init(true)
  /// Set when chunks have been sent, or a request awaits the next round.
  let hasNews: Locked<Bool> = .init(false)
  private let ledger: SyncLedger
  /// The directions in which some caller is at work.
  private let busy: Locked<Set<Direction>> = .init([])
  /// The assets that are being fetched because the app reads them.
  private let awaited: Locked<Set<StoredAsset>> = .init([])

  init(_ ledger: SyncLedger) { self.ledger = ledger }

  /// Moves all that can be moved. Call it after a round that has ended well.
  func run() async throws {
    // A server that is full must not stop the fetching.
    async let sending: Void = move(.send)
    async let fetching: Void = move(.fetch)
    var failure: (any Error)?
    do { try await fetching } catch { failure = error }
    try await sending
    if let failure { throw failure }
    try await deleteExpired()
  }

  /// Fetches one asset now, ahead of all others.
  func fetch(_ asset: StoredAsset) async throws {
    // The count of pending bytes leaves the asset out once it is no longer awaited.
    defer { ledger.didWrite() }
    try await taking(asset, in: awaited) {
      var pass = Pass()
      while let stored = try await storedSize(of: asset), stored < asset.size {
        try await fetch([Transfer(asset: asset, done: stored)], in: &pass)
        if let fault = pass.faults[asset] { throw fault }
        // A round may have stored the same chunks first.
        guard try await storedSize(of: asset) != stored else {
          throw SyncError(
            .unavailable,
            "The server does not have it. The device that added it may not have sent it yet.")
        }
      }
    }
  }

  /// The bytes that have yet to be sent or fetched.
  func pendingBytes() async throws -> Int {
    let controller: ModelController = ledger.controller
    guard try await !controller.readSync({ try AssetTable(on: $0).isEmpty() }) else { return 0 }
    let unsent: Set<StoredAsset> = try await controller.assetsOfPendingRows(of: ledger.scope.keys)
    return try await controller.readSync { [self] connection in
      let shared = SharedAssets(connection: connection)
      var bytes: Int = try shared.bytesLeft(to: .send)
      for asset in unsent where try shared.awaitsListing(asset) { bytes += asset.size }
      guard !fetchesAll.current else { return try bytes + shared.bytesLeft(to: .fetch) }
      for asset in awaited.current {
        bytes += try asset.size - (AssetTable(on: connection).storedSize(of: asset) ?? asset.size)
      }
      return bytes
    }
  }

  private func move(_ direction: Direction) async throws {
    try await taking(direction, in: busy) {
      var pass = Pass()
      repeat {
        pass.hasMoved = false
        var last: StoredAsset?
        while case let page = try await transfers(to: direction, after: last), !page.isEmpty {
          let sound: [Transfer] = page.filter { pass.faults[$0.asset] == nil }
          try await direction == .send ? send(sound, in: &pass) : fetch(sound, in: &pass)
          last = page.last?.asset
        }
      } while pass.hasMoved
      if let fault = pass.faults.values.first { throw fault }
    }
  }

  /// As many as have at most a page of chunks in this pass.
  private func transfers(to direction: Direction, after last: StoredAsset?) async throws
    -> [Transfer]
  {
    guard direction == .send || fetchesAll.current else { return [] }
    let all: [Transfer] = try await ledger.controller.readSync {
      try SharedAssets(connection: $0).transfers(
        to: direction, after: last, limit: ChunkServer.pageSize)
    }
    var room: Int = ChunkServer.pageSize
    return all.prefix { transfer in
      room -= AssetTransfers.nextChunks(of: transfer).count
      return room >= 0
    }
  }

  private static func nextChunks(of transfer: Transfer) -> ArraySlice<AssetChunk> {
    transfer.asset.chunks(after: transfer.done).prefix(chunksPerPass)
  }

  private func send(_ transfers: [Transfer], in pass: inout Pass) async throws {
    let chunks: [AssetChunk] = transfers.flatMap(AssetTransfers.nextChunks)
    guard !chunks.isEmpty else { return }
    let server: ChunkServer = try server()
    let needed: Set<AssetChunk> = try await server.missing(among: chunks)
      .union(transfers.filter(\.isDamaged).flatMap(AssetTransfers.nextChunks))
    // Where the server has them all, one write does for the page.
    for group in chunks.pages(of: needed.isEmpty ? chunks.count : AssetTransfers.width) {
      let outcomes: [Result<Void, any Error>] = await atOnce(group) { [ledger] chunk in
        guard needed.contains(chunk) else { return }
        let bytes: [UInt8]? = try await ledger.controller.readSync { connection in
          let table = AssetTable(on: connection)
          // It may have been deleted and compacted away meanwhile.
          return try table.storedSize(of: chunk.asset) == nil ? nil : table.bytes(of: chunk)
        }
        guard let bytes else { throw Vanished() }
        try await server.save(bytes, as: chunk)
      }
      let sent: [AssetChunk] = zip(group, outcomes).filter { (try? $1.get()) != nil }.map(\.0)
      if !sent.isEmpty {
        if !needed.isDisjoint(with: sent) { hasNews.exchange(true) }
        pass.hasMoved = true
        try await ledger.write {
          try sent.forEach(SharedAssets(connection: $0.connection).noteSent)
        }
      }
      for case (let chunk, .failure(let error)) in zip(group, outcomes) where !(error is Vanished) {
        guard (error as? RosterError)?.code == .damaged else { throw error }
        pass.faults[chunk.asset] = error
      }
    }
  }

  private func fetch(_ transfers: [Transfer], in pass: inout Pass) async throws {
    guard !transfers.isEmpty else { return }
    let server: ChunkServer = try server()
    let missing: Set<AssetChunk> = try await server.missing(
      among: transfers.flatMap(AssetTransfers.nextChunks))
    try await requestOverdue(Set(missing.map(\.asset)))
    let chunks: [AssetChunk] = transfers.flatMap {
      AssetTransfers.nextChunks(of: $0).prefix { !missing.contains($0) }
    }
    for all in chunks.pages(of: AssetTransfers.width) {
      let group: [AssetChunk] = all.filter { pass.faults[$0.asset] == nil }
      let copies: [Result<ChunkServer.Copy, any Error>] = await atOnce(group, server.fetch)
      let hasStored: Bool = try await ledger.write { merger in
        var hasStored = false
        for case (let chunk, .success(.whole(let bytes))) in zip(group, copies) {
          if try AssetTable(on: merger.connection).append(bytes, as: chunk) { hasStored = true }
        }
        return hasStored
      }
      if hasStored { pass.hasMoved = true }
      for (chunk, copy) in zip(group, copies) {
        guard case .damaged = try copy.get() else { continue }
        pass.faults[chunk.asset] = try await reportDamage(to: chunk.asset)
      }
    }
  }

  private func requestOverdue(_ assets: Set<StoredAsset>) async throws {
    guard !assets.isEmpty else { return }
    let overdue: [StoredAsset] = try await ledger.controller.readSync {
      [now = ledger.controller.now] connection in
      try assets.filter { try SharedAssets(connection: connection).isOverdue($0, at: now) }
    }
    guard !overdue.isEmpty else { return }
    try await ledger.write { merger in
      for asset in overdue {
        try SharedAssets(connection: merger.connection).requestIfOverdue(asset, at: merger.now)
      }
    }
    hasNews.exchange(true)
  }

  private func reportDamage(to asset: StoredAsset) async throws -> SyncError {
    try await ledger.write {
      try SharedAssets(connection: $0.connection).requestReplacement(of: asset, at: $0.now)
    }
    hasNews.exchange(true)
    return SyncError(
      .unavailable,
      "The server's copy of the asset \(asset.id) is damaged. A device that has it will send it again."
    )
  }

  private func deleteExpired() async throws {
    while true {
      let expired: [StoredAsset] = try await ledger.controller.readSync {
        [now = ledger.controller.now] in try SharedAssets(connection: $0).expired(at: now)
      }
      guard !expired.isEmpty, let server = ledger.chunkServer.current else { return }
      for asset in expired {
        try await server.delete(asset)
        try await ledger.write { try SharedAssets(connection: $0.connection).noteDeleted(asset) }
      }
    }
  }

  private func storedSize(of asset: StoredAsset) async throws -> Int? {
    try await ledger.controller.readSync { try AssetTable(on: $0).storedSize(of: asset) }
  }

  private func server() throws -> ChunkServer {
    guard let server = ledger.chunkServer.current else {
      throw SyncError(
        .badAddress,
        "This service syncs rows, but not their assets. Have it pass an AssetServer to use(account:assets:)."
      )
    }
    return server
  }
}

private struct Vanished: Error {}

/// Waits until no other task has this key in `taken`, and has it while `body` runs.
private func taking<Key>(_ key: Key, in taken: Locked<Set<Key>>, _ body: () async throws -> Void)
  async throws
{
  try await awaitSuccess {
    try Task.checkCancellation()
    return taken.withLock { $0.insert(key).inserted }
  }
  defer { taken.withLock { $0.remove(key) } }
  try await body()
}

/// Runs `body` for all chunks at once, and gives each one's outcome, in their order.
private func atOnce<Output: Sendable>(
  _ chunks: [AssetChunk], _ body: @escaping @Sendable (AssetChunk) async throws -> Output
) async -> [Result<Output, any Error>] {
  await withTaskGroup(of: (AssetChunk, Result<Output, any Error>).self) { group in
    for chunk in chunks {
      group.addTask {
        do { return (chunk, .success(try await body(chunk))) } catch {
          return (chunk, .failure(error))
        }
      }
    }
    var outcomes: [AssetChunk: Result<Output, any Error>] = [:]
    for await (chunk, outcome) in group { outcomes[chunk] = outcome }
    return chunks.compactMap { outcomes[$0] }
  }
}
