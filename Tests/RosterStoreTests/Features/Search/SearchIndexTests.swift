import Foundation
import RosterSQLite
import TestSupport
import Testing

@testable import RosterStore

struct SearchIndexTests {
  struct Indexed: ItemVersion, TextSearchable {
    var id = 0
    var title = ""
    var body = ""
    var scan: Data?
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.body] }
    static var isSearchIndexed: Bool { true }
  }

  struct Plain: ItemVersion, TextSearchable {
    var id = 0
    var title = ""
    var body = ""
    var scan: Data?
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title] }
  }

  /// Random writes of every kind, to a store and to a dictionary alike.
  struct Replay {
    struct Undone: Error {}

    let app: Versions
    var random: SeededRandom
    var rows: [Int: Indexed] = [:]
    var migrations: [Migration] = []

    mutating func text(_ most: Int) -> String {
      let pieces = [
        "a", "b", "a", "b", "ab", " ", "É", "\"", "*", "강", "木", "\0", "\u{FFFD}", "OR",
      ]
      return (0..<random.below(most)).map { _ in random.pick(pieces) }.joined()
    }

    mutating func newRow() -> Indexed {
      Indexed(id: random.below(120), title: text(8), body: text(40))
    }

    mutating func write(in transaction: StoreTransaction) throws {
      for _ in 0..<random.pick([1, 3, 50]) {
        let row = newRow()
        rows[row.id] = random.below(4) == 0 ? nil : row
        if rows[row.id] == nil {
          try transaction.delete(Indexed.self, id: row.id)
        } else {
          try transaction.save(row)
        }
      }
      let last = rows.keys.max()
      _ = try? transaction.update(Indexed.self, where: .matching("")) { row in
        guard row.id != last else { throw Undone() }
        row.body = "undone"
      }
      try check(in: transaction)
    }

    mutating func writeOutside() throws {
      let (row, connection) = (newRow(), try Connection(path: app.url.path))
      let id = SQLValue.integer(Int64(row.id))
      switch random.below(3) {
      case 0:
        rows[row.id] = row
        try connection.run(
          "REPLACE INTO Item (id, title, body) VALUES (?, ?, ?)",
          [id, .text(row.title), .text(row.body)])
      case 1:
        rows[row.id] = nil
        try connection.run("DELETE FROM Item WHERE id = ?", [id])
      default:
        guard var moved = rows.removeValue(forKey: row.id) else { return }
        moved.id = random.below(120)
        rows[moved.id] = moved
        try connection.run(
          "UPDATE OR REPLACE Item SET id = ? WHERE id = ?", [.integer(Int64(moved.id)), id])
      }
    }

    /// With the store closed: another version of the app, or a migration.
    mutating func migrate() async throws {
      let name = "\(migrations.count)"
      switch random.below(3) {
      case 0:
        let (row, store) = (newRow(), try app.open([Plain.self], migrations))
        rows[row.id] = row
        try await store.save(Plain(id: row.id, title: row.title, body: row.body))
        try await store.close()
      case 1:
        migrations.append(
          Migration(name) { try $0.execute("UPDATE Item SET title = body, body = title") })
        rows = rows.mapValues { Indexed(id: $0.id, title: $0.body, body: $0.title) }
      default:
        migrations.append(
          Migration(name) { migrator in
            try migrator.rename(model: "Item", to: "Other")
            try migrator.rename(model: "Other", to: "Item")
          })
      }
    }

    mutating func check(in transaction: StoreTransaction) throws {
      for _ in 0..<8 {
        let body = rows[random.below(120)]?.body ?? ""
        let term = random.pick([text(7), String(body.dropFirst(3).prefix(random.below(30)))])
        let words = term.folded.utf8.split(separator: 0x20)
        let expected = rows.values.filter { row in
          let text = Array("\(row.title) \(row.body)".folded.utf8)
          return words.allSatisfy { Data(text).range(of: Data($0)) != nil }
        }
        let found = try transaction.fetch(Indexed.self, where: .matching(term)).map(\.id)
        try #require(found == expected.map(\.id).sorted(), "\(term.debugDescription)")
      }
    }

    mutating func run(rounds: Int) async throws {
      var store = try app.open([Indexed.self], migrations)
      for _ in 0..<rounds {
        switch random.below(12) {
        case 0..<3: try writeOutside()
        case 3: try await store.compact()
        case 4:
          try await store.close()
          try await migrate()
          store = try app.open([Indexed.self], migrations)
        default: try store.writeAndWait { try write(in: $0) }
        }
        try store.readAndWait { try check(in: $0) }
      }
      try await store.close()
    }
  }

  static let checkIndex =
    #"INSERT INTO "_roster_search:Item:index" ("_roster_search:Item:index") VALUES ('integrity-check')"#

  @Test(arguments: 0..<3) func itChangesNoResult(seed: Int) async throws {
    var replay = Replay(app: try Versions(), random: SeededRandom(seed: seed))
    try await replay.run(rounds: 60)
    #expect(try replay.app.sql("\(Self.checkIndex); PRAGMA integrity_check") == "ok")
  }

  @Test func itAnswersTermsOfThreeCharactersThatAreNotTooCommon() async throws {
    let store = try openStore(Indexed.self)
    try await store.add(contentsOf: (0..<2500).map { Indexed(id: $0, title: "row n\($0)") })
    func answer(_ term: String) throws -> [Int64]? {
      try store.database.read { context in
        let query = TableQuery(try context.catalog.model(Indexed.self).table, in: context)
        guard case .among(let rows)? = try query.spedUp(Filter<Indexed>.matching(term).condition)
        else { return nil }
        return rows
      }
    }
    #expect(try answer("N2499 row") == [2499])
    #expect(try answer("n2") == nil && answer("row") == nil)
  }

  @Test(.timeLimit(.minutes(15))) func anEditIsTakenInOnceTheWriterIsIdle() async throws {
    let app = try Versions()
    let store = try app.open([Indexed.self])
    try await store.add(Indexed(id: 1, title: "Crème"))
    while try app.sql(#"SELECT count(*) FROM "_roster_unindexed:Item""#) != "0" {
      try await Task.sleep(for: .milliseconds(100))
    }
    #expect(try app.sql(#"SELECT rowid FROM "_roster_search:Item:index"('creme')"#) == "1")
    try await store.close()
  }

  @Test func compactingAndBackupsLeaveNoThreeCharactersOfWhatIsGone() async throws {
    let app = try Versions()
    let store = try app.open([Indexed.self])
    try await store.add(
      contentsOf: (0..<40).map { Indexed(id: $0, title: $0 < 3 ? "😀😀😀" : "kept") })
    try await store.delete(Indexed.self, id: 0)
    try await store.save(Indexed(id: 1, title: "edited"))
    try app.sql("UPDATE Item SET id = 99, title = 'moved' WHERE id = 2")
    try await store.backUp(to: app.scratch["copy"])
    try await store.compact()
    try await store.close()
    for url in [app.url, app.scratch["copy"]] {
      #expect(try Data(contentsOf: url).range(of: Data("😀😀".utf8)) == nil)
      let reopened = try openStore(Indexed.self, at: .file(url))
      #expect(try await reopened.total(Indexed.self, where: .matching("kept")) == 37)
    }
  }

  @Test(.enabled(if: hasShell, "It takes the sqlite3 shell")) func itSurvivesADumpAndALoad()
    async throws
  {
    let app = try Versions()
    let store = try app.open([Indexed.self])
    try await store.add(contentsOf: (0..<40).map { Indexed(id: $0, title: "row n\($0)") })
    try await store.close()
    try app.sql(".dump").write(to: app.scratch["dump"], atomically: false, encoding: .utf8)
    try shell(app.scratch["loaded"], ".read '\(app.scratch["dump"].path)'")
    let loaded = try openStore(Indexed.self, at: .file(app.scratch["loaded"]))
    #expect(try await loaded.fetch(Indexed.self, where: .matching("n39")).map(\.id) == [39])
  }

  @Test func turningItOffOrDroppingItsModelLeavesNothingOfIt() async throws {
    let remains =
      "SELECT count(*) FROM sqlite_schema WHERE name GLOB '*search*' OR name GLOB '*unindexed*'"
    let app = try Versions()
    try await app.seed(Indexed(id: 1, title: "One"))
    #expect(try await app.rows(Plain.self).count == 1)
    #expect(try app.sql(remains) == "0")
    #expect(try await app.rows(Indexed.self).count == 1)
    _ = try await app.rows(Cookbook.self, Migration("Drop") { try $0.drop(model: "Item") })
    #expect(try app.sql(remains) == "0")
  }

  #if os(Linux)
    /// In a process of its own, whose connections lose the module as they open.
    @Test func aSQLiteWithoutFTS5ScansAndLeavesItsWritesToBeTakenIn() async throws {
      let app = try Versions()
      let store = try app.open([Indexed.self])
      try await store.add(contentsOf: (0..<40).map { Indexed(id: $0, title: "before") })
      await #expect(processExitsWith: .success) { [url = app.url as URL] in
        let dropFTS5: @convention(c) (OpaquePointer?) -> Int32 = {
          sqlite3_create_module($0, "fts5", nil, nil)
        }
        sqlite3_auto_extension(unsafeBitCast(dropFTS5, to: (@convention(c) () -> Void).self))
        try #require(!Connection.hasFTS5)
        for location in [StoreLocation.file(url), .temporary] {
          let store = try openStore(Indexed.self, at: location)
          try await store.save(contentsOf: (5..<50).map { Indexed(id: $0, title: "after") })
          try #require(try await store.total(Indexed.self, where: .matching("after")) == 45)
        }
      }
      #expect(try await store.total(Indexed.self, where: .matching("before")) == 5)
      #expect(try await store.total(Indexed.self, where: .matching("after")) == 45)
    }
  #endif
}
