import Foundation
import RosterStore
import TestSupport
import Testing

/// What an app's own SQL adds to a store.
struct AppSchemaTests {
  struct Item: ItemVersion, Sortable {
    var id = UUID()
    var name = ""
    var size = 1
    static var defaultSort: [Sort<Self>] { [.ascending(\.name)] }
  }

  let app: Versions
  let rewrite = Migration("rewrite") { try $0.transform("Item") { (old: Item) in old } }

  init() async throws {
    app = try Versions()
    try await app.seed(Item(name: "desk", size: 2))
  }

  @Test func aTriggerFiresOnceForAnUpdateAndNotForAnAdd() async throws {
    try app.sql(
      """
      CREATE TABLE audit (name);
      CREATE TRIGGER watch AFTER UPDATE ON Item BEGIN INSERT INTO audit VALUES (NEW.name); END
      """)
    let store = try app.open([Item.self])
    let bed = try await store.add(Item.self) { $0.name = "bed" }
    try await store.update(Item.self, id: bed.id) { $0.name = "cot" }
    try app.sql("INSERT INTO Item (name) VALUES ('new'); UPDATE Item SET name = 'x' WHERE size = 2")
    #expect(try await store.fetch(Item.self).map(\.name) == ["cot", "new", "x"])
    #expect(try app.sql("SELECT * FROM audit") == "cot\nx")
  }

  @Test func generatedColumnsChecksAndCollationsSurviveATransform() async throws {
    try app.sql(
      """
      ALTER TABLE Item ADD COLUMN area AS (size * size) /* a comment, with a comma */;
      ALTER TABLE Item ADD COLUMN "my, code" TEXT DEFAULT 'a,''b)' COLLATE NOCASE CHECK (length("my, code") < 9);
      """)
    let again = Migration("again") { try $0.transform("Item") { (old: Item) in old } }
    _ = try await app.rows(Item.self, rewrite, again)
    #expect(try app.sql(#"SELECT area FROM Item WHERE "my, code" = 'A,''B)'"#) == "4")
    #expect(throws: ShellError.self) {
      try app.sql(#"UPDATE Item SET "my, code" = 'far too long'"#)
    }
    #expect(
      try app.sql("SELECT sql FROM sqlite_schema WHERE name = 'Item'").ranges(of: "COLLATE").count
        == 2)
  }

  @Test func aColumnThatBecomesAPropertyKeepsItsCheckUnlessItIsGenerated() async throws {
    struct Rated: ItemVersion {
      var id = UUID()
      var name = ""
      var size = 1
      var stars = 0
    }
    try app.sql("ALTER TABLE Item ADD COLUMN stars AS (size + 1)")
    try app.expectRefusal(.needsMigration, [Rated.self], naming: "Item.stars", "generated")
    try app.sql(
      "ALTER TABLE Item DROP COLUMN stars; ALTER TABLE Item ADD COLUMN stars CHECK (stars < 6)")
    let store = try app.open([Rated.self])
    await expectError(.sqlite, naming: "CHECK") { try await store.add(Rated(stars: 6)) }
  }

  @Test(arguments: [
    "CREATE VIEW mine AS SELECT name FROM Item",
    "CREATE TABLE t (x); CREATE TRIGGER mine AFTER INSERT ON t BEGIN DELETE FROM Item; END",
  ])
  func aDropUnderAViewOrATriggerFailsThatMigration(sql: String) async throws {
    struct Shelf: ShelfVersion { var id = 0 }
    try app.sql(sql)
    let drop = Migration("drop") { try $0.drop(model: "Item") }
    try app.expectRefusal(.sqlite, [Shelf.self], [drop], naming: #""drop""#, "mine")
    let both = Migration("both") { migrator in
      try migrator.drop(model: "Item")
      try migrator.execute(sql.contains("VIEW") ? "DROP VIEW mine" : "DROP TRIGGER mine")
    }
    #expect(try await app.rows(Shelf.self, both).isEmpty)
  }
}
