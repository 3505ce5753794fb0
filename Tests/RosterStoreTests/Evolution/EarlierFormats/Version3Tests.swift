import Foundation
import TestSupport
import Testing

@testable import RosterSync

/// Version3.sqlite is a device that has synced with Version3Server.json. Since then it has edited the page
/// "merged", as the server has too, deleted "deleted", and added "unsent". It has a conflict in "clashed",
/// and has not fetched the photo of "theirs". The sealed server has the same history, under a key.
@MainActor struct Version3Tests {
  private typealias Page = Version3.Page

  private let fixtures = projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures")
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func device() throws -> ModelController {
    try FileManager.default.copyItem(
      at: fixtures.appending(path: "Version3.sqlite"), to: scratch["store"])
    return try Version3.open(scratch["store"])
  }

  private func server(_ name: String) async throws -> InMemoryService {
    let stored = try JSONDecoder().decode(
      Version3Server.self, from: Data(contentsOf: fixtures.appending(path: "\(name).json")))
    let server = InMemoryService()
    await server.save(
      stored.records.map { SyncRecord(name: $0.name, payload: $0.payload, version: nil) })
    for (name, chunk) in stored.chunks { try await server.saveChunk(chunk, named: name) }
    return server
  }

  /// Each page's values, and the sizes of its assets.
  private func pages(in store: ModelController) async throws -> [String] {
    try await store.fetch(Page.self, sort: [.ascending(\.id)]).map { page in
      let sizes = ([page.photo] + page.scans.map(\.image)).compactMap { $0?.size }
      return
        "\(page.id)|\(page.title)|\(page.body)|\(page.likes) \(page.cents) \(page.labels.map(\.id)) \(sizes)"
    }
  }

  private func photo(of id: String, in store: ModelController) async throws -> Data {
    let page = try #require(await store.fetch(Page.self, id: id))
    return try await store.data(of: #require(page.photo ?? page.scans.first?.image))
  }

  @Test func theStoreGivesBackEveryValue() async throws {
    let store = try device()
    #expect(try await store.fetch(Version1.Values.self) == Version1.values)
    #expect(try await store.fetch(Version1.Shelf.self) == Version1.shelves)
    #expect(try await store.fetch(Version1.Tag.self) == Version1.tags)
    #expect(try await store.fetch(Version1.Book.self) == Version1.books)
    var chores = Version2.chores
    chores[0].rank = try JSONDecoder().decode(
      SortRank.self, from: Data(#""GPXDUvnVTAAfBMm3""#.utf8))
    #expect(try await store.fetch(Version2.Chore.self) == chores)
    #expect(try await store.fetch(Version2.Project.self).map(\.cost) == [12])
    #expect(try await store.fetch(Version3.Label.self).map(\.uses) == [1])
    #expect(try await store.fetch(Page.self, where: .matching("dont")).map(\.id) == ["merged"])
    #expect(
      try await pages(in: store) == [
        "clashed|Ours||0 0 [] []", "merged|Don’t|Mine\nOne\n|1 1200 [\"red\"] [12]",
        "theirs|||0 0 [] [22]", "unsent|||0 0 [] [524289]",
      ])
    try await store.compact()
    #expect(try await photo(of: "merged", in: store) == Version3.sentPhoto)
    #expect(try await photo(of: "unsent", in: store) == Version3.unsentScan)
    let error = await #expect(throws: RosterError.self) { try await photo(of: "theirs", in: store) }
    #expect(error?.code == .notFetched)
  }

  @Test func itsConflictIsKeptAndItsPendingChangesMerge() async throws {
    let (store, server) = (try device(), try await server("Version3Server"))
    let sync = try await Synchronizer(store, models: Version3.synced, through: server)
    #expect(sync.pendingCount == 3 && sync.pendingAssetBytes == 524_289 + 22)
    let fresh = try Version3.open(scratch["fresh"])
    try await sync.syncNow()
    try await Synchronizer(fresh, models: Version3.synced, through: server).syncNow()
    for each in [store, fresh] {
      #expect(
        try await pages(in: each) == [
          "clashed|Ours||0 0 [] []", "merged|Don’t|Mine\nOne\nTheirs\n|2 1200 [\"red\"] [12]",
          "theirs|||0 0 [] [22]", "unsent|||0 0 [] [524289]",
        ])
      #expect(try await photo(of: "unsent", in: each) == Version3.unsentScan)
      #expect(try await photo(of: "theirs", in: each) == Version3.unfetchedPhoto)
    }
    #expect(try await sync.conflicts(of: Page.self).map(\.overruled.title) == ["Overruled"])
  }

  @Test(arguments: [false, true]) func aNewDeviceReadsTheServer(isSealed: Bool) async throws {
    let server = try await server(isSealed ? "Version3SealedServer" : "Version3Server")
    let saves = await server.log.count
    let store = try Version3.open(scratch["fresh"])
    let sync = try await Synchronizer(
      store, models: Version3.synced, through: server, key: isSealed ? Version3.key : nil)
    try await sync.syncNow()
    #expect(
      try await pages(in: store) == [
        "clashed|Ours||0 0 [] []", "deleted|||0 0 [] []",
        "merged|Don’t|One\nTheirs\n|1 1200 [\"red\"] [12]", "theirs|||0 0 [] [22]",
      ])
    #expect(try await store.total(Version2.Chore.self) == 3)
    #expect(try await photo(of: "merged", in: store) == Version3.sentPhoto)
    #expect(await server.log.count == saves && sync.setAsideCount == 0)
  }
}
