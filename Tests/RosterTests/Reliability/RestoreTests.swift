import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(15))) struct RestoreTests {
  struct Note: Model, Equatable, TextSearchable {
    var id = ""
    var text = ""
    static var searchedProperties: [PartialKeyPath<Note>] { [\.text] }
    static var isSearchIndexed: Bool { true }
  }

  struct Other: Model { var id = 0 }

  let scratch: Scratch
  let store: ModelController
  let kept = Note(id: "a", text: "kept")

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(
      .file(scratch["live/store"]), models: [Note.self], durability: .relaxed)
    try await store.add(kept)
    try await store.backUp(to: scratch["backup"])
    try await store.save(contentsOf: [Note(id: "a", text: "changed"), Note(id: "b")])
  }

  private func files(in folder: String) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: scratch[folder].path).sorted()
  }

  @Test func theStoreAndEveryListOfItGoBack() async throws {
    let before = try Data(contentsOf: scratch["backup"])
    let other = try await ModelController(.file(scratch["live/store"]), models: [Note.self])
    let lists = [store, other].map { FetchedDataSource(Note.self, in: $0) }
    let tables = lists.map { StrictTable($0) }
    for round in 0..<2 {
      for list in lists { try await list.settled() }
      try await store.restore(from: scratch["backup"])
      for list in lists { try await list.settled() }
      #expect(tables.allSatisfy { $0.rows == [[kept]] && $0.violations == [] })
      #expect(try await other.fetch(Note.self, where: .matching("kep")) == [kept])
      try await other.add(Note(id: "\(round)"))
    }
    #expect(try Data(contentsOf: scratch["backup"]) == before)
    #expect(
      try files(in: "") == ["backup", "live"]
        && files(in: "live") == ["store", "store-shm", "store-wal"])
    #expect(
      try shell(scratch["live/store"], "PRAGMA integrity_check; PRAGMA journal_mode") == "ok\nwal")
  }

  @Test func aBackupOfAnEarlierVersionIsMigratedAndALaterOnesRefused() async throws {
    struct Memo: Model, Equatable {
      var id = ""
      var body = ""
    }
    let rename = Migration("rename") { migrator in
      try migrator.rename(property: "text", to: "body", in: "Note")
      try migrator.rename(model: "Note", to: "Memo")
    }
    let newer = try await ModelController(
      .file(scratch["newer"]), models: [Memo.self], migrations: [rename])
    try await newer.restore(from: scratch["backup"])
    #expect(try await newer.fetch(Memo.self) == [Memo(id: "a", body: "kept")])
    let error = await #expect(throws: RosterError.self) {
      try await store.restore(from: scratch["newer"])
    }
    #expect(
      error?.code == .newerStore && error?.description.contains(scratch["newer"].path) == true)
  }

  @Test func whatIsNoWholeBackupOfThisStoreChangesNothing() async throws {
    let whole = try Data(contentsOf: scratch["backup"])
    try Data().write(to: scratch["empty"])
    try Data("text".utf8).write(to: scratch["text"])
    try whole.prefix(whole.count / 8192 * 4096).write(to: scratch["cut"])
    try (whole.dropLast(4096) + Data(repeating: 7, count: 4096)).write(to: scratch["garbled"])
    try shell(scratch["foreign"], "CREATE TABLE Note (id)")
    let other = try await ModelController(.file(scratch["other"]), models: [Other.self])
    try await other.add(Other())
    try await other.close()
    let refusals: [String: RosterError.Code] = [
      "absent/backup": .notFound, "empty": .notAStore, "text": .notAStore, "cut": .damaged,
      "garbled": .damaged, "foreign": .notAStore, "other": .notAStore, "live/store": .misuse,
    ]
    let before = try files(in: "")
    for (name, code) in refusals {
      let error = await #expect(throws: RosterError.self) {
        try await store.restore(from: scratch[name])
      }
      #expect(error?.code == code && error?.description.contains(name) == true, "\(error as Any)")
    }
    #expect(try await store.total(Note.self) == 2)
    #expect(try files(in: "") == before && files(in: "live").count == 3)
  }
}
