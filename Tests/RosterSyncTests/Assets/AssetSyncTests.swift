import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

@MainActor @Suite(.timeLimit(.minutes(15))) struct AssetSyncTests {
  private typealias Page = Journal.Page

  private let chunk = 512 << 10
  private let bytes = Data(noise: (5 << 19) + 9)
  private let service = WatchedAssets()
  private let a: Device
  private let b: Device

  init() async throws {
    a = try await Device(service, Journal.models, at: 1000)
    b = try await Device(service, Journal.models, at: 2000)
  }

  private func pass(days: Int64) { for device in [a, b] { device.time? += days * Journal.day } }

  @Test func rowsArriveFirstAndACutTransferResumes() async throws {
    let photo = try await a.addPage(photo: bytes)
    try await eventually { a.sync.pendingAssetBytes == bytes.count }
    service.cut(at: 3)
    await #expect(throws: SyncError.self) { try await a.sync.syncNow() }
    #expect(a.sync.pendingCount == 0 && a.sync.error != nil)
    #expect(a.sync.pendingAssetBytes == bytes.count - 3 * chunk)

    try await b.sync.syncNow()
    #expect(try await b.all(Page.self).map(\.photo) == [photo])
    #expect(b.sync.pendingAssetBytes == bytes.count - 3 * chunk)
    let error = await #expect(throws: RosterError.self) { try await b.store.data(of: photo) }
    #expect(error?.code == .notFetched && error?.description.contains("\(photo.id)") == true)
    let refusal = await #expect(throws: RosterError.self) {
      try await b.store.backUp(to: b.scratch["backup"])
    }
    #expect(refusal?.code == .notFetched)
    // The row can be edited and copied meanwhile.
    try await b.store.add(Page(id: "copy", scans: [photo]))

    service.cut(at: .max)
    let again = try await a.reopened(service, Journal.models)
    try await syncAll(again, b)
    #expect(try await b.offlineData(of: photo) == bytes)
    #expect(service.moved.current.count == 12, "Each of 6 chunks has gone up once, and down once")
    #expect(again.sync.pendingAssetBytes + b.sync.pendingAssetBytes == 0 && again.sync.error == nil)
  }

  @Test func aTransferThatHangsHoldsUpNoRow() async throws {
    let isHeld = Locked(true)
    service.willMove.exchange { _, _ in try await eventually { !isHeld.current } }
    let photo = try await a.addPage(photo: bytes)
    for device in [a, b] { device.sync.start() }
    try await eventually { try await b.store.total(Page.self) == 1 }
    try await a.store.add(Page(id: "later"))
    try await eventually { try await b.store.total(Page.self) == 2 }
    isHeld.exchange(false)
    try await eventually { try await b.offlineData(of: photo) == bytes }
    try await eventually { a.sync.pendingAssetBytes + b.sync.pendingAssetBytes == 0 }
    for device in [a, b] { await device.sync.stop() }
  }

  @Test func aDeviceCanFetchOnlyWhatItReads() async throws {
    let first = try await a.addPage("first", photo: bytes)
    let second = try await a.addPage("second", photo: Data([1, 2]))
    try await a.sync.syncNow()
    service.moved.exchange([])
    b.sync.fetchesAllAssets = false
    try await b.sync.syncNow()
    #expect(service.moved.current == [] && b.sync.pendingAssetBytes == 0)

    let later = try await b.reopened(service, Journal.models)
    later.sync.fetchesAllAssets = false
    await service.server.setOffline(true)
    let error = await #expect(throws: RosterError.self) { try await later.store.data(of: first) }
    #expect(error?.code == .notFetched && error?.description.contains("offline") == true)
    await service.server.setOffline(false)
    async let both = [later.store.data(of: first), later.store.data(of: first)]
    #expect(try await both == [bytes, bytes] && service.moved.current.count == 6)

    try await later.store.backUp(to: later.scratch["backup"])
    let backup = try await ModelController(.file(later.scratch["backup"]), models: Journal.models)
    #expect(try await backup.data(of: second) == Data([1, 2]))
  }

  @Test func bothPhotosOfAConflictOutliveCompacting() async throws {
    try await a.store.add(Page())
    try await syncAll(a, b)
    let earlier = try await a.addPage(photo: Data([1]))
    let later = try await b.addPage(photo: Data([2]))
    try await syncAll(a, b)
    try await b.store.compact()
    let conflict = try #require(await b.sync.conflicts(of: Page.self).first)
    #expect(
      try await a.all(Page.self).map(\.photo) == [later] && conflict.overruled.photo == earlier)
    #expect(try await b.offlineData(of: earlier) == Data([1]))
    try await b.sync.dismiss(conflict)
    try await b.store.compact()
    #expect(try await b.offlineData(of: earlier) == nil)
  }

  @Test func anAssetLeavesTheServerAfterAMonthAndIsSentAgainIfNeeded() async throws {
    let photo = try await a.addPage(photo: bytes)
    try await syncAll(a, b)
    try await a.delete(Page.self, "page")
    try await syncAll(a, b)
    pass(days: 29)
    try await b.sync.syncNow()
    #expect(await service.server.chunks.count == 6)
    pass(days: 2)
    try await b.sync.syncNow()
    try await b.store.compact()
    #expect(await service.server.chunks.isEmpty)
    #expect(try await b.offlineData(of: photo) == nil)

    try await a.history.undo()
    try await syncAll(a, b)
    #expect(try await b.offlineData(of: photo) == bytes)
  }

  @Test func aDeleteThatIsCalledOffBringsItsPhotosBack() async throws {
    let photo = try await a.store.addAsset(bytes)
    try await a.store.add(Journal.Book())
    try await a.store.add(Page(photo: photo, book: Reference(id: "book")))
    b.sync.fetchesAllAssets = false
    try await syncAll(a, b)
    try await a.store.delete(Journal.Book.self, id: "book")
    try await a.sync.syncNow()
    try await a.store.compact()
    #expect(try await a.offlineData(of: photo) == nil)
    try await b.store.add(Page(id: "new", book: Reference(id: "book")))
    try await syncAll(b, a)
    #expect(try await a.offlineData(of: photo) == bytes)
  }

  @Test func aRestoreBringsPhotosBackOnEveryDevice() async throws {
    let photo = try await a.addPage(photo: bytes)
    try await a.store.backUp(to: a.scratch["backup"])
    try await a.store.delete(Page.self, id: "page")
    try await syncAll(a, b)
    try await a.store.compact()
    #expect(await service.server.chunks.isEmpty)
    try await a.store.restore(from: a.scratch["backup"])
    try await syncAll(a, b)
    #expect(try await b.offlineData(of: photo) == bytes)
  }

  @Test func aLocalPropertysAssetAndAnUnusedOneStayHere() async throws {
    _ = try await a.store.addAsset(bytes)
    try await a.store.add(Page(draft: a.store.addAsset(bytes)))
    try await eventually { a.sync.pendingCount == 1 }
    #expect(a.sync.pendingAssetBytes == 0)
    try await a.sync.syncNow()
    #expect(await service.server.chunks.isEmpty)
  }

  @Test func aDamagedChunkIsNeverUsedAndIsSentAgain() async throws {
    let photo = try await a.addPage(photo: bytes)
    let other = try await a.addPage("other", photo: Data(noise: 4 << 20))
    try await a.sync.syncNow()
    let names = photo.chunks().map(\.name)
    await service.server.changeChunks {
      $0[names[1]] = $0[names[2]]
      $0[names[4]]?[7] ^= 1
    }
    let error = await #expect(throws: SyncError.self) { try await b.sync.syncNow() }
    #expect(error?.description.contains("damaged") == true)
    #expect(try await b.offlineData(of: photo) == nil)
    #expect(try await b.offlineData(of: other) != nil)
    try await syncAll(a, b)
    #expect(try await b.offlineData(of: photo) == bytes && b.sync.setAsideCount == 0)
  }

  @Test(arguments: [true, false]) func whatTheServerLosesIsSentAgain(isWiped: Bool) async throws {
    let photo = try await a.addPage(photo: bytes)
    try await a.sync.syncNow()
    await isWiped ? service.server.wipe() : service.server.changeChunks { $0 = [:] }
    try await b.sync.syncNow()
    pass(days: 1)
    try await syncAll(b, a)
    #expect(try await b.offlineData(of: photo) == bytes)
  }

  @Test func anOlderAppKeepsAnAssetThatItDoesNotKnow() async throws {
    struct Page: Model {
      var id = ""
      var text = ""
    }
    let photo = try await a.addPage(photo: bytes)
    let old = try await Device(service, [Page.self], at: 3000)
    try await syncAll(a, old)
    try await old.store.update(Page.self, id: "page") { $0.text = "Edited" }
    old.time? += 90 * Journal.day
    try await syncAll(old)
    try await old.store.compact()
    #expect(await service.server.chunks.count == 6)
    let updated = try await old.reopened(service, Journal.models)
    #expect(try await updated.all(Journal.Page.self).map(\.photo) == [photo])
    #expect(try await updated.offlineData(of: photo) == bytes)
  }

  @Test func aServiceWithoutAssetsSyncsTheRowsAndSaysSo() async throws {
    let rowsOnly = UnreliableService(
      server: service.server, link: { try await $0() }, losses: .init(0))
    let device = try await Device(rowsOnly, Journal.models)
    try await device.addPage(photo: bytes)
    let error = await #expect(throws: SyncError.self) { try await device.sync.syncNow() }
    #expect(error?.description.contains("AssetServer") == true && device.sync.pendingCount == 0)
  }

  @Test(.needsNginx, arguments: [nil, SyncKey()])
  func throughAProxyAnEditSendsNoBytes(key: SyncKey?) async throws {
    let database = try await TestDatabase(on: TestDatabase.nginx)
    let transport = WatchedTransport()
    let a = try await Device(database.service(over: transport), Journal.models, at: 1, key: key)
    let b = try await Device(database.service(), Journal.models, key: key)
    let photo = try await a.addPage(photo: bytes)
    try await syncAll(a, b)
    #expect(try await b.offlineData(of: photo) == bytes)
    transport.clear()
    try await a.store.update(Page.self, id: "page") { $0.text = "Liked" }
    try await a.sync.syncNow()
    #expect(transport.requests.map(\.body.count).reduce(0, +) < 2000)

    // A chunk can be replaced, deleted, and saved again.
    let server = try #require(a.sync.ledger.chunkServer.current)
    let first = photo.chunks()[0]
    try await server.save([1], as: first)
    guard case .damaged = try await server.fetch(first) else { throw CancellationError() }
    try await a.delete(Page.self, "page")
    try await a.sync.syncNow()
    a.time? += 31 * Journal.day
    try await a.sync.syncNow()
    #expect(try await database.documentCount() == 1, "Only the page's record is left")
    try await a.history.undo()
    let fresh = try await Device(database.service(), Journal.models, key: key)
    try await syncAll(a, fresh)
    #expect(try await fresh.offlineData(of: photo) == bytes)
  }
}
