import Foundation
import RosterStore

@testable import RosterSync

/// A server in memory, at which a test sees each transfer of a chunk first, and may stop it.
struct WatchedAssets: SyncService, AssetServer {
  var server = InMemoryService()
  /// Whether it is a save, and the chunk's name.
  let willMove = Locked<@Sendable (Bool, String) async throws -> Void>({ _, _ in })
  let moved = Locked<[String]>([])

  func sync(_ ledger: SyncLedger) async throws {
    try await server.sync(ledger)
    try await ledger.use(account: "memory", assets: self)
  }

  func waitForChanges(_ ledger: SyncLedger) async throws { try await server.waitForChanges(ledger) }

  func missingChunks(among names: [String]) async throws -> [String] {
    try await server.missingChunks(among: names)
  }

  func chunk(named name: String) async throws -> Data? {
    try await willMove.current(false, name)
    moved.withLock { $0.append(name) }
    return try await server.chunk(named: name)
  }

  func saveChunk(_ chunk: Data, named name: String) async throws {
    try await willMove.current(true, name)
    moved.withLock { $0.append(name) }
    try await server.saveChunk(chunk, named: name)
  }

  func deleteChunks(named names: [String]) async throws {
    try await server.deleteChunks(named: names)
  }

  /// Lets only the chunks before this number through.
  func cut(at number: Int) {
    willMove.exchange { _, name in
      guard Int(name.split(separator: "-").last ?? "") ?? 0 >= number else { return }
      throw SyncError(.unavailable, "The line is cut.")
    }
  }
}

extension InMemoryService {
  func changeChunks(_ change: @Sendable (inout [String: Data]) -> Void) { change(&chunks) }
}
