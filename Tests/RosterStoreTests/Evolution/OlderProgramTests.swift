import Foundation
import RosterStore
import Testing

/// Last month's build opens a store that this month's has changed.
struct OlderProgramTests {
  struct One: ItemVersion {
    var id = 0
    var name = ""
    var due = 1
  }

  struct Loose: ItemVersion {
    var id = 0
    var name = ""
    var due: Int?
  }

  struct Keyed: ItemVersion {
    var id = 0
    var name = ""
    var due = 1
    static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.name]] }
  }

  struct Wider: ItemVersion {
    var id = 0
    var name = ""
    var due = 1
    var note: String?
  }

  struct Holder<Part: Codable & Equatable & Storable>: ItemVersion {
    var id = 0
    var part = Part()
  }

  struct Part: Storable, Equatable { var floor = 1 }

  let app: Versions

  init() throws { app = try Versions() }

  @Test func itIsRefusedBeforeItOverwritesNil() async throws {
    try await app.seed(One())
    try await app.seed(Loose(id: 1))
    try app.expectRefusal(.newerStore, [One.self], naming: "overwrite nil in due", "Migration")
    #expect(try await app.rows(Loose.self).map(\.due) == [1, nil])
  }

  @Test func itIsRefusedBeforeItDropsAKeyOrAProperty() async throws {
    try await app.seed(One())
    _ = try await app.rows(Keyed.self)
    try app.expectRefusal(.newerStore, [One.self], naming: "unique key name")
    _ = try await app.rows(Wider.self)
    try app.expectRefusal(.newerStore, [One.self], naming: "values of note")
    try app.expectRefusal(.newerStore, [Keyed.self], naming: "values of note")
  }

  @Test func anEmptyMigrationDeclaresADeliberateReturn() async throws {
    try await app.seed(One())
    try await app.seed(Loose(id: 1))
    #expect(try await app.rows(One.self, Migration("back") { _ in }).map(\.due) == [1, 1])
  }

  @Test func whereItDoesNoHarmBothGoOnTakingTurns() async throws {
    try await app.seed(Loose())
    for id in 1...3 {
      #expect(try await app.rows(One.self).count == id)
      try await app.seed(Loose(id: id))
    }
  }

  @Test func aChangeOfIndexesSortOrSearchRefusesNobody() async throws {
    struct Sorted: ItemVersion, Sortable, TextSearchable {
      var id = 0
      var due = 1
      var name = ""
      static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
      static var searchedProperties: [PartialKeyPath<Self>] { [\.name] }
    }
    try await app.seed(One())
    for _ in 0..<2 {
      #expect(try await app.rows(Sorted.self).count == app.rows(One.self).count)
    }
    #expect(try app.sql("SELECT count(*) FROM _roster_history") == "0")
  }

  @Test func itIsRefusedBeforeItDropsOrOverwritesANestedProperty() async throws {
    struct Grown: Storable, Equatable {
      var floor = 1
      var lift = true
    }
    struct Optioned: Storable, Equatable { var floor: Int? }
    try await app.seed(Holder<Part>())
    _ = try await app.rows(Holder<Grown>.self)
    try app.expectRefusal(.newerStore, [Holder<Part>.self], naming: "Item.part", "drop")

    let other = try Versions()
    try await other.seed(Holder<Part>())
    try await other.seed(Holder<Optioned>(id: 1))
    try other.expectRefusal(.newerStore, [Holder<Part>.self], naming: "Item.part", "overwrite")
  }

  @Test func itIsRefusedWhereANumberHasOutgrownItsType() async throws {
    try await app.seed(Holder<Int8>())
    try await app.seed(Holder(id: 1, part: 300))
    try app.expectRefusal(.newerStore, [Holder<Int8>.self], naming: "Item.part")
  }

  @Test func oneThatIsRunningStopsOnceANestedPropertyIsFilledIn() async throws {
    struct Grown: Storable, Equatable {
      var floor = 1
      var lift = true
    }
    let running = try app.open([Holder<Part>.self])
    try await running.add(Holder<Part>())
    _ = try await app.rows(Holder<Grown>.self)
    await expectError(.newerStore, naming: "Item") { try await running.add(Holder<Part>(id: 1)) }
  }

  @Test func oneThatIsRunningCannotWriteOverANestedPropertyThatItDoesNotKnow() async throws {
    struct Noted: Storable, Equatable {
      var floor = 1
      var note: String?
    }
    let running = try app.open([Holder<Part>.self])
    try await app.seed(Holder(part: Noted(note: "kept")))
    await expectError(.newerStore) {
      try await running.update(Holder<Part>.self, id: 0) { $0.part.floor = 2 }
    }
    #expect(try await app.rows(Holder<Noted>.self).map(\.part.note) == ["kept"])
  }
}
