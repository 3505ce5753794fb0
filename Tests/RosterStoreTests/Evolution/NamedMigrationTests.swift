import Foundation
import RosterStore
import Testing

struct NamedMigrationTests {
  struct Item: ItemVersion, TextSearchable {
    var id = ""
    var name = ""
    var size = "0"
    static var searchedProperties: [PartialKeyPath<Self>] { [\.name] }
  }

  struct Sized: ItemVersion {
    var id = ""
    var size = 0
  }

  struct Final: ItemVersion {
    var id = ""
    var title = ""
    var size = 0
  }

  let app: Versions
  let toFinal = Migration("final") { migrator in
    try migrator.transform("Item") { (old: Item) in Sized(id: old.id, size: Int(old.size) ?? -1) }
    try migrator.rename(property: "name", to: "title", in: "Item")
  }

  init() async throws {
    app = try Versions()
    try await app.seed(Item(id: "z", name: "desk", size: "12"), Item(id: "a", name: "bed"))
  }

  @Test func aTransformChangesATypeAndKeepsOtherColumnsAndTheOrder() async throws {
    let expected = [Final(id: "z", title: "desk", size: 12), Final(id: "a", title: "bed")]
    #expect(try await app.rows(Final.self, toFinal) == expected)
    #expect(try await app.rows(Final.self, toFinal) == expected)
  }

  @Test func aUserWhoSkippedAVersionLosesNothing() async throws {
    struct Two: ItemVersion {
      var id = ""
      var name = ""
      var size = ""
      var unit: String? = "cm"
    }
    struct Label: ItemVersion {
      var id = ""
      var label = ""
    }
    let second = Migration("2") { migrator in
      try migrator.transform("Item") { (old: Two) in
        Label(id: old.id, label: "\(old.name) \(old.size)\(old.unit ?? "")")
      }
    }
    let third = Migration("3") { migrator in
      for name in ["name", "size", "unit"] { try migrator.drop(property: name, in: "Item") }
      try migrator.rename(property: "absent", to: "label", in: "Item")
      try migrator.rename(model: "Absent", to: "Item")
      try migrator.drop(model: "Absent")
      try migrator.transform("Absent") { (old: Two) in old }
    }
    #expect(try await app.rows(Label.self, second, third).map(\.label) == ["desk 12cm", "bed 0cm"])
  }

  @Test func aNewStoreRecordsMigrationsWithoutRunningThem() async throws {
    let fresh = try Versions()
    let never = Migration("never") { _ in throw CancellationError() }
    for _ in 0..<2 { #expect(try await fresh.rows(Item.self, never).isEmpty) }
    try fresh.expectRefusal(.newerStore, [Item.self], naming: "never")
  }

  @Test func aFailureUndoesEveryMigration() async throws {
    let clash = Migration("clash") { try $0.rename(property: "title", to: "SIZE", in: "Item") }
    try app.expectRefusal(.duplicate, [Final.self], [toFinal, clash], naming: "clash", "SIZE")
    try app.expectRefusal(.needsMigration, [Sized.self], [toFinal], naming: "Item.title")
    try app.expectRefusal(.misuse, [Final.self], [toFinal, toFinal], naming: "final")
    let noID = Migration("no id") { try $0.drop(property: "id", in: "Item") }
    try app.expectRefusal(.misuse, [Item.self], [noID], naming: "Item.id")
    let oneID = Migration("one id") { try $0.transform("Item") { (_: Item) in Item() } }
    try app.expectRefusal(.duplicate, [Item.self], [oneID], naming: "Item.id")
    let misread = Migration("misread") { try $0.transform("Item") { (old: Sized) in old } }
    try app.expectRefusal(.undecodable, [Item.self], [misread], naming: "size")
  }

  @Test func aStepThatThrowsChangesNothing() async throws {
    let before = try await app.rows(Item.self)
    let caught = Migration("caught") { migrator in
      try? migrator.execute("DELETE FROM Item; SELECT nonsense")
      try? migrator.transform("Item") { (old: Item) -> Sized in throw CancellationError() }
    }
    #expect(try await app.rows(Item.self, caught) == before)
  }

  @Test(arguments: ["COMMIT", "END", "ROLLBACK", "RELEASE migration", "PRAGMA user_version = 0"])
  func sqlCannotEndTheTransaction(statement: String) throws {
    let migration = Migration("m") { try $0.execute("DELETE FROM Item; \(statement)") }
    try app.expectRefusal(.misuse, [Item.self], [migration])
  }

  @Test func aRollbackBySQLiteEndsTheMigrationEvenIfItIsCaught() throws {
    let migration = Migration("m") { migrator in
      try? migrator.execute("UPDATE OR ROLLBACK Item SET id = NULL")
      try? migrator.execute("DELETE FROM Item")
    }
    try app.expectRefusal(.sqlite, [Item.self], [migration], naming: "NOT NULL")
  }

  @Test func sqlMayAddFillAndDropColumns() async throws {
    struct New: ItemVersion {
      var id = ""
      var name = ""
      var area = -1
    }
    let migration = Migration("m") {
      try $0.execute(
        """
        ALTER TABLE Item ADD COLUMN area TEXT; -- a comment
        UPDATE item SET area = size * size WHERE id = 'z'; ALTER TABLE Item DROP COLUMN size;
        """)
    }
    #expect(try await app.rows(New.self, migration).map(\.area) == [144, -1])
  }

  @Test func anAppsOwnTriggersIndexesViewsAndColumnsStay() async throws {
    let own = Migration("own") {
      try $0.execute(
        """
        CREATE TABLE audit (name); CREATE INDEX by_name ON Item (name);
        CREATE VIEW names AS SELECT name FROM Item; ALTER TABLE Item ADD COLUMN mine DEFAULT 5;
        CREATE TRIGGER watch AFTER UPDATE ON Item BEGIN INSERT INTO audit VALUES (NEW.name); END
        """)
    }
    _ = try await app.rows(Item.self, own)
    let store = try app.open([Final.self], [own, toFinal])
    try await store.update(Final.self, id: "a") { $0.title = "cot" }
    #expect(try app.sql("SELECT * FROM audit") == "cot")
    #expect(try app.sql("SELECT * FROM names ORDER BY 1") == "cot\ndesk")
    #expect(try app.sql("SELECT sum(mine) FROM Item INDEXED BY by_name") == "10")
  }

  @Test func aRunningProgramNoticesEvenAMigrationThatDoesNothing() async throws {
    let running = try app.open([Item.self])
    #expect(try await running.total(Item.self) == 2)
    _ = try await app.rows(Item.self, Migration("empty") { _ in })
    await expectError(.newerStore, naming: "empty") { try await running.total(Item.self) }
    await expectError(.newerStore) { try await running.add(Item()) }
  }

  @Test func programsThatOpenAtOnceMigrateOnce() async throws {
    let mark = Migration("mark") { try $0.execute("UPDATE Item SET name = name || '!'") }
    try await withThrowingTaskGroup(of: Void.self) { group in
      for _ in 0..<4 {
        group.addTask { [url = app.url] in
          try await ModelController(.file(url), models: [Item.self], migrations: [mark]).close()
        }
      }
      try await group.waitForAll()
    }
    #expect(try await app.rows(Item.self, mark).map(\.name) == ["desk!", "bed!"])
  }

  @Test func aTableThatNoStepTouchesIsLeftAlone() async throws {
    struct Shelf: ShelfVersion { var id = 0 }
    struct Wider: ItemVersion, TextSearchable {
      var id = ""
      var name = ""
      var width = ""
      var depth = 3
      static var searchedProperties: [PartialKeyPath<Self>] { [\.name] }
    }
    try await app.seed(Shelf())
    // A rebuild would derive the text again.
    try app.sql("UPDATE Item SET _roster_text = 'mark'; DELETE FROM _roster_repairs")
    let state = #"SELECT max(_roster_number) FROM "_roster_log:Item""#
    let before = try app.sql(state)
    let copy = Migration("copy") {
      try $0.execute("UPDATE Shelf SET id = (SELECT count(*) FROM Item)")
    }
    #expect(try await app.rows(Shelf.self, beside: [Item.self], copy) == [Shelf(id: 2)])
    #expect(try app.sql(state) == before)
    let rename = Migration("rename") { try $0.rename(property: "size", to: "width", in: "Item") }
    #expect(try await app.rows(Wider.self, copy, rename).map(\.width) == ["12", "0"])
    #expect(try app.sql("SELECT DISTINCT _roster_text, depth FROM Item") == "mark|3")
  }
}
