import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Three devices add, move and delete photos over weeks, on a line that loses chunks. In the end each
/// row and each conflict has the bytes that were added, and then nothing is left of any that was deleted.
@MainActor @Suite(.serialized) struct RandomAssetTests {
  private typealias Page = Journal.Page

  @Test(arguments: Simulation.seeds(3, or: "ROSTER_ASSET_SEEDS"))
  func noPhotoIsLostOrLeftBehind(seed: Int) async throws {
    var random = SeededRandom(seed: seed)
    let service = WatchedAssets()
    let key = seed % 2 == 0 ? nil : SyncKey()
    var devices: [Device] = []
    for _ in 0..<3 { devices.append(try await Device(service, Journal.models, at: 1, key: key)) }
    devices[2].sync.fetchesAllAssets = false
    var added: [StoredAsset: Data] = [:]
    var backups: [Int: URL] = [:]

    for step in 0..<120 {
      let index = random.below(3)
      let device = devices[index]
      let pages = try await device.all(Page.self)
      var page = pages.randomElement(using: &random) ?? Page(id: "p\(step)")
      let borrowed = pages.flatMap(\.assets).filter { added[$0] != nil }.randomElement(
        using: &random)
      func save(_ page: Page) async throws {
        try await device.history.record("Save") { try await device.store.save(page) }
      }
      switch random.below(20) {
      case 0...4:
        let bytes = Data(noise: random.pick([0, 9, 9, 600_000]), seed: step)
        let asset = try await device.store.addAsset(bytes)
        added[asset] = bytes
        if step % 3 == 0 { page = Page(id: "p\(step)") }
        if step % 2 == 0 { page.photo = asset } else { page.scans.append(asset) }
        try await save(page)
      case 5:
        // Only a photo that can be shown can be copied.
        guard let borrowed, try await device.offlineData(of: borrowed) != nil else { continue }
        try await save(Page(id: "p\(step)", photo: borrowed))
      case 6:
        page.scans = Array(page.scans.dropFirst())
        try await save(page)
      case 7: try await device.delete(Page.self, page.id)
      case 8: try await device.history.undo()
      case 9: try await device.store.compact()
      case 10: for device in devices { device.time? += Journal.day / 2 }
      case 11:
        let url = device.scratch["backup \(step)"]
        if (try? await device.store.backUp(to: url)) != nil { backups[index] = url }
      case 12: if let url = backups[index] { try await device.store.restore(from: url) }
      default:
        // The line is cut for a while. Then the app is opened again, and finishes.
        let losses = Locked(random.pick([0, 0, 1, 3]))
        service.willMove.exchange { _, _ in
          guard losses.withLock({ exchange(&$0, with: $0 - 1) }) > 0 else { return }
          throw SyncError(.unavailable, "The request is lost.")
        }
        while (try? await device.sync.syncNow()) == nil, losses.current > -50 {
          losses.withLock { $0 -= 1 }
        }
        service.willMove.exchange { _, _ in }
      }
    }

    for device in devices + devices + devices { try await device.sync.syncNow() }
    let end = try await devices[0].all(Page.self)
    for (index, device) in devices.enumerated() {
      #expect(try await device.all(Page.self) == end && device.sync.pendingAssetBytes == 0)
      try await device.store.compact()
      let overruled = try await device.sync.conflicts(of: Page.self).map(\.overruled)
      for asset in (end + overruled).flatMap(\.assets) {
        let bytes =
          try await index == 2 ? device.store.data(of: asset) : device.offlineData(of: asset)
        #expect(bytes == added[asset], "Seed \(seed), device \(index)")
      }
    }

    try await devices[seed % 3].store.delete(Page.self, where: #Predicate { _ in true })
    for days in [0, 0, 31] as [Int64] {
      for device in devices {
        device.time? += days * Journal.day
        try await device.sync.syncNow()
      }
    }
    #expect(await service.server.chunks.isEmpty, "Seed \(seed)")
    for device in devices {
      device.history.removeAll()
      try await device.store.compact()
      #expect(try shell(device.url, "SELECT count(*) FROM _roster_chunks") == "0", "Seed \(seed)")
    }
  }
}

extension Journal.Page {
  fileprivate var assets: [StoredAsset] { scans + [photo].compactMap { $0 } }
}
