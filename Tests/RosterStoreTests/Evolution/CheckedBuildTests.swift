import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// How often each model's `init()` has run, and a setting that a declaration depends on.
private let examined = Locked<[String: Int]>([:])
private let searchesNotes = Locked(false)

private func tally(_ name: String) -> Int {
  examined.withLock { $0[name, default: 0] += 1 }
  return 0
}

private struct Room: Model {
  var id = tally("Room")
  var lampCount = 0

  static var summaries: [ModelSummary<Room>] { [.count(\.lampCount, of: \Lamp.room)] }
}

private struct Lamp: Model, Sortable {
  var id = tally("Lamp")
  var room: Reference<Room>?
  var rank = SortRank()

  static var defaultSort: [Sort<Lamp>] { [.ascending(\.rank)] }
}

private struct Bill: Model { var id = tally("Bill") }

private struct Memo: Model, TextSearchable {
  var id = 0
  var title = ""
  var notes = ""

  static var searchedProperties: [PartialKeyPath<Memo>] {
    searchesNotes.current ? [\.title, \.notes] : [\.title]
  }
}

private enum Older {
  enum Status: String, Codable { case open }
  struct Item: ItemVersion {
    var id = 0
    var status = Status.open
  }
}

private enum Newer {
  enum Status: String, Codable { case open, paid }
  struct Item: ItemVersion {
    var id = 0
    var status = Status.open
  }
}

@Suite(.serialized) struct CheckedBuildTests {
  private let versions: Versions
  private let house: [any Model.Type] = [Room.self, Lamp.self, Bill.self]

  init() throws { versions = try Versions() }

  private func launch(_ models: [any Model.Type], build: Int64 = 1) throws -> ModelController {
    var options = StoreOptions(durability: .relaxed)
    options.build = build
    return try ModelController(.file(versions.url), models: models, options: options)
  }

  private func isTrusted(_ models: [any Model.Type], build: Int64 = 1) async throws -> Bool {
    let store = try launch(models, build: build)
    let isTrusted = store.database.catalog.trustedVersion != nil
    try await store.close()
    return isTrusted
  }

  /// Without the timer that would examine the other models a moment later.
  @Test func aLaterLaunchExaminesOnlyTheModelsThatItReads() async throws {
    #expect(try await !isTrusted(house))
    var options = StoreOptions()
    options.build = 1
    let catalog = try Catalog(
      models: house, migrationNames: [], features: registeredFeatures, options: options)
    examined.exchange([:])
    let file = StoreFile(url: versions.url, catalog: catalog, upgrader: Upgrader(migrations: []))
    let context = try file.open().context
    #expect(examined.current == [:])
    try context.connection.transaction(writing: false) {
      try context.begin()
      #expect(try StoreTransaction.read(in: context) { try $0.fetch(Lamp.self).count } == 0)
    }
    #expect(Array(examined.current.keys) == ["Lamp"])
  }

  @Test func writesFollowTheRulesOfModelsThatNothingHasRead() async throws {
    #expect(try await !isTrusted(house))
    try versions.sql("INSERT INTO Room (id) VALUES (1); INSERT INTO Lamp (id, room) VALUES (1, 1)")
    let store = try launch(house)
    #expect(store.database.catalog.trustedVersion != nil)
    try await store.add(Lamp(id: 2, room: Reference(id: 1)))
    #expect(try await store.fetch(Room.self).map(\.lampCount) == [2])
    try await store.delete(Room.self, id: 1)
    #expect(try await store.fetch(Lamp.self).map(\.room) == [nil, nil])
  }

  @Test func anotherBuildOrAnotherSchemaIsCheckedInFull() async throws {
    #expect(try await !isTrusted(house))
    #expect(try await !isTrusted(house, build: 2))
    #expect(try await [isTrusted(house), isTrusted(house, build: 2)] == [true, true])
    try versions.sql(#"DROP TRIGGER "_roster_after_insert:Bill""#)
    #expect(try await [isTrusted(house), isTrusted(house)] == [false, true])
  }

  @Test func aValueThatOnlyAnotherBuildKnowsIsStillRefusedAtOpening() async throws {
    let newer = try launch([Newer.Item.self], build: 2)
    try await newer.add(Newer.Item())
    #expect(try await !isTrusted([Older.Item.self]))
    #expect(try await isTrusted([Older.Item.self]))
    try await newer.add(Newer.Item(id: 1, status: .paid))
    try await newer.close()
    #expect(throws: RosterError.self) { try launch([Older.Item.self]) }
  }

  @Test func aBuildsOwnNewValuesKeepItsCheck() async throws {
    let store = try launch([Newer.Item.self])
    try await store.add(Newer.Item(status: .paid))
    try await store.close()
    #expect(try await isTrusted([Newer.Item.self]))
  }

  @Test(arguments: [true, false]) func aDeclarationThatDependsOnASettingIsFollowed(readsFirst: Bool)
    async throws
  {
    searchesNotes.exchange(false)
    let first = try launch([Memo.self])
    try await first.add(Memo(notes: "rye"))
    try await first.close()
    searchesNotes.exchange(true)
    let store = try launch([Memo.self])
    #expect(store.database.catalog.trustedVersion != nil)
    if readsFirst { #expect(try await store.total(Memo.self, where: .matching("rye")) == 1) }
    try await store.add(Memo(id: 1, notes: "rye"))
    #expect(try await store.total(Memo.self, where: .matching("rye")) == 2)
    #expect(try versions.sql("SELECT layout FROM _roster_models").contains(#"["title","notes"]"#))
  }

  @Test func anIdentityTellsTypesOfOneNameApartAndIsGivenOnce() {
    func one() -> any Model.Type {
      struct Note: Model { var id = 0 }
      return Note.self
    }
    func other() -> any Model.Type {
      struct Note: Model { var id = 0 }
      return Note.self
    }
    let builds = [one(), other(), one()].map { BuildIdentity.of(models: [$0], migrations: []) }
    #expect(builds[0] != nil && builds[1] != nil && builds[0] != builds[1] && builds[2] == nil)
  }
}
