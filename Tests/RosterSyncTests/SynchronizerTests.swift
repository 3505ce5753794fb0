import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Waits for what must come about unasked. The suite's time limit turns a hang into a failure.
@MainActor func until(_ condition: () async throws -> Bool) async throws {
  while try await !condition() { try await Task.sleep(for: .milliseconds(5)) }
}

@MainActor @Suite(.timeLimit(.minutes(15))) struct SynchronizerTests {
  let server = InMemoryService()

  @Test func onceStartedItFollowsBothSidesAndOutlastsAFailure() async throws {
    let (phone, laptop) = (try await Device(server), try await Device(server))
    await server.setOffline(true)
    for device in [phone, laptop] { device.sync.start() }
    try await phone.store.add(Tag(id: "a"))
    try await until { phone.sync.pendingCount == 1 && phone.sync.error != nil }
    await server.setOffline(false)
    try await until { try await laptop.store.total(Tag.self) == 1 }
    try shell(laptop.url, "UPDATE Tag SET colour = 3")
    try await until { try await phone.all(Tag.self) == [Tag(id: "a", colour: 3)] }
    for device in [phone, laptop] { await device.sync.stop() }
    #expect(phone.sync.error == nil && !phone.sync.isRunning)
    try await phone.store.add(Tag(id: "b"))
    try await until { phone.sync.pendingCount == 1 }
  }

  @Test func anotherAccountStopsItUntilTheAppDecides() async throws {
    let first = try await Device(server) { try await $0.add(Tag(id: "a")) }
    try await first.sync.syncNow()
    let other = InMemoryService(account: "other")
    let device = try await first.reopened(other)
    device.sync.start()
    try await until { !device.sync.isRunning }
    #expect((device.sync.error as? SyncError)?.code == .accountChanged)
    #expect(await other.saveCount == 0)
    try await device.sync.adoptAccount()
    try await device.sync.syncNow()
    #expect(await other.copies.map(\.name) == ["Tag/a"])
  }

  @Test func oneRoundRunsAtATime() async throws {
    let (running, most) = (Locked(0), Locked(0))
    let service = Scripted { _ in
      let count = running.withLock {
        $0 += 1
        return $0
      }
      most.withLock { $0 = max($0, count) }
      try await Task.sleep(for: .milliseconds(30))
      running.withLock { $0 -= 1 }
    }
    let device = try await Device(service)
    let second = try await Device(service, in: device.scratch)
    let rounds = [device, second, device].map { device in Task { try await device.sync.syncNow() } }
    for round in rounds { try await round.value }
    #expect(most.current == 1)
  }

  @Test func itTellsAFirstFetchThatHasNotEndedFromAnEmptyStore() async throws {
    let (gate, opening) = AsyncStream<Void>.makeStream()
    let slow = Scripted { _ in for await _ in gate {} }
    let device = try await Device(slow, at: 5000)
    let round = Task { try await device.sync.syncNow() }
    try await until { device.sync.isSyncing }
    #expect(device.sync.lastSynced == nil)
    opening.finish()
    try await round.value
    #expect(!device.sync.isSyncing)
    #expect(try await device.reopened(server).sync.lastSynced == Date(timeIntervalSince1970: 5))
  }

  @Test func aChildIsRefusedWithoutItsRequiredParent() async throws {
    let store = try await ModelController(.temporary, models: Desk.models)
    let error = await #expect(throws: RosterError.self) {
      _ = try await Synchronizer(store, models: [Desk.Note.self], through: server)
    }
    #expect(error?.code == .invalidModel && error?.description.contains("Note.folder") == true)
    _ = try await Synchronizer(store, models: [Desk.Folder.self], through: server)
    _ = try await Synchronizer(store, models: [Desk.Note.self], through: server)
  }

  @Test func aModelThatItDoesNotNameIsRecordedButNeitherSentNorMerged() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    try await two.b.edit { $0.likes += 1 }
    try await two.b.sync.syncNow()
    let narrow = try await Synchronizer(two.a.store, models: [Tag.self], through: two.memory)
    try await two.a.edit { $0.likes += 1 }
    try await two.a.store.add(Desk.Folder(id: "new"))
    try await two.a.store.add(Tag(id: "x"))
    let saves = await two.memory.log.count
    try await narrow.syncNow()
    #expect(await two.memory.log[saves...].map(\.name) == ["Tag/x"] && narrow.pendingCount == 0)
    #expect(try await two.note().likes == 1)
    try await two.meet()
    #expect(try await two.note().likes == 2)
    #expect(try await two.ids(Desk.Folder.self) == ["folder", "new"])
  }

  @Test func aMalformedRecordIsReportedAndHoldsUpNoOther() async throws {
    let source = try await Device(server) { try await $0.add(Tag(id: "good", colour: 1)) }
    try await source.sync.syncNow()
    let good = try #require(await server.copies.first).payload
    let record = try #require(Payload(Array(good), named: "Tag/good").record)
    // All of these have the checksum of another name. The first is from a later Roster.
    let payloads =
      [Data([3]) + good.dropFirst(), good, good + [0]] + good.indices.map { good.prefix($0) }
    await server.save(
      payloads.enumerated().map { SyncRecord(name: "Tag/\($0)", payload: $1, version: nil) })
    await server.save(
      ["", "Photo/no uuid", "Photo/\(UUID().uuidString.lowercased())"].map {
        SyncRecord(name: $0, payload: Data(Payload(of: record, named: $0).bytes), version: nil)
      })
    let device = try await Device(server) { try await $0.add(Tag(id: "0", colour: 5)) }
    try await device.sync.syncNow()
    let rows = try await device.sync.setAsideRows()
    #expect(rows.count { $0.reason == .refused } == payloads.count)
    #expect(rows.count { $0.model == "Photo" && $0.reason == .unreadable } == 2)
    #expect(
      try await device.all(Tag.self) == [Tag(id: "0", colour: 5), Tag(id: "good", colour: 1)])
    #expect(device.sync.pendingCount == 1)
  }

  @Test func aRowThatTheAppsOwnConstraintRefusesHoldsUpNoOther() async throws {
    let source = try await Device(server) {
      try await $0.add(contentsOf: [
        Tag(id: "a", colour: 1), Tag(id: "b", colour: 1), Tag(id: "c", colour: 2),
      ])
    }
    let device = try await Device(server)
    try shell(device.url, "CREATE UNIQUE INDEX own ON Tag (colour)")
    try await syncAll(source, device)
    #expect(
      try await device.all(Tag.self).map(\.id) == ["a", "c"] && device.sync.setAsideCount == 1)
    try shell(device.url, "DROP INDEX own")
    #expect(try await device.reopened(server).store.total(Tag.self) == 3)
  }

  @Test func aRowPastTheLimitIsReportedUntilItIsEdited() async throws {
    let large = Photo(image: Data(count: SyncRecord.sizeLimit))
    let device = try await Device(server) { try await $0.add(contentsOf: [large, Photo()]) }
    try await device.sync.syncNow()
    #expect(try await device.sync.setAsideRows().map(\.id) == [large.id.uuidString])
    #expect(await server.saveCount == 1 && device.sync.pendingCount == 1)
    try await device.store.update(Photo.self, id: large.id) { $0.image = nil }
    try await device.sync.syncNow()
    #expect(await server.saveCount == 2 && device.sync.setAsideCount == 0)
  }
}
