import Foundation
import RosterStore
import Testing

/// The newer build made the store, so nothing tells that the next to open it is the older one.
struct UnrecognizedOlderBuildTests {
  struct Newer: ItemVersion, Sortable {
    var id = 0
    var code = ""
    var due: Date?
    var label: String?
    static var defaultSort: [Sort<Self>] { [.ascending(\.label)] }
    static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.code]] }
  }

  struct Older: ItemVersion, Sortable {
    var id = 0
    var code = ""
    var due = Date(timeIntervalSince1970: 0)
    var label = "z"
    static var defaultSort: [Sort<Self>] { [.ascending(\.label)] }
  }

  let app: Versions

  init() throws { app = try Versions() }

  @Test func nilIsNilAgainUnlessTheOlderBuildHasWrittenIt() async throws {
    try await app.seed(
      Newer(code: "a", label: "m"), Newer(id: 1, code: "b"), Newer(id: 2, code: "c"))
    let older = try app.open([Older.self])
    for label in ["y", "z"] { try await older.update(Older.self, id: 1) { $0.label = label } }
    try await older.close()
    #expect(
      try await app.rows(Newer.self) == [
        Newer(id: 2, code: "c"), Newer(code: "a", label: "m"), Newer(id: 1, code: "b", label: "z"),
      ])
  }

  @Test func soItIsForAVersionNewerThanBoth() async throws {
    struct Newest: ItemVersion {
      var id = 0
      var key = ""
      var due: Date?
      var label: String?
      var stars = 3
    }
    try await app.seed(Newer())
    _ = try await app.rows(Older.self)
    let rename = Migration("rename") { try $0.rename(property: "code", to: "key", in: "Item") }
    #expect(try await app.rows(Newest.self, rename) == [Newest()])
  }

  @Test func soIsANestedNil() async throws {
    struct Holder<Part: Storable & Equatable>: ItemVersion {
      var id = 0
      var part = Part()
    }
    struct Loose: Storable, Equatable { var floor: Int? }
    struct Strict: Storable, Equatable { var floor = 1 }
    try await app.seed(Holder<Loose>(), Holder(id: 1, part: Loose(floor: 1)), Holder<Loose>(id: 2))
    // In an app, the struct has one name in both builds.
    func renameType(from old: String, to new: String) throws {
      try app.sql(
        """
        UPDATE _roster_facts SET owner = replace(owner, '\(old)', '\(new)'), \
        holds = replace(holds, '\(old)', '\(new)');
        UPDATE _roster_history SET form = replace(form, '\(old)', '\(new)')
        """)
    }
    try renameType(from: "Loose", to: "Strict")
    let older = try app.open([Holder<Strict>.self])
    try await older.delete(Holder<Strict>.self, id: 2)
    try await older.close()
    #expect(try app.sql("SELECT row FROM _roster_nils") == "0")
    try renameType(from: "Strict", to: "Loose")
    #expect(try await app.rows(Holder<Loose>.self).map(\.part.floor) == [nil, 1])
  }

  @Test(arguments: [false, true])
  func duplicatesThatItAddsStayAndTheKeyHoldsForNewRows(migrates: Bool) async throws {
    try await app.seed(Newer(code: "a"))
    try await app.seed(Older(id: 1, code: "a"))
    let rewrite = Migration("rewrite") { try $0.execute("UPDATE Item SET id = id") }
    if migrates { _ = try await app.rows(Newer.self) }
    let newer = try app.open([Newer.self], migrates ? [rewrite] : [])
    #expect(try await newer.fetch(Newer.self).map(\.code) == ["a", "a"])
    try await newer.update(Newer.self, id: 1) { $0.label = "edited" }
    try await newer.add(Newer(id: 2, code: "b"))
    await expectError(.duplicate, naming: "Item.code") {
      try await newer.add(Newer(id: 3, code: "b"))
    }
    await expectError(.duplicate) { try await newer.update(Newer.self, id: 2) { $0.code = "a" } }
    try await newer.update(Newer.self, id: 1) { $0.code = "c" }
  }

  @Test func aReferenceThatItLeavesDanglingLocksNobodyOut() async throws {
    struct Shelf: ShelfVersion { var id = 0 }
    struct Required: ItemVersion {
      var id = 0
      var shelf = Reference<Shelf>(id: 0)
    }
    struct Loose: ItemVersion {
      var id = 0
      var shelf: Reference<Shelf>?
    }
    try await app.seed(Shelf(), Required())
    _ = try await app.rows(Loose.self)
    try app.sql("DELETE FROM Shelf")
    #expect(try await app.rows(Required.self) == [Required()])
  }
}
