import Foundation
import RosterStore
import TestSupport
import Testing

/// Swift numbers an enum's cases by their order, so an edit of the list can change what is stored.
struct EnumCaseTests {
  protocol Status: Storable, Hashable, RawRepresentable<Int>, CodingKeyRepresentable {}

  enum Shipped: Int, Status {
    case open, paid, sent
    init() { self = .paid }
  }

  enum Inserted: Int, Status {
    case open, cancelled, paid, sent
    init() { self = .open }
  }

  enum Removed: Int, Status {
    case open, sent
    init() { self = .open }
  }

  enum Swapped: Int, Status {
    case open, sent, paid
    init() { self = .open }
  }

  enum Renamed: Int, Status {
    case open, settled, sent
    init() { self = .open }
  }

  enum Appended: Int, Status {
    case open, paid, sent, cancelled
    init() { self = .open }
  }

  enum Numbered: Int, Status {
    case open = 0
    case cancelled = 3
    case paid = 1
    case sent = 2
    init() { self = .open }
  }

  struct Order<S: Status>: ItemVersion {
    var id = 0
    var status = S()
  }

  struct Tally<S: Status>: ItemVersion {
    var id = 0
    var counts = [S(): 1]
  }

  let app: Versions

  init() throws { app = try Versions() }

  @Test(arguments: TypePlace.allCases)
  func aCaseThatWouldBeReadAsAnotherIsRefused(place: TypePlace) async throws {
    try await app.seed(place.row(1, Shipped.paid))
    for new in [Inserted.self, Removed.self, Swapped.self] as [any Storable.Type] {
      try app.expectRefusal(
        .needsMigration, [place.model(of: new)], naming: "case paid", "stored as 1", "raw value")
    }
    for new in [Appended.self, Numbered.self, Renamed.self] as [any Storable.Type] {
      try await app.open([place.model(of: new)]).close()
    }
  }

  @Test func aDictionarysKeysCountToo() async throws {
    try await app.seed(Tally<Shipped>())
    try app.expectRefusal(.needsMigration, [Tally<Inserted>.self], naming: "case paid")
    #expect(try await app.rows(Tally<Numbered>.self).map(\.counts) == [[.paid: 1]])
  }

  @Test func aStoreOfFormat2KnowsEnoughToRefuse() async throws {
    try await app.seed(Order<Shipped>())
    try app.sql(
      """
      DELETE FROM _roster_facts WHERE label = 'cases'; PRAGMA user_version = 2;
      ALTER TABLE _roster_facts DROP COLUMN rows; ALTER TABLE _roster_facts DROP COLUMN areAll
      """)
    try app.expectRefusal(.needsMigration, [Order<Inserted>.self], naming: "case paid")
    #expect(try await app.rows(Order<Shipped>.self).map(\.status) == [.paid])
    try app.expectRefusal(.needsMigration, [Order<Removed>.self], naming: "case paid")
  }

  @Test func onlyTheCasesThatAreStoredMatter() async throws {
    let store = try app.open([Order<Shipped>.self])
    try await store.add(Order<Shipped>())
    try await store.update(Order<Shipped>.self, id: 0) { $0.status = .open }
    try await store.close()
    #expect(try await app.rows(Order<Inserted>.self).map(\.status) == [.open])
  }

  @Test func aMigrationCanRenumberButNotMisread() async throws {
    try await app.seed(Order<Shipped>(), Order<Shipped>(id: 1, status: .sent))
    let misreading = Migration("2") { try $0.transform("Item") { (old: Order<Inserted>) in old } }
    try app.expectRefusal(.needsMigration, [Order<Inserted>.self], [misreading], naming: "paid")
    let unrelated = Migration("2") { try $0.execute("UPDATE Item SET id = id") }
    try app.expectRefusal(.needsMigration, [Order<Inserted>.self], [unrelated], naming: "paid")

    let bySQL = Migration("2") { try $0.execute("UPDATE Item SET status = status + 1") }
    #expect(try await app.rows(Order<Inserted>.self, bySQL).map(\.status) == [.paid, .sent])
    let byTransform = Migration("3") { migrator in
      try migrator.transform("Item") { (old: Order<Inserted>) in
        Order<Swapped>(id: old.id, status: old.status == .paid ? .paid : .sent)
      }
    }
    #expect(
      try await app.rows(Order<Swapped>.self, bySQL, byTransform).map(\.status) == [.paid, .sent])
  }

  @Test func aTolerantEnumMayLearnAndForgetACase() async throws {
    enum Knowing: String, Codable { case calm, poll, unknown }
    struct Old: ItemVersion {
      var id = 0
      var kind = Lenient.calm
    }
    struct New: ItemVersion {
      var id = 0
      var kind = Knowing.calm
    }
    try await app.seed(New(kind: .poll), New(id: 1, kind: .unknown))
    #expect(try await app.rows(Old.self).map(\.kind) == [.unknown, .unknown])
    #expect(try await app.rows(New.self).map(\.kind) == [.poll, .unknown])
  }
}
