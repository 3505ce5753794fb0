import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

@testable import RosterSync

/// Two devices edit one row.
@MainActor @Suite(.timeLimit(.minutes(15))) struct EditTests {
  typealias Note = Desk.Note

  @Test(arguments: Meeting.all) func textsMerge(meeting: Meeting) async throws {
    let pages = (1...3).map { "Page \($0), " + String(repeating: "and on ", count: 400) }.joined(
      separator: "\n")
    let cases = [
      [
        "dear Ann,\nhello", "dear Ann,\nhello\n\(pages)", "Dear Ann,\nhello",
        "Dear Ann,\nhello\n\(pages)",
      ],
      ["milk", "milk\neggs", "milk\nbread", "milk\neggs\nbread"],
      ["日記\n今日は晴れです", "日記\n今日は雨です", "日記\n明日は晴れです", "日記\n明日は雨です"],
      ["a\ndo call\nz", "a\nz", "a\ndo NOT call\nz", "a\ndo NOT call\nz"],
    ]
    let two = try await TwoDevices(meeting) { store in
      try store.add(contentsOf: cases.indices.map { Note(id: "\($0)", body: cases[$0][0]) })
    }
    for (index, texts) in cases.enumerated() {
      try await two.a.edit("\(index)") { $0.body = texts[1] }
      try await two.b.edit("\(index)") { $0.body = texts[2] }
    }
    try await two.meet()
    #expect(try await two.a.all(Note.self).prefix(4).map(\.body) == cases.map { $0[3] })
    #expect(try await two.conflicts().map(\.overruled.id) == ["3"])
  }

  @Test(arguments: Meeting.all) func theLaterPlainValueStandsAndTheOtherIsKept(meeting: Meeting)
    async throws
  {
    let two = try await TwoDevices(meeting)
    try await two.a.edit { ($0.title, $0.body) = ("Plan A", "Mine") }
    try await two.b.edit { $0.title = "Plan B" }
    try await two.meet()
    #expect(try await two.note().title == "Plan B" && two.conflictCount == 1)
    let conflict = try #require(await two.conflicts().first)
    #expect(conflict.overruled.title == "Plan A" && conflict.overruled.body == "Mine")
    #expect(conflict.properties == ["title"])
    try await (meeting.isAFirst ? two.b : two.a).sync.dismiss(conflict)
    #expect(try await two.conflicts().isEmpty && two.conflictCount == 0)
  }

  @Test(arguments: Meeting.all) func collectionsStructsAndRulesMerge(meeting: Meeting) async throws
  {
    let two = try await TwoDevices(meeting, note: Note(tags: [Reference(id: "z")])) {
      try $0.add(contentsOf: ["x", "y", "z"].map { Tag(id: $0) })
    }
    try await two.b.edit {
      $0.tags.append(Reference(id: "y"))
      ($0.place.zip, $0.likes, $0.amount, $0.currency) = ("0150", 1, -15000, "JPY")
    }
    try await two.b.delete(Tag.self, "z")
    two.a.time = 4000
    try await two.a.edit {
      $0.tags.append(Reference(id: "x"))
      ($0.place.city, $0.likes, $0.amount) = ("Oslo", 1, -110)
    }
    try await two.meet()
    let note = try await two.note()
    #expect(
      note.tags.map(\.id) == ["y", "x"] && note.place == Desk.Place(city: "Oslo", zip: "0150"))
    #expect(note.likes == 2 && note.amount == -110 && note.currency == "EUR")
    #expect(try await two.conflicts().map(\.properties) == [["amount", "currency"]])
  }

  @Test(arguments: Meeting.all) func whatWasUndoneIsNoChange(meeting: Meeting) async throws {
    let two = try await TwoDevices(meeting, note: Note(tags: [Reference(id: "z")])) {
      try $0.add(contentsOf: ["y", "z"].map { Tag(id: $0) })
    }
    two.a.time = 9000
    try await two.a.edit { $0.body = "Mine" }
    try await two.a.history.undo()
    try await two.a.delete(Tag.self, "z")
    try await two.a.history.undo()
    try await two.b.edit { ($0.body, $0.tags) = ("Theirs", [Reference(id: "y")]) }
    try await two.meet()
    let note = try await two.note()
    #expect(note.body == "Theirs" && note.tags.map(\.id) == ["y"] && two.conflictCount == 0)
  }

  @Test(arguments: Meeting.all) func aDraftShowsOrMergesWhatArrives(meeting: Meeting) async throws {
    let two = try await TwoDevices(meeting, note: Note(body: "Hello\n"))
    let (untouched, typed) = try await (
      RowDraft(editing: two.note(), in: two.b.store), RowDraft(editing: two.note(), in: two.b.store)
    )
    typed.value.body = "Hello!\n"
    try await two.a.edit { $0.body += "A paragraph\n" }
    try await two.meet()
    try await eventually { untouched.value.body == "Hello\nA paragraph\n" }
    untouched.value.body += "x"
    try await untouched.save()
    try await typed.save()
    try await two.meet()
    #expect(try await two.note().body == "Hello!\nA paragraph\nx")
  }

  @Test(arguments: Meeting.inMemory) func anEditBeatsWhatItHadSeenAndATieTheLesserValue(
    meeting: Meeting
  ) async throws {
    let two = try await TwoDevices(meeting)
    two.a.time = 9_000_000
    try await two.a.edit { $0.title = "Future" }
    try await two.meet()
    try await two.b.edit { $0.title = "After" }
    try await two.meet()
    #expect(try await two.note().title == "After" && two.conflictCount == 0)
    try await two.a.edit { $0.title = "Z" }
    try await two.b.edit { $0.title = "A" }
    try await two.meet()
    #expect(try await two.note().title == "Z")
  }

  @Test(arguments: Meeting.inMemory, [false, true]) func anotherToolsWritesMergeLikeAny(
    meeting: Meeting, hasAppTrigger: Bool
  ) async throws {
    let two = try await TwoDevices(meeting, note: Note(body: "one\ntwo")) {
      try $0.add(Note(id: "replaced", body: "one\ntwo"))
      try $0.add(Note(id: "deleted", body: "one\ntwo"))
      try $0.add(contentsOf: ["a", "b"].map { Tag(id: $0) })
    }
    for device in [two.a, two.b] where hasAppTrigger {
      try shell(
        device.url,
        "CREATE TABLE n (x); CREATE TRIGGER own AFTER UPDATE ON Note BEGIN INSERT INTO n VALUES (1); END"
      )
    }
    try shell(
      two.a.url,
      """
      UPDATE Note SET likes = likes + 1; UPDATE OR REPLACE Note SET likes = likes + 1, body = body || char(10) || 'three';
      UPDATE Note SET body = 'one' || char(10) || 'two', likes = 0 WHERE id = 'replaced';
      DELETE FROM Note WHERE id = 'deleted'; INSERT INTO Note (id) VALUES ('new');
      DELETE FROM Tag WHERE id = 'a'; UPDATE Tag SET id = 'e\u{301}' WHERE id = 'b'
      """)
    try await two.a.sync.syncNow()
    try shell(
      two.a.url,
      "REPLACE INTO Note (id, body, likes) VALUES ('replaced', 'one' || char(10) || 'two!', 5)")
    for id in ["note", "replaced", "deleted"] {
      try await two.b.edit(id) { ($0.body, $0.likes) = ("One\ntwo", 1) }
    }
    try await two.meet()
    #expect(
      try await two.a.all(Note.self).map { "\($0.id) \($0.body) \($0.likes)" } == [
        "deleted One\ntwo 1", "new  0", "note One\ntwo\nthree 3", "replaced One\ntwo! 6",
      ])
    #expect(try await two.ids(Tag.self) == ["é"] && two.conflictCount == 0)
  }

  @Test func writesWithNoSynchronizerMergeToo() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    let other = try await ModelController(.file(two.a.url), models: Desk.models)
    try await other.update(Note.self, id: "note") { $0.likes += 1 }
    try await other.close()
    try await two.b.edit { $0.likes += 1 }
    try await two.meet()
    #expect(try await two.note().likes == 2)
  }

  @Test func aLocalPropertyNeverLeavesItsDevice() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    try await two.a.store.update(Desk.Folder.self, id: "folder") { $0.isOpen = true }
    try await two.a.store.add(Desk.Folder(id: "new", isOpen: true))
    try await two.b.store.update(Desk.Folder.self, id: "folder") { $0.name = "Work" }
    try await two.meet()
    #expect(try await two.a.all(Desk.Folder.self).map(\.isOpen) == [true, true])
    #expect(try await two.b.all(Desk.Folder.self).map(\.isOpen) == [false, false])
    #expect(await two.memory.copies.allSatisfy { $0.payload.range(of: Data("isOpen".utf8)) == nil })
  }

  @Test func aRowKeepsItsNewestTenConflictsUntilItIsDeleted() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    for number in 0..<12 {
      (two.a.time, two.b.time) = (Int64(5000 + 10 * number), Int64(5005 + 10 * number))
      try await two.a.edit { $0.title = "A\(number)" }
      try await two.b.edit { $0.title = "B\(number)" }
      try await syncAll(two.a, two.b)
    }
    try await two.b.store.compact()
    #expect(
      try await two.conflicts().map(\.overruled.title) == (2..<12).reversed().map { "A\($0)" })
    try await two.a.delete(Note.self, "note")
    try await two.meet()
    #expect(two.conflictCount == 0)
  }

  @Test func compactingSparesABaseAndNothingIsKeptTwiceOnceItIsSent() async throws {
    let two = try await TwoDevices(Meeting.inMemory[1], note: Note(body: "secret\ntwo"))
    try await two.a.edit { $0.body = "public\ntwo" }
    try await two.a.store.compact()
    try await two.b.edit { $0.body += "\nthree" }
    try await two.meet()
    #expect(try await two.note().body == "public\ntwo\nthree")
    for device in [two.a, two.b] {
      try await device.store.backUp(to: device.scratch["copy"])
      let bytes = try Data(contentsOf: device.scratch["copy"])
      #expect(
        bytes.ranges(of: Data("public".utf8)).count == 1 && !bytes.contains(Data("secret".utf8)))
    }
  }

  @Test func aListShowsArrivalsAsBatchesThatUndoLeavesAlone() async throws {
    let two = try await TwoDevices(Meeting.inMemory[0])
    let list = FetchedDataSource(Note.self, in: two.b.store)
    try await list.settled()
    let table = StrictTable(list)
    try await two.a.edit { $0.likes = 1 }
    try await two.a.store.add(Note(id: "two"))
    try await two.a.sync.syncNow()
    try await two.b.history.record("Refresh") { try await two.b.sync.syncNow() }
    try await list.settled()
    #expect(
      table.batches.flatMap(\.insertedRows) == [[0, 1]]
        && table.batches.flatMap(\.updatedRows) == [[0, 0]])
    #expect(two.b.history.undoName == nil)
  }
}
