import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

/// A second program opens the app's store, with models of its own that declare less, or other things.
@MainActor @Suite(.timeLimit(.minutes(15))) struct WidgetTests {
  enum Color: Int, Codable { case red, green }

  struct Folder: Model, Equatable {
    var id = 0
    var count = 0
    static var summaries: [ModelSummary<Folder>] { [.count(\.count, of: \Note.folder)] }
  }

  struct Note: Model, Equatable, Sortable, TextSearchable {
    var id = 0
    var body = ""
    var title = ""
    var due: Int?
    var color = Color.green
    var folder: Reference<Folder>?
    static var defaultSort: [Sort<Note>] { [.ascending(\.title)] }
    static var searchedProperties: [PartialKeyPath<Note>] { [\.title, \.body] }
    static var isSearchIndexed: Bool { true }
    static var deleteRules: [DeleteRule<Note>] { [.cascade(\.folder)] }
  }

  enum Plain {
    struct Folder: Model {
      var id = 0
      var count = 0
    }

    struct Note: Model {
      var id = 0
      var title = ""
      var body = ""
      var due: Int?
      var color = Color.green
      var folder: Reference<Folder>?
    }
  }

  struct Glance: Model, Equatable, Sortable, TextSearchable {
    static var modelName: String { "Note" }
    var title = ""
    var id = 0
    var due = 5
    var folder: Int?
    static var defaultSort: [Sort<Glance>] { [.descending(\.due), .ascending(\.title)] }
    static var searchedProperties: [PartialKeyPath<Glance>] { [\.title] }
  }

  let scratch: Scratch
  let app: ModelController
  var url: URL { scratch["store"] }
  let long = String(repeating: "body ", count: 100)

  init() async throws {
    scratch = try Scratch()
    app = try await ModelController(
      .file(scratch["store"]), models: [Folder.self, Note.self], durability: .relaxed)
    try await app.add(Folder())
    try await app.add(contentsOf: [
      Note(id: 1, body: long, title: "Zebra \(long)", due: 9, folder: Reference(id: 0)),
      Note(id: 2, body: "zebra", title: "Émile"), Note(id: 3, title: "apple", due: 1),
    ])
  }

  @Test func oneThatOnlyCountsChangesNothing() async throws {
    let schema = try shell(url, "PRAGMA schema_version")
    let widget = try await ModelController(
      .file(url), models: [Plain.Folder.self, Plain.Note.self])
    #expect(try await widget.total(Plain.Note.self) == 3)
    try await widget.close()
    #expect(try shell(url, "PRAGMA schema_version") == schema)
  }

  @Test func afterOneThatWritesTheRunningAppGoesOnByItsOwnRules() async throws {
    let list = FetchedDataSource(Note.self, in: app)
    list.searchTerm = "zebra"
    let table = StrictTable(list)
    let sharing = try await ModelController(
      .file(url), models: [Plain.Folder.self, Plain.Note.self])
    for id in 4...5 {
      try await list.settled()
      try await sharing.add(Plain.Note(id: id, title: "A zebra", folder: Reference(id: 0)))
      try await list.settled()
      #expect(try await app.fetch(Folder.self) == [Folder(count: id - 2)])
    }
    #expect(table.rows.joined().map(\.id) == [4, 5, 2, 1] && table.violations == [])
    try await app.delete(Folder.self, id: 0)
    #expect(try await sharing.fetch(Plain.Note.self).map(\.id) == [2, 3])
  }

  @Test func aReaderHasItsOwnPropertiesSortAndSearchAndChangesNoByte() async throws {
    try await app.close()
    try shell(url, "INSERT INTO Note (id, title) VALUES (4, 'Ézebra')")
    let before = try Data(contentsOf: url)
    let files = try FileManager.default.contentsOfDirectory(atPath: scratch.url.path)
    let widget = try await ModelController(reading: .file(url), models: [Glance.self])
    #expect(try await widget.fetch(Glance.self).map(\.id) == [1, 2, 4, 3])
    #expect(try await widget.fetch(Glance.self, where: .matching("ZEBRA")).map(\.id) == [1, 4])
    #expect(try await widget.total(Glance.self, where: #Predicate { $0.due == 5 }) == 2)
    let writes: [() async throws -> Void] = [
      { try await widget.add(Glance(id: 9)) }, { try await widget.compact() },
      { try await widget.restore(from: scratch["store"]) },
    ]
    for write in writes {
      #expect(
        await #expect(throws: RosterError.self, performing: { try await write() })?.code
          == .readOnly)
    }
    try await widget.close()
    #expect(try Data(contentsOf: url) == before)
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: scratch.url.path).allSatisfy(
        files.contains))
  }

  @Test(arguments: [nil, 2]) func aReadersListFollowsTheAppAndStandsStill(limit: Int?) async throws
  {
    let widget = try await ModelController(reading: .file(url), models: [Glance.self])
    let list = FetchedDataSource(Glance.self, in: widget, sort: [.descending(\.title)])
    list.limit = limit
    try await list.settled()
    try app.writeAndWait { try $0.update(Note.self, id: 1) { $0.due = 0 } }
    #expect(list[[0, 0]] == Glance(title: "Zebra \(long)", id: 1, due: 9, folder: 0))
    let table = StrictTable(list)
    try await app.add(Note(id: 4, title: "Fig"))
    try await list.settled()
    #expect(table.rows.joined().prefix(2).map(\.due) == [0, 5] && list[[0, 1]].title == "Fig")
    #expect(table.violations == [] && !table.batches.contains(where: \.isReload))
  }

  @Test func aReaderIsRefusedWhatItWouldMisread() async throws {
    enum Shifted: Int, Codable { case red, blue, green }
    struct Holder<V: Codable & Sendable>: Model {
      static var modelName: String { "Note" }
      var id = 0
      var color: V?
    }
    struct Wider: Model {
      static var modelName: String { "Note" }
      var id = 0
      var stars = 0
    }
    struct Absent: Model { var id = 0 }
    let refusals: [(any Model.Type, [Migration], String)] = [
      (Holder<Shifted>.self, [], "case green"), (Holder<String>.self, [], "Note.color"),
      (Wider.self, [], "Note.stars"), (Absent.self, [], "Absent"),
      (Glance.self, [Migration("later") { _ in }], "later"),
    ]
    for (model, migrations, word) in refusals {
      let error = await #expect(throws: RosterError.self) {
        try await ModelController(reading: .file(url), models: [model], migrations: migrations)
      }
      #expect(error?.code == .needsMigration && error?.description.contains(word) == true)
    }
    let error = await #expect(throws: RosterError.self) {
      try await ModelController(reading: .file(scratch["absent/store"]), models: [Glance.self])
    }
    #expect(
      error?.code == .notFound && !FileManager.default.fileExists(atPath: scratch["absent"].path))
  }

  @Test func aReaderNeedNotKnowTheAppsMigrations() async throws {
    let widget = try await ModelController(reading: .file(url), models: [Glance.self])
    let migration = Migration("2") { try $0.execute("DELETE FROM Note WHERE id = 1") }
    _ = try await ModelController(
      .file(url), models: [Folder.self, Note.self], migrations: [migration])
    #expect(try await widget.total(Glance.self) == 2)
  }
}
