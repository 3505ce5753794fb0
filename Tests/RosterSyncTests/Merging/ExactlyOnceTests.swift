import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Replies are lost, stores are copied, and servers lose data.
@MainActor @Suite(.timeLimit(.minutes(15))) struct ExactlyOnceTests {
  typealias Note = Desk.Note

  /// Sends what is pending, and never hears the reply. If `arrives` is false, neither does the server.
  private func sendUnanswered(from device: Device, to server: InMemoryService, arrives: Bool = true)
    async throws
  {
    let service = Scripted { ledger in
      let records = try await ledger.pending(limit: 9, bytes: 9999)
      if arrives { await server.save(records) }
    }
    try await Synchronizer(device.store, models: Desk.models, through: service).syncNow()
  }

  private func fetchWithoutSending(on device: Device, from server: InMemoryService) async throws {
    let service = Scripted { try await $0.receive(server.copies) }
    try await Synchronizer(device.store, models: Desk.models, through: service).syncNow()
  }

  @Test(arguments: [true, false]) func anIncrementCountsOnceWhateverBecameOfItsSave(arrives: Bool)
    async throws
  {
    let two = try await TwoDevices(Meeting.inMemory[1])
    try await two.a.edit { $0.likes += 1 }
    try await sendUnanswered(from: two.a, to: two.memory, arrives: arrives)
    try await two.a.edit { $0.likes += 10 }
    try await sendUnanswered(from: two.a, to: two.memory, arrives: false)
    try await two.b.edit { $0.likes += 1 }
    try await two.meet()
    #expect(try await two.note().likes == 12)
  }

  @Test func anUndoOfASaveWithNoReplyReachesTheOthers() async throws {
    let two = try await TwoDevices(Meeting.inMemory[1])
    try await two.a.edit { $0.title = "Oops" }
    try await sendUnanswered(from: two.a, to: two.memory)
    try await two.a.history.undo()
    try await two.meet()
    #expect(try await two.note().title == "")
  }

  @Test(arguments: [true, false]) func aCopiedStoreIsAnotherDevice(isPutBack: Bool) async throws {
    let two = try await TwoDevices(Meeting.inMemory[0], note: Note(body: "one\n"))
    let scratch = try Scratch()
    try await two.a.store.backUp(to: scratch["store"])
    try await two.a.edit { ($0.likes, $0.body) = (1, "one\ntwo\n") }
    try await two.meet()
    if isPutBack { try restore(two.a.url, from: scratch["store"]) }
    let copy = isPutBack ? two.a : try await Device(two.memory, Desk.models, in: scratch)
    // With the server's history gone, only the ids tell the copy's save from the original's.
    await two.memory.wipe()
    try await copy.store.update(Note.self, id: "note") { $0.body += "three\n" }
    try await syncAll(copy, two.b)
    try await two.meet()
    let note = try await two.note()
    #expect(
      note.body.split(separator: "\n").sorted() == ["one", "three", "two"] && note.likes == 1)
  }

  @Test(arguments: Meeting.inMemory) func aRestoredServerTakesNothingAway(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting, note: Note(body: "one\n"))
    let saves = await two.memory.saveCount
    try await two.a.edit { ($0.likes, $0.body, $0.title) = (3, "one\ntwo\n", "A") }
    try await two.a.sync.syncNow()
    await two.memory.restore(toSave: saves)
    try await two.b.edit { ($0.likes, $0.body) = (2, "one\nthree\n") }
    try await two.meet()
    let note = try await two.note()
    #expect(
      note.body == "one\ntwo\nthree\n" && note.likes == (meeting.isAFirst ? 5 : 3)
        && note.title == "A")
  }

  @Test func aDefaultRowCountsOnceAfterAForkHasCalledItsDeleteOff() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    let welcome = Note(id: "welcome", likes: 1)
    try await two.a.store.add(welcome)
    try await two.meet()
    let saves = await two.memory.saveCount
    try await two.a.store.update(Note.self, id: "welcome") { $0.likes += 4 }
    try await two.a.sync.syncNow()
    await two.memory.restore(toSave: saves)
    try await two.b.delete(Note.self, "welcome")
    try await two.b.sync.syncNow()
    try await two.b.store.compact()
    try await two.meet()
    let new = try await two.newDevice { store in
      try await store.add(Desk.Folder())
      try await store.add(welcome)
    }
    try await new.sync.syncNow()
    #expect(try await new.store.fetch(Note.self, id: "welcome")?.likes == 5)
  }

  /// The deleted row's record has a later stamp than the edit, and no value to compare that with.
  @Test func anEditThatCallsADeleteOffAfterAForkIsNewsToEveryDevice() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0]) { try $0.add(Desk.Scan(text: "one\n")) }
    let third = try await two.newDevice()
    try await third.sync.syncNow()
    two.a.time = 5000
    try await two.a.store.update(Desk.Scan.self, id: "scan") { $0.text = "gone\n" }
    try await two.a.delete(Desk.Scan.self, "scan")
    try await two.a.sync.syncNow()

    try await third.store.update(Desk.Scan.self, id: "scan") { $0.text += "third\n" }
    try await fetchWithoutSending(on: third, from: two.memory)
    await two.memory.wipe()
    try await two.b.store.update(Desk.Scan.self, id: "scan") { $0.text = "b\n" + $0.text }
    try await syncAll(two.b, two.a)
    try await syncAll(third, two.a, two.b)
    #expect(try await two.b.all(Desk.Scan.self).map(\.text) == ["b\none\nthird\n"])
  }

  @Test func aRestoredValueIsAnEditThoughADeleteHasALaterStamp() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0]) { try $0.add(Desk.Scan(text: "one\n")) }
    let (third, backup) = (try await two.newDevice(), try Scratch())
    try await third.sync.syncNow()
    try await third.store.update(Desk.Scan.self, id: "scan") { $0.text = "gone\n" }
    try await third.delete(Desk.Scan.self, "scan")
    try await third.sync.syncNow()

    try await two.a.store.update(Desk.Scan.self, id: "scan") { $0.text = "restored\n" }
    try await two.a.store.backUp(to: backup["store"])
    try await two.a.store.restore(from: backup["store"])
    try await fetchWithoutSending(on: two.a, from: two.memory)
    try await two.b.store.update(Desk.Scan.self, id: "scan") { $0.text += "b\n" }
    try await syncAll(two.b, two.a)
    let overruled = try await two.conflicts(of: Desk.Scan.self).map(\.overruled.text)
    let shown = try await two.a.all(Desk.Scan.self).map(\.text)
    #expect((shown + overruled).sorted() == ["one\nb\n", "restored\n"])
  }

  @Test func aDamagedCopyIsNeverMergedAndIsSentAgain() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0], note: Note(title: "Good"))
    var copy = try #require(await two.memory.copies.first { $0.name == "Note/note" })
    copy.payload.replace(Data("Good".utf8), with: Data("Evil".utf8))
    await two.memory.save([copy])
    let fresh = try await two.newDevice()
    try await fresh.sync.syncNow()
    #expect(try await fresh.sync.setAsideRows().map(\.reason) == [.refused])
    try await syncAll(two.a, fresh)
    #expect(
      try await fresh.all(Note.self).map(\.title) == ["Good"] && fresh.sync.setAsideCount == 0)
  }
}
