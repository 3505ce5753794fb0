import Foundation
import RosterStore

/// A server in memory, for tests and previews. Give the same one to each synchronizer.
public actor InMemoryService: SyncService {
  /// How far a store has read the server's log.
  private struct LogPosition: Codable, Equatable {
    let epoch: UUID
    let number: Int
    /// How many chunks had been saved. A device that waits for an asset wakes when there are more.
    let chunkSaves: Int
  }

  /// The most records that are merged in one write.
  private static let pageSize: Int = 500

  /// Every save, in order.
  private(set) var log: [SyncRecord] = []
  private var latest: [String: SyncRecord] = [:]
  var chunks: [String: Data] = [:]
  private var chunkSaves: Int = 0
  /// Changes when the server loses its records.
  private var epoch: UUID = .init()
  private var isOffline: Bool = false
  private let account: String

  /// Makes an empty server.
  public init(account: String = "memory") { self.account = account }

  /// While it is offline, a round fails with `unavailable`.
  public func setOffline(_ isOffline: Bool) { self.isOffline = isOffline }

  /// Loses every record and every asset.
  public func wipe() {
    chunks = [:]
    log = []
    latest = [:]
    epoch = UUID()
  }

  /// Runs one round. A synchronizer calls this.
  public func sync(_ ledger: SyncLedger) async throws {
    try checkOnline()
    try await ledger.use(account: account, assets: self)
    try await fetch(into: ledger)
    while case let records = try await ledger.pending(limit: Self.pageSize, bytes: 1 << 20),
      !records.isEmpty
    {
      save(records)
      try await ledger.receive(copies(of: records))
    }
  }

  /// Returns when the server has something new. A synchronizer calls this.
  public func waitForChanges(_ ledger: SyncLedger) async throws {
    let seen: LogPosition? = try await ledger.state().flatMap(position)
    try await awaitSuccess {
      try Task.checkCancellation()
      return seen != LogPosition(epoch: epoch, number: log.count, chunkSaves: chunkSaves)
    }
  }

  /// The records that have been saved since the log had this length, and its length now.
  func records(after start: Int) -> (news: [SyncRecord], end: Int) {
    (log.dropFirst(start).filter { latest[$0.name]?.version == $0.version }, log.count)
  }

  /// Takes each record whose version is the current one.
  func save(_ records: [SyncRecord]) {
    for var record in records where record.version == latest[record.name]?.version {
      record.version = Data("\(epoch) \(log.count)".utf8)
      log.append(record)
      latest[record.name] = record
    }
  }

  /// What the server has under each of these records' names.
  func copies(of records: [SyncRecord]) -> [SyncRecord] {
    records.map { latest[$0.name] ?? SyncRecord(name: $0.name, payload: Data(), version: nil) }
  }

  private func fetch(into ledger: SyncLedger) async throws {
    let epoch: UUID = epoch
    let chunkSaves: Int = chunkSaves
    let state: Data? = try await ledger.state()
    let seen: LogPosition? = state.flatMap(position)
    // A state that cannot be read is from some other server, which comes to the same.
    let wasWiped: Bool = state != nil && seen?.epoch != epoch
    if wasWiped { try await ledger.reset() }
    let (news, end): ([SyncRecord], Int) = records(after: wasWiped ? 0 : seen?.number ?? 0)
    for first in stride(from: 0, to: news.count, by: Self.pageSize) {
      try await ledger.receive(Array(news[first...].prefix(Self.pageSize)))
    }
    let reached = LogPosition(epoch: epoch, number: end, chunkSaves: chunkSaves)
    if reached != seen { try await ledger.receive([], state: JSONEncoder().encode(reached)) }
  }

  private func position(in state: Data) -> LogPosition? {
    try? JSONDecoder().decode(LogPosition.self, from: state)
  }

  private func checkOnline() throws {
    guard !isOffline else { throw SyncError(.unavailable, "The server in memory is offline.") }
  }
}

extension InMemoryService: AssetServer {
  public func missingChunks(among names: [String]) throws -> [String] {
    try checkOnline()
    return names.filter { chunks[$0] == nil }
  }

  public func chunk(named name: String) throws -> Data? {
    try checkOnline()
    return chunks[name]
  }

  public func saveChunk(_ chunk: Data, named name: String) throws {
    try checkOnline()
    chunks[name] = chunk
    chunkSaves += 1
  }

  public func deleteChunks(named names: [String]) throws {
    try checkOnline()
    for name in names { chunks[name] = nil }
  }
}
