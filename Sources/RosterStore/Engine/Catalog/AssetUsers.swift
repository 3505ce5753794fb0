import Foundation

/// Those in this process who have to do with one store's assets, apart from its rows.
package final class AssetUsers: Sendable {
  /// Keeps some assets in the store for as long as it lives, though no row has them.
  final class Hold: Sendable {
    private let ids: [UUID]
    private let users: AssetUsers

    init(of assets: Set<StoredAsset>, by users: AssetUsers) {
      ids = assets.map(\.id)
      self.users = users
      users.holdCounts.withLock { counts in
        for id in ids { counts[id, default: 0] += 1 }
      }
    }

    deinit {
      users.holdCounts.withLock { counts in
        for id in ids { counts[id] = counts[id].flatMap { $0 > 1 ? $0 - 1 : nil } }
      }
    }
  }

  /// Returns once the asset is whole in the store.
  package typealias Fetcher = @Sendable (StoredAsset) async throws -> Void

  /// One for each of the store's synchronizers, the newest last.
  package let fetchers: Locked<[(owner: UUID, fetch: Fetcher)]> = .init([])
  private let holdCounts: Locked<[UUID: Int]> = .init([:])

  var heldIDs: Set<UUID> { holdCounts.withLock { Set($0.keys) } }
}
