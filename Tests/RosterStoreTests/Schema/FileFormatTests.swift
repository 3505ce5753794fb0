import Foundation
import RosterStore
import TestSupport
import Testing

@Suite struct FileFormatTests {
  private typealias Book = Version1.Book

  private let scratch: Scratch
  private let books = Version1.books

  init() throws {
    scratch = try Scratch()
    try FileManager.default.copyItem(
      at: projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures/Version1.sqlite"),
      to: scratch["store"])
  }

  @Test func aVersion1StoreGivesBackEveryValue() async throws {
    let store = try Version1.open(scratch["store"])
    #expect(try await store.fetch(Version1.Values.self) == Version1.values)
    #expect(try await store.fetch(Version1.Shelf.self) == Version1.shelves)
    #expect(try await store.fetch(Version1.Tag.self) == Version1.tags)
    #expect(try await store.fetch(Book.self) == books)
  }

  @Test func itIsUpgradedOnceAndNoValueChanges() async throws {
    let rows = "SELECT quote(mark), quote(address), quote(numbers), quote(words) FROM \"Values\""
    let before = try shell(scratch["store"], rows)
    try await Version1.open(scratch["store"]).close()
    let version = try shell(scratch["store"], "PRAGMA schema_version")
    try await Version1.open(scratch["store"]).close()
    #expect(
      try shell(scratch["store"], "PRAGMA user_version; PRAGMA schema_version") == "3\n\(version)")
    #expect(try shell(scratch["store"], rows) == before)
  }

  @Test(.enabled(if: hasShell, "It takes the sqlite3 shell"), arguments: [false, true])
  func aStoreThatWasDumpedAndLoadedOpens(isUpgraded: Bool)
    async throws
  {
    if isUpgraded { try await Version1.open(scratch["store"]).close() }
    // Some shells dump infinity as a word that they cannot read.
    try shell(scratch["store"], #"DELETE FROM "Values" WHERE id > 1"#)
    try shell(scratch["store"], ".dump").write(
      to: scratch["dump"], atomically: false, encoding: .utf8)
    try shell(scratch["loaded"], ".read '\(scratch["dump"].path)'")
    let store = try Version1.open(scratch["loaded"])
    #expect(try await store.fetch(Book.self) == books)
    try await store.add(Book(title: "New"))
    #expect(
      try shell(scratch["loaded"], "PRAGMA user_version; PRAGMA application_id") == "3\n1383298162")
  }

  @Test func itsStoredKeysAgreeWithNewOnes() async throws {
    let store = try Version1.open(scratch["store"])
    try await store.add(contentsOf: ["emil", "ITEM 3", "Lody"].map { Book(title: $0) })
    try await store.add(Version1.Values(id: 2, decimal: 0.5))
    #expect(
      try await store.fetch(Book.self).map(\.title) == [
        "emil", "Émile", "item 2", "ITEM 3", "Item 10", "Lody", "Łódź", "Zoë",
      ])
    #expect(
      try await store.fetch(Version1.Values.self, sort: [.descending(\.decimal)]).map(\.id)
        == [1, 2, 0, .max])
    for (term, book) in [("MILE a-1", books[0]), ("lodz", books[3]), ("zoe", books[4])] {
      #expect(try await store.fetch(Book.self, where: .searching(term)) == [book])
    }
  }

  @Test func itsRelationshipsAndRulesHold() async throws {
    let store = try Version1.open(scratch["store"])
    let tagged = Filter<Book>.related(\.tags, to: Version1.tags[0])
    #expect(try await store.fetch(Book.self, where: tagged) == [books[3]])
    await expectError(.duplicate) { try await store.add(Book(code: "A-1")) }
    await expectError(.deleteDenied) { try await store.delete(Version1.Values.self, id: 1) }
    try await store.delete(Version1.Shelf.self, id: 2)
    #expect(try await store.fetch(Book.self, id: books[2].id) == nil)
    #expect(try await store.fetch(Book.self, id: books[1].id).map(\.sequel) == .some(nil))
  }
}
