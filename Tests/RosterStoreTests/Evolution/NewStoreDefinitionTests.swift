import Foundation
import RosterStore
import Testing

/// What a migration's SQL defines, a new store has just as an upgraded one does.
struct NewStoreDefinitionTests {
  struct First: Model {
    var id = 0
    var name = ""
    var legacy = 0
  }

  struct Item: Model, Equatable {
    var id = 0
    var title = ""
    var name = ""
  }

  let migrations = [
    Migration("define") { migrator in
      try migrator.execute(
        """
        CREATE UNIQUE INDEX one_name ON First (name); CREATE INDEX by_legacy ON First (legacy);
        CREATE TABLE audit (text); INSERT INTO audit VALUES ('begun; here');
        CREATE TRIGGER watch AFTER INSERT ON First BEGIN INSERT INTO audit VALUES (NEW.name); END;
        ALTER TABLE First ADD COLUMN extra CHECK (extra < 9); CREATE VIEW names AS SELECT name FROM First;
        UPDATE First SET legacy = 1; INSERT INTO First (id, name) VALUES (9, 'old'); DELETE FROM First;
        DELETE FROM audit WHERE text = 'old'
        """)
    },
    Migration("rename") { migrator in
      try migrator.rename(property: "name", to: "title", in: "First")
      try migrator.execute("DROP INDEX by_legacy")
      try migrator.drop(property: "legacy", in: "First")
      try migrator.rename(model: "First", to: "Item")
    },
  ]

  @Test(arguments: [false, true]) func bothHaveIt(isUpgraded: Bool) async throws {
    let app = try Versions()
    if isUpgraded { try await app.seed(First()) }
    let store = try app.open([Item.self], migrations)
    try await store.add(contentsOf: [Item(id: 1, title: "a"), Item(id: 2, title: "b")])
    await expectError(.duplicate, naming: "title") { try await store.add(Item(id: 3, title: "a")) }
    #expect(try await store.total(Item.self) == 2)
    #expect(try app.sql("SELECT * FROM audit; SELECT * FROM names") == "begun; here\na\nb\na\nb")
    #expect(
      try app.sql(
        """
        SELECT name FROM sqlite_schema WHERE instr(name, '_roster_') = 0 UNION ALL \
        SELECT name FROM pragma_table_info('Item') ORDER BY 1
        """) == "Item\naudit\nextra\nid\nname\nnames\none_name\ntitle\nwatch")
  }

  @Test func aSlipInTheSQLRefusesANewStoreToo() throws {
    let slip = Migration("slip") { try $0.execute("CREATE UNIQE INDEX one ON Item (title)") }
    let error = #expect(throws: RosterError.self) { try Versions().open([Item.self], [slip]) }
    #expect(error?.description.contains("UNIQE") == true)
  }
}
