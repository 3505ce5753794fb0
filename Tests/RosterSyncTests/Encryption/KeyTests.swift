import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

@MainActor @Suite(.timeLimit(.minutes(15))) struct KeyTests {
  private typealias Page = Journal.Page

  private let key = SyncKey()
  private let memory = InMemoryService()

  private func device(_ service: any SyncService, key: SyncKey?, page: String? = nil) async throws
    -> Device
  {
    let device = try await Device(service, Journal.models, key: key)
    if let page { try await device.store.add(Page(id: page)) }
    return device
  }

  private func expectWrongKey(
    _ device: Device, saying words: String, at location: SourceLocation = #_sourceLocation
  ) async throws {
    let before = try await device.all(Page.self)
    for _ in 0..<2 {
      let error = await #expect(throws: SyncError.self, sourceLocation: location) {
        try await device.sync.syncNow()
      }
      #expect(error?.code == .wrongKey, sourceLocation: location)
      #expect(
        error?.description.contains(words) == true, "\(error as Any)", sourceLocation: location)
    }
    #expect(try await device.all(Page.self) == before, sourceLocation: location)
    #expect(device.sync.setAsideCount == 0, sourceLocation: location)
  }

  @Test(.needsCouchDB) func nothingIsInClearOnTheWireOrInTheServersFiles() async throws {
    let data = URL(filePath: TestDatabase.environment["ROSTER_COUCHDB_DATA"] ?? "")
    // Without a key the same search finds each mark, which shows that it can.
    for key in [nil, key] {
      let database = try await TestDatabase()
      let transport = WatchedTransport()
      let a = try await device(database.service(over: transport), key: key)
      let b = try await device(database.service(), key: key)
      let photo = Data(String(repeating: "MarkedPhoto", count: 90_000).utf8)
      let asset = try await a.store.addAsset(photo)
      try await a.store.add(contentsOf: [
        Page(id: "MarkedID", text: "MarkedValue", photo: asset),
        Page(id: "long", text: String(repeating: "MarkedLong ", count: 2000)),
      ])
      try await syncAll(a, b)
      #expect(try await b.all(Page.self) == a.all(Page.self))
      #expect(try await b.offlineData(of: asset) == photo)

      let files = try FileManager.default.subpathsOfDirectory(atPath: data.path)
        .filter { $0.contains(database.url.lastPathComponent) }
        .map { try Data(contentsOf: data.appending(path: $0)) }
      let wire = transport.requests.map { Data($0.address.utf8) + $0.body }
      let marks = ["MarkedID", "MarkedValue", "MarkedLong", "MarkedPhoto", "Page/"]
      for mark in marks + [asset.id.uuidString.lowercased()] {
        for place in [files, wire] {
          let isFound = place.contains { bytes in
            spellings(of: mark).contains { bytes.range(of: $0) != nil }
          }
          #expect(isFound == (key == nil), "\(mark)")
        }
      }
      #expect(try Data(contentsOf: a.url).range(of: self.key.data) == nil)
    }
  }

  /// A text as it is, and in Base64 from each of three offsets.
  private func spellings(of text: String) -> [Data] {
    let bytes = Data(text.utf8)
    return [bytes]
      + (0..<3).map { bytes.dropFirst($0) }.filter { $0.count >= 6 }
      .map { $0.prefix($0.count / 3 * 3).base64EncodedData() }
  }

  @Test(arguments: TestDatabase.isAtHand ? [false, true] : [false])
  func aWrongOrMissingKeyChangesNothing(isOnCouchDB: Bool) async throws {
    let database = isOnCouchDB ? try await TestDatabase() : nil
    let service: any SyncService = try database?.service() ?? memory
    func writes() async throws -> String {
      guard let database else { return await "\(memory.log.count)" }
      let markers = try await database.send("GET", "_local_docs")["rows"] as? [Any]
      return try await "\(database.saveCount()) \(markers?.count ?? 0)"
    }
    let a = try await device(service, key: key, page: "a")
    try await a.sync.syncNow()
    let before = try await writes()
    var stores = [a]
    for (other, words) in [(SyncKey(), "another key"), (nil, "with a key")] {
      stores.append(try await device(service, key: other, page: "b\(stores.count)"))
      try await expectWrongKey(stores[stores.count - 1], saying: words)
      stores[0] = try await stores[0].reopened(service, Journal.models, key: other)
      try await stores[0].store.save(Page(id: "a", text: words))
      try await expectWrongKey(stores[0], saying: words)
    }
    stores[0].sync.start()
    try await eventually { !stores[0].sync.isRunning }
    #expect(try await writes() == before)

    for index in stores.indices {
      stores[index] = try await stores[index].reopened(service, Journal.models, key: key)
    }
    try await syncAll(stores[0], stores[1], stores[2])
    for store in stores { #expect(try await store.all(Page.self).map(\.id) == ["a", "b1", "b2"]) }
  }

  @Test(arguments: [true, false])
  func aKeyIsRefusedWhereRowsAreInClear(hasKeyRecord: Bool) async throws {
    let a = try await device(memory, key: nil, page: "a")
    try await a.sync.syncNow()
    // db2a876 made no such record.
    let server = hasKeyRecord ? memory : InMemoryService()
    let rows = await memory.copies
    await server.save(rows.map { SyncRecord(name: $0.name, payload: $0.payload, version: nil) })
    let saves = await server.log.count
    try await expectWrongKey(device(server, key: key, page: "b"), saying: "Begin a new one")
    let keyed = try await a.reopened(memory, Journal.models, key: key)
    try await expectWrongKey(keyed, saying: "Begin a new one")
    #expect(await server.log.count == saves)

    let new = InMemoryService(account: "new")
    let moved = try await keyed.reopened(new, Journal.models, key: key)
    try await moved.sync.adoptAccount()
    let fresh = try await device(new, key: key)
    try await syncAll(moved, fresh)
    #expect(try await fresh.all(Page.self).map(\.id) == ["a"])
    #expect(await new.copies.allSatisfy { !$0.name.contains("Page") })
  }

  @Test(.needsCouchDB) func manyRowsGoOnceAndInTheOrderOfTheirAliases() async throws {
    let database = try await TestDatabase()
    let transport = WatchedTransport()
    let a = try await device(database.service(over: transport), key: key)
    try await a.store.add(contentsOf: (0..<2100).map { Page(id: "\($0)") })
    try await a.sync.syncNow()
    let ids = try transport.requests.filter(\.isSave).dropFirst().flatMap {
      try JSONDecoder().decode([String: [CouchDocument]].self, from: $0.body)["docs"]?.map(\.id)
        ?? []
    }
    #expect(ids.count == 2100 && ids == Set(ids).sorted() && a.sync.pendingCount == 0)
  }

  @Test func ofTwoFirstDevicesOnlyOneKeyStands() async throws {
    let a = try await device(memory, key: key, page: "a")
    // The other device has fetched nothing, and is about to save.
    let racing = Scripted { [memory] ledger in
      let records = try await ledger.pending(limit: 10, bytes: 1000)
      try await a.sync.syncNow()
      await memory.save(records)
      try await ledger.receive(memory.copies(of: records))
    }
    try await expectWrongKey(device(racing, key: SyncKey(), page: "b"), saying: "another key")
    #expect(await memory.log.count == 2)
  }

  @Test func aWipedServerIsNotFilledInClear() async throws {
    var a = try await device(memory, key: key, page: "a")
    try await a.sync.syncNow()
    await memory.wipe()
    a = try await a.reopened(memory, Journal.models, key: nil)
    try await expectWrongKey(a, saying: "with a key")
    a = try await a.reopened(memory, Journal.models, key: key)
    try await a.sync.syncNow()
    try await expectWrongKey(device(memory, key: SyncKey()), saying: "another key")
  }

  @Test func rowsThatComeBeforeTheKeyRecordAreReadOnceTheKeyIsRight() async throws {
    let a = try await device(memory, key: key)
    try await a.store.add(contentsOf: (0..<7).map { Page(id: "\($0)") })
    try await a.sync.syncNow()
    let reversed = InMemoryService()
    await reversed.save(
      memory.log.reversed().map { SyncRecord(name: $0.name, payload: $0.payload, version: nil) })
    let service = UnreliableService(server: reversed, link: { try await $0() }, losses: .init(0))
    var b = try await device(service, key: SyncKey())
    try await expectWrongKey(b, saying: "another key")
    b = try await b.reopened(service, Journal.models, key: key)
    try await b.sync.syncNow()
    #expect(try await b.store.total(Page.self) == 7 && b.sync.setAsideCount == 0)
  }

  @Test func aPayloadThatIsAlteredMovedOrInClearIsNeverMerged() async throws {
    let a = try await device(memory, key: key)
    let pages = ["altered", "moved", "sound"].map { Page(id: $0, text: $0) }
    try await a.store.add(contentsOf: pages)
    try await a.sync.syncNow()
    let elsewhere = InMemoryService()
    let forger = try await device(elsewhere, key: nil, page: "sound")
    try await forger.sync.syncNow()

    var copies = await memory.copies
    copies[0].payload[20] ^= 1
    copies[1].payload = copies[2].payload
    copies[2] = await elsewhere.copies[0]
    copies[2].version = nil
    await memory.save(copies)
    let b = try await device(memory, key: key)
    try await b.sync.syncNow()
    #expect(try await b.all(Page.self) == [pages[2]] && b.sync.setAsideCount == 3)

    // The device that has the rows sends them again.
    try await syncAll(a, b)
    for device in [a, b] {
      #expect(try await device.all(Page.self) == pages && device.sync.setAsideCount == 1)
    }
  }
}
