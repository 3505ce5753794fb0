import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// One device deletes, and the other does not know yet.
@MainActor @Suite(.timeLimit(.minutes(15))) struct DeleteTests {
  typealias Note = Desk.Note
  typealias Folder = Desk.Folder
  typealias Scan = Desk.Scan

  /// The folder also has a subfolder and a second note, and each note has a scan.
  private func tree(_ meeting: Meeting) async throws -> TwoDevices {
    try await TwoDevices(meeting, note: Note(body: "Confidential")) { store in
      try store.add(Folder(id: "other"))
      try store.add(Folder(id: "sub", name: "Sub", parent: Reference(id: "folder")))
      try store.add(Note(id: "second", folder: Reference(id: "sub")))
      try store.add(contentsOf: ["note", "second"].map { Scan(id: $0, note: Reference(id: $0)) })
    }
  }

  private func names(_ two: TwoDevices) async throws -> [[String]] {
    try await [two.ids(Folder.self), two.ids(Note.self), two.ids(Scan.self)]
  }

  private let whole = [["folder", "other", "sub"], ["note", "second"], ["note", "second"]]

  @Test(arguments: Meeting.all) func anEditedRowStaysWithItsChildren(meeting: Meeting) async throws
  {
    let two = try await tree(meeting)
    try await two.b.edit { $0.body = "Restored" }
    two.a.time = 9000
    try await two.a.delete(Note.self, "note")
    try await two.meet()
    #expect(try await names(two) == whole)
    #expect(try await two.note().body == "Restored")
  }

  @Test(arguments: Meeting.all) func aNewNoteBringsItsFolderBackWholeAndItCanBeDeletedAgain(
    meeting: Meeting
  ) async throws {
    let two = try await tree(meeting)
    try await two.a.store.update(Folder.self, id: "folder") {
      ($0.name, $0.isOpen) = ("Renamed", true)
    }
    try await two.a.delete(Folder.self, "folder")
    try await two.b.store.add(Note(id: "new", folder: Reference(id: "sub")))
    try await two.meet()
    #expect(try await names(two) == [whole[0], ["new", "note", "second"], whole[2]])
    #expect(
      try await two.a.all(Folder.self)[0] == Folder(name: "Renamed", isOpen: true, noteCount: 1))
    try await two.b.delete(Folder.self, "folder")
    try await two.meet()
    #expect(try await names(two) == [["other"], [], []] && two.conflictCount == 0)
  }

  @Test(arguments: Meeting.all) func aNoteThatWasMovedOutStaysAndTheRestGo(meeting: Meeting)
    async throws
  {
    let two = try await tree(meeting)
    try await two.a.delete(Folder.self, "folder")
    try await two.b.edit { $0.folder = Reference(id: "other") }
    try await two.meet()
    #expect(try await names(two) == [["other"], ["note"], ["note"]])
  }

  @Test(arguments: Meeting.inMemory) func aRowThatWasDeletedByItselfDoesNotComeBackWithItsFolder(
    meeting: Meeting
  ) async throws {
    let two = try await tree(meeting)
    try await two.a.delete(Note.self, "second")
    try await two.a.delete(Folder.self, "folder")
    try await two.a.history.undo()
    try await two.a.history.redo()
    try await two.b.store.update(Folder.self, id: "folder") { $0.colour = 1 }
    try await two.meet()
    #expect(try await names(two) == [whole[0], ["note"], ["note"]])
  }

  @Test(arguments: Meeting.all) func aReferenceToADeletedRowReadsAsNil(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting) { try $0.add(Tag(id: "x")) }
    try await two.a.delete(Tag.self, "x")
    try await two.b.store.add(
      Note(id: "new", tags: [Reference(id: "x")], cover: Reference(id: "x")))
    try await two.meet()
    #expect(try await two.ids(Tag.self) == [])
    #expect(try await two.a.all(Note.self).flatMap(\.tags) == [])
    #expect(try await two.b.store.total(Note.self, where: #Predicate { $0.cover == nil }) == 2)
  }

  @Test(arguments: Meeting.inMemory) func callingADeleteOffPutsReferencesBackUnlessEditedSince(
    meeting: Meeting
  ) async throws {
    let (x, y) = (Reference<Tag>(id: "x"), Reference<Tag>(id: "y"))
    let two = try await TwoDevices(meeting, note: Note(tags: [x], cover: x)) {
      try $0.add(contentsOf: [Tag(id: "x"), Tag(id: "y")])
    }
    try await two.a.edit { $0.tags.append(y) }
    try await two.a.delete(Tag.self, "x")
    try await two.a.edit { $0.cover = y }
    try await two.b.store.save(Tag(id: "x", colour: 1))
    try await two.meet()
    let note = try await two.note()
    #expect(note.tags == [x, y] && note.cover == y)
  }

  @Test(arguments: Meeting.inMemory, [false, true]) func aNewRowWithAnOldIDBringsNothingBack(
    meeting: Meeting, isSentBetween: Bool
  ) async throws {
    let x = Reference<Tag>(id: "x")
    let two = try await TwoDevices(meeting) { store in
      try store.add(Tag(id: "x"))
      try store.add(Folder(id: "other"))
      try store.add(Note(id: "tagged", tags: [x], cover: x, folder: Reference(id: "other")))
    }
    try await two.a.delete(Tag.self, "x")
    try await two.a.delete(Folder.self, "folder")
    if isSentBetween { try await two.meet() }
    let adder = isSentBetween ? two.b : two.a
    try await adder.store.add(Tag(id: "x", colour: 2))
    try await adder.store.add(Folder(name: "Anew"))
    try await two.meet()
    #expect(
      try await two.a.all(Note.self).map { "\($0.id) \($0.tags) \($0.cover == nil)" } == [
        "tagged [] true"
      ])
    #expect(try await two.a.all(Folder.self)[0].name == "Anew")
    #expect(try await two.ids(Tag.self) == ["x"])
  }

  @Test(arguments: Meeting.inMemory) func whatIsNoEditCallsNoDeleteOff(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting, note: Note(cover: Reference(id: "x"))) {
      try $0.add(Tag(id: "x"))
      try $0.add(Desk.Visit(note: Reference(id: "note")))
    }
    try await two.a.delete(Folder.self, "folder")
    try await two.b.edit { $0.rank = SortRank() }
    try await two.b.delete(Tag.self, "x")
    try await two.b.store.update(Folder.self, id: "folder") { $0.isOpen = true }
    try await two.b.store.update(Desk.Visit.self, id: "visit") { $0.count = 1 }
    try await two.b.store.add(Desk.Visit(id: "new", note: Reference(id: "note")))
    try await two.meet()
    #expect(try await names(two) == [[], [], []])
    #expect(try await two.ids(Desk.Visit.self) == [])
  }

  @Test func theReceiverRunsTheRulesOfModelsThatAreNotSynced() async throws {
    struct Pin: Model, Equatable {
      var id = 0
      var gone: Reference<Note>?
      var cleared: Reference<Note>?
      var denying: Reference<Note>?
      static var deleteRules: [DeleteRule<Pin>] { [.cascade(\.gone), .deny(\.denying)] }
    }
    let two = try await TwoDevices(Meeting.inMemory[0])
    let note = Reference<Note>(id: "note")
    let store = try await ModelController(.file(two.b.url), models: Desk.models + [Pin.self])
    try await store.add(contentsOf: [
      Pin(id: 1, gone: note), Pin(id: 2, cleared: note), Pin(id: 3, denying: note),
    ])
    try await two.a.delete(Folder.self, "folder")
    try await two.meet()
    #expect(try await store.fetch(Pin.self) == [Pin(id: 2), Pin(id: 3, denying: note)])
    #expect(try await names(two) == [[], [], []])
  }

  @Test(arguments: Meeting.inMemory) func anUndoAfterTheDeleteWasSentMergesWithAnEdit(
    meeting: Meeting
  ) async throws {
    let two = try await TwoDevices(meeting, note: Note(body: "one\ntwo", likes: 5))
    try await two.a.delete(Folder.self, "folder")
    try await two.a.sync.syncNow()
    try await two.a.history.undo()
    try await two.a.edit { ($0.body, $0.likes) = ("One\ntwo", 6) }
    try await two.b.edit { ($0.body, $0.likes) = ("one\ntwo\nthree", 6) }
    try await two.meet()
    let note = try await two.note()
    #expect(note.body == "One\ntwo\nthree" && note.likes == 7 && two.conflictCount == 0)
  }

  @Test func aDeviceThatSyncsBetweenTheSendersRequestsCallsNothingOff() async throws {
    let two = try await tree(Meeting.inMemory[0])
    try await two.a.edit { $0.folder = Reference(id: "other") }
    try await two.a.delete(Note.self, "second")
    try await two.a.delete(Folder.self, "sub")
    try await two.a.delete(Folder.self, "folder")
    let oneByOne = Scripted { [server = two.memory, b = two.b] ledger in
      while let record = try await ledger.pending(limit: 1, bytes: 1).first {
        await server.save([record])
        try await ledger.receive(server.copies(of: [record]))
        try await b.sync.syncNow()
        #expect(try await b.store.fetch(Note.self, id: "note") != nil)
      }
    }
    try await Synchronizer(two.a.store, models: Desk.models, through: oneByOne).syncNow()
    try await two.meet()
    #expect(try await names(two) == [["other"], ["note"], ["note"]])
  }

  @Test func noMovedNoteVanishesIfTheDeleteArrivesFirst() async throws {
    let two = try await tree(Meeting.inMemory[0])
    try await two.a.edit { $0.folder = Reference(id: "other") }
    try await two.a.delete(Folder.self, "folder")
    try await two.a.sync.syncNow()
    let backwards = Scripted { [copies = await two.memory.copies, b = two.b] ledger in
      for copy in copies.reversed() {
        try await ledger.receive([copy])
        #expect(try await b.store.fetch(Scan.self, id: "note") != nil)
      }
    }
    try await Synchronizer(two.b.store, models: Desk.models, through: backwards).syncNow()
    try await two.meet()
    #expect(try await names(two) == [["other"], ["note"], ["note"]])
  }

  @Test func theServerBringsAFolderBackWhenNoDeviceHasItsValues() async throws {
    let two = try await tree(Meeting.inMemory[0])
    let lost = try await two.newDevice()
    try await lost.sync.syncNow()
    try await two.a.delete(Folder.self, "folder")
    try await two.meet()
    for device in [two.a, two.b] {
      try await device.store.compact()
      #expect(try !device.holds("Confidential"))
    }
    try await lost.store.add(Note(id: "new"))
    let onlySends = Scripted { [server = two.memory] in
      await server.save(try await $0.pending(limit: 9, bytes: 999))
    }
    try await Synchronizer(lost.store, models: Desk.models, through: onlySends).syncNow()
    try await two.meet()
    #expect(try await names(two) == [whole[0], ["new", "note", "second"], whole[2]])
    #expect(try await two.note().body == "Confidential")
  }

  @Test func afterAMonthTheValuesGoAndOnlyADeviceThatHasThemCanBringThemBack() async throws {
    let two = try await tree(Meeting.inMemory[0])
    try await two.a.delete(Folder.self, "folder")
    try await two.a.sync.syncNow()
    func serverHoldsValues() async -> Bool {
      await two.memory.copies.contains { $0.payload.contains(Data("Confidential".utf8)) }
    }
    #expect(await serverHoldsValues())
    two.a.time = 31 * 86_400_000
    try await two.a.sync.syncNow()
    #expect(await !serverHoldsValues())

    try await two.b.store.add(Note(id: "new"))
    let onlySends = Scripted { [server = two.memory] in
      await server.save(try await $0.pending(limit: 9, bytes: 999))
    }
    try await Synchronizer(two.b.store, models: Desk.models, through: onlySends).syncNow()
    try await two.a.sync.syncNow()
    #expect(try await two.a.sync.setAsideRows().map(\.reason) == [.parentIsGone])
    try await two.meet()
    #expect(try await names(two) == [["folder", "other"], ["new"], []])
  }

  @Test(arguments: Meeting.inMemory) func anEditedNoteKeepsFoldersThatWereNeverSent(
    _ meeting: Meeting
  ) async throws {
    let pair = try await TwoDevices(meeting)
    try await pair.a.store.add(Desk.Folder(id: "a outer"))
    try await pair.a.store.add(Desk.Folder(id: "b inner", parent: Reference(id: "a outer")))
    try await pair.a.edit { $0.folder = Reference(id: "b inner") }
    try await pair.a.delete(Desk.Folder.self, "a outer")
    try await pair.b.edit { $0.body = "Written" }
    try await pair.meet()
    #expect(try await pair.note().body == "Written")
    #expect(try await pair.ids(Desk.Folder.self) == ["a outer", "b inner", "folder"])
  }

  @Test func rowsThatComeAndGoBetweenTwoRoundsAreNeverSent() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    let saves = await two.memory.saveCount
    try await two.a.store.add(Folder(id: "brief"))
    try await two.a.store.add(Note(id: "brief", folder: Reference(id: "brief")))
    try await two.a.delete(Folder.self, "brief")
    try await two.a.delete(Folder.self, "folder")
    try await two.a.history.undo()
    try await two.meet()
    #expect(await two.memory.saveCount == saves)
  }
}
