import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

@MainActor struct BackupTests {
  typealias Note = Desk.Note

  @Test(arguments: Meeting.all) func aRestoreBringsRowsBackOnEveryDevice(_ meeting: Meeting)
    async throws
  {
    let pair = try await TwoDevices(meeting, note: Note(title: "Then")) { store in
      for number in 0..<100 { try store.add(Note(id: "\(number)", body: "kept")) }
    }
    let backup = try Scratch()
    try await pair.a.store.backUp(to: backup["store"])
    try await pair.a.store.delete(Note.self, where: #Predicate { $0.body == "kept" })
    try await pair.b.store.add(Note(id: "newer"))
    try await pair.b.edit { $0.title = "Now" }
    try await pair.meet()
    try await pair.a.store.restore(from: backup["store"])
    try await pair.meet()
    #expect(try await pair.b.all(Note.self).count { $0.body == "kept" } == 100)
    #expect(try await pair.ids(Note.self).contains("newer"))
    #expect(try await pair.note().title == "Then")
    #expect(try await pair.conflicts().map(\.overruled.title) == ["Now"])
  }

  @Test func aDefaultRowThatIsRestoredBeforeItsFirstRoundCountsOnce() async throws {
    let pair = try await TwoDevices(Meeting.inMemory[0], note: Note(likes: 1))
    let (new, backup) = (try await pair.newDevice(), try Scratch())
    try await new.store.add(Desk.Folder())
    try await new.store.add(Note(likes: 1))
    try await new.edit { $0.likes += 4 }
    try await new.store.backUp(to: backup["store"])
    try await new.store.restore(from: backup["store"])
    try await syncAll(new, pair.a)
    #expect(try await pair.note().likes == 5)
  }

  @Test func aNewDevicesEditJoinsARowThatWasRestored() async throws {
    let pair = try await TwoDevices(Meeting.inMemory[0])
    let (new, backup) = (try await pair.newDevice(), try Scratch())
    try await pair.a.store.backUp(to: backup["store"])
    try await pair.a.store.restore(from: backup["store"])
    try await pair.a.edit { $0.title = "Kept\n" }
    try await pair.meet()
    try await new.store.add(Desk.Folder())
    try await new.store.add(Note())
    try await new.edit { $0.title = "New\n" }
    try await syncAll(new, pair.a)
    #expect(Set(try await pair.note().title.split(separator: "\n")) == ["Kept", "New"])
  }

  @Test func filesThatAreCopiedBackCatchUp() async throws {
    let pair = try await TwoDevices(Meeting.inMemory[0]) { try $0.add(Note(id: "deleted")) }
    let backup = try Scratch()
    try await pair.a.store.backUp(to: backup["store"])
    try await pair.a.edit { $0.likes += 1 }
    try await pair.a.delete(Note.self, "deleted")
    try await pair.meet()
    let copy = try await Device(pair.memory, Desk.models, in: backup)
    try await copy.edit { $0.likes += 2 }
    try await syncAll(copy, pair.b)
    for device in [copy, pair.b] { #expect(try await device.all(Note.self).map(\.likes) == [3]) }
  }
}
