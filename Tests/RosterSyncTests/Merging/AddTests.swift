import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Nothing refers to it, so the server forgets its values as soon as it is deleted.
private struct Tally: Model {
  var id = "tally"
  var text = ""
  var count = 0
  var isPinned = false

  static var mergeRules: [MergeRule<Tally>] { [.counter(\.count)] }
}

/// Two devices add rows with one id.
@MainActor @Suite(.timeLimit(.minutes(15))) struct AddTests {
  typealias Note = Desk.Note
  typealias Folder = Desk.Folder

  /// A has synced, and the new device has not. They then sync in the meeting's order.
  private func meet(_ two: TwoDevices, _ new: Device, _ meeting: Meeting) async throws {
    if meeting.isAFirst { try await syncAll(two.a, new) } else { try await syncAll(new, two.a) }
    try await two.meet()
    try await new.sync.syncNow()
    #expect(try await new.all(Folder.self) == two.a.all(Folder.self))
    #expect(try await new.all(Note.self) == two.a.all(Note.self))
  }

  @Test(arguments: Meeting.all, [false, true]) func aNewDevicesDefaultRowWipesNoEdit(
    meeting: Meeting, isSent: Bool
  ) async throws {
    let two = try await TwoDevices(meeting)
    let food = Folder(id: "food", name: "Food", colour: 3)
    try await two.a.store.add(food)
    try await two.a.store.add(Note(id: "tip", body: "Welcome\n", likes: 2))
    try await two.a.store.save(Folder(id: "food", name: "Groceries", colour: 0))
    try await two.a.edit("tip") { ($0.body, $0.likes) = ("Welcome!\n", 3) }
    if isSent { try await two.a.sync.syncNow() }
    let new = try await two.newDevice()
    try await new.store.add(contentsOf: [food, Folder()])
    try await new.store.add(Note(id: "tip", body: "Welcome\n", likes: 2))
    try await new.edit("tip") { ($0.body, $0.likes) = ("Welcome\nMine", 3) }
    try await meet(two, new, meeting)
    #expect(try await new.all(Folder.self)[1] == Folder(id: "food", name: "Groceries", colour: 0))
    #expect(try await new.all(Note.self).map { "\($0.body) \($0.likes)" }[1] == "Welcome!\nMine 4")
    #expect(two.conflictCount + new.sync.conflictCount == 0)
  }

  /// The record of a deleted row does not tell what the row was added with.
  @Test(arguments: [false, true]) func aDefaultRowMergesAfterItsDeleteIsCalledOff(isUndone: Bool)
    async throws
  {
    let tally = Tally(text: "Welcome\n", count: 2)
    let (server, models) = (InMemoryService(), [Tally.self])
    let (a, b) = try await (Device(server, models, at: 1000), Device(server, models, at: 2000))
    try await a.store.add(tally)
    try await a.store.save(Tally(text: "Hello\n", count: 12))
    try await syncAll(a, b)
    try await a.delete(Tally.self, tally.id)
    try await a.sync.syncNow()
    if isUndone {
      try await a.history.undo()
    } else {
      try await b.store.update(Tally.self, id: tally.id) { $0.isPinned = true }
    }
    try await syncAll(b, a)

    let new = try await Device(server, models, at: 3000)
    try await new.store.add(tally)
    try await new.store.save(Tally(text: "Welcome\nMine\n", count: 102))
    try await syncAll(new, a, b)
    for device in [a, b, new] {
      let merged = try #require(await device.all(Tally.self).first)
      #expect(merged.count == 112)
      // Where no device knows the first text any more, both texts are kept whole.
      #expect(merged.text == (isUndone ? "Hello\nWelcome\nMine\n" : "Hello\nMine\n"))
    }
  }

  @Test func anEditThatWentWithASecondDeleteIsStillAnEditOnceThatIsUndone() async throws {
    let tally = Tally(count: 2)
    let (server, models) = (InMemoryService(), [Tally.self])
    let (a, b) = try await (Device(server, models, at: 1000), Device(server, models, at: 2000))
    try await a.store.add(tally)
    try await syncAll(a, b)
    try await b.store.save(Tally(count: 12))
    for device in [a, b] { try await device.delete(Tally.self, tally.id) }
    try await syncAll(a, b)
    try await b.history.undo()
    try await syncAll(b, a)

    let new = try await Device(server, models, at: 3000)
    try await new.store.add(tally)
    try await syncAll(new, a)
    #expect(try await a.all(Tally.self).map(\.count) == [12])
  }

  @Test(arguments: Meeting.all) func anEditFromBeforeSyncBeatsAnUntouchedDefault(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting)
    let old = try await two.newDevice { try await $0.add(Folder(id: "list", name: "Groceries")) }
    two.a.time = 99_000
    try await two.a.store.add(Folder(id: "list", colour: 4))
    try await meet(two, old, meeting)
    #expect(try await old.all(Folder.self)[1] == Folder(id: "list", name: "Groceries", colour: 4))
    #expect(two.conflictCount + old.sync.conflictCount == 0)
  }

  @Test(arguments: Meeting.inMemory) func ofDifferentValuesAnEditedOneBeatsOneThatWasOnlyAdded(
    meeting: Meeting
  ) async throws {
    let two = try await TwoDevices(meeting)
    try await two.a.store.add(Note(id: "x", title: "A", body: "a\n", amount: 1))
    try await two.a.edit("x") { ($0.title, $0.amount) = ("Edited", 0) }
    try await two.b.store.add(Note(id: "x", title: "B", body: "b\n", amount: 2))
    try await two.meet()
    let note = try await two.a.all(Note.self)[1]
    #expect(note.title == "Edited" && note.amount == 0 && note.body == "a\nb\n")
    #expect(
      try await two.conflicts().map { [$0.overruled.title] + $0.properties } == [
        ["B", "title", "amount"]
      ])
  }

  @Test(arguments: Meeting.all) func anImportOnBothKeepsWhatOneMadeOfIt(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting)
    for device in [two.a, two.b] {
      try await device.store.add(
        contentsOf: (1...3).map { Note(id: "line \($0)", title: "Shop", amount: $0) })
    }
    try await two.a.edit("line 2") { $0.place.city = "Food" }
    try await two.meet()
    #expect(
      try await two.a.all(Note.self).map(\.place.city) == ["", "Food", "", ""]
        && two.conflictCount == 0)
  }

  @Test(arguments: Meeting.all) func aDeletedDefaultRowStaysDeletedUnlessItIsUsed(meeting: Meeting)
    async throws
  {
    let defaults = ["edited", "filled", "idle"].map { Folder(id: $0, name: $0) }
    let welcome = Note(id: "welcome", folder: Reference(id: "idle"))
    let two = try await TwoDevices(meeting) {
      try $0.add(contentsOf: defaults)
      try $0.add(welcome)
    }
    for folder in defaults { try await two.a.delete(Folder.self, folder.id) }
    try await two.a.sync.syncNow()
    let new = try await two.newDevice()
    #expect(new.sync.lastSynced == nil)
    try await new.store.add(contentsOf: defaults)
    try await new.store.add(welcome)
    try await new.store.update(Folder.self, id: "edited") { $0.colour = 1 }
    try await new.store.add(Note(id: "mine", folder: Reference(id: "filled")))
    try await meet(two, new, meeting)
    #expect(try await two.ids(Folder.self) == ["edited", "filled", "folder"])
    #expect(try await two.ids(Note.self) == ["mine", "note"])
    #expect(try await new.sync.conflicts(of: Folder.self).map(\.overruled) == [defaults[2]])

    try await new.store.add(defaults[2])
    try await meet(two, new, meeting)
    #expect(try await two.ids(Folder.self).count == 4)
    #expect(try await two.ids(Note.self) == ["mine", "note"])
  }

  @Test(arguments: Meeting.inMemory) func anAddByADeviceThatHasSyncedOutlivesADeleteThatItNeverSaw(
    meeting: Meeting
  ) async throws {
    let two = try await TwoDevices(meeting)
    try await two.a.store.add(Folder(id: "work", colour: 1))
    try await two.a.store.add(Note(id: "old", folder: Reference(id: "work")))
    try await two.a.sync.syncNow()
    try await two.a.delete(Folder.self, "work")
    try await two.a.sync.syncNow()
    try await two.b.store.add(Folder(id: "work", name: "Mine"))
    try await two.meet()
    #expect(try await two.a.all(Folder.self)[1] == Folder(id: "work", name: "Mine"))
    #expect(try await two.ids(Note.self) == ["note"])
  }
}
