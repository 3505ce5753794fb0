import Foundation
import Roster
import TestSupport
import Testing

private typealias Dish = Kitchen.Dish
private typealias Book = Kitchen.Book

@MainActor @Suite(.timeLimit(.minutes(15))) struct FetchedBatchTests {
  @Test func anEditedRowMovesOnceAndIsRefreshedAfterwards() async throws {
    let b = Dish(name: "b")
    let kitchen = try Kitchen([Dish(name: "a"), b])
    let (list, table) = try await kitchen.show()
    try await kitchen.store.update(Dish.self, id: b.id) { $0.name = "0" }
    try await list.settled()
    #expect(
      table.batches == [
        ListChanges(movedRows: [.init(from: [0, 1], to: [0, 0])], updatedRows: [[0, 0]])
      ])
  }

  @Test func aRowThatLeavesADeletedSectionIsInsertedNotMoved() async throws {
    let a = Dish(name: "a", course: "X")
    let kitchen = try Kitchen([a, Dish(name: "b", course: "Y")])
    let (list, table) = try await kitchen.show()
    try await kitchen.store.update(Dish.self, id: a.id) { $0.course = "Y" }
    try await list.settled()
    #expect(table.batches == [ListChanges(deletedSections: [0], insertedRows: [[0, 0]])])
  }

  @Test func theRowsOfAnInsertedSectionAreNotListed() async throws {
    let kitchen = try Kitchen([Dish(name: "a", course: "A"), Dish(name: "z", course: "Y")])
    let (list, table) = try await kitchen.show()
    try await kitchen.store.add(contentsOf: [
      Dish(name: "c", course: "N"), Dish(name: "d", course: "Y"),
    ])
    try await list.settled()
    #expect(table.batches == [ListChanges(insertedSections: [1], insertedRows: [[2, 0]])])
  }

  @Test func nothingIsDeliveredWhenNothingInTheListChanges() async throws {
    let (shown, hidden) = (Dish(name: "a", rating: 5), Dish(name: "b"))
    let kitchen = try Kitchen([shown, hidden])
    let (list, table) = try await kitchen.show { $0.filter = Filter(#Predicate { $0.rating > 1 }) }
    try await kitchen.store.write {
      try $0.update(Dish.self, id: hidden.id) { $0.name = "c" }
      try $0.update(Dish.self, id: shown.id) { $0.name = "z" }
      try $0.save(shown)
      try $0.add(Book())
    }
    try shell(
      kitchen.url,
      "REPLACE INTO Dish (id, name, rating, date, mentions) SELECT id, name, rating, date, mentions FROM Dish"
    )
    list.searchTerm = "a"
    list.sort = Dish.defaultSort
    list.grouping = Dish.defaultGrouping
    try await list.settled()
    #expect(table.batches == [])
    #expect(table.violations == [])
  }

  @Test func fiveHundredRowsAnimateAndABulkDeleteReloads() async throws {
    let kitchen = try Kitchen((0..<1200).map { Dish(name: "\($0)", rating: $0) })
    let (list, table) = try await kitchen.show()
    try await kitchen.store.delete(Dish.self, where: #Predicate { $0.rating < 500 })
    try await list.settled()
    try await kitchen.store.delete(Dish.self, where: #Predicate { $0.rating < 1199 })
    try await list.settled()
    #expect(table.batches.map(\.deletedRows.count) == [500, 0])
    #expect(table.batches.map(\.isReload) == [false, true])
    #expect(list.names == [["1199"]])
  }

  @Test(arguments: [false, true]) func aLimitedListStaysFull(fromEnd: Bool) async throws {
    let kitchen = try Kitchen(["b", "c", "d", "e"].map { Dish(name: $0) })
    let (list, table) = try await kitchen.show { ($0.limit, $0.limitsFromEnd) = (3, fromEnd) }
    try await kitchen.store.add(Dish(name: fromEnd ? "f" : "a"))
    try await list.settled()
    #expect(list.names == [fromEnd ? ["d", "e", "f"] : ["a", "b", "c"]])
    #expect(
      table.batches == [
        ListChanges(deletedRows: [[0, fromEnd ? 0 : 2]], insertedRows: [[0, fromEnd ? 2 : 0]])
      ])
  }

  @Test func editingAReferencedRowUpdatesTheRowsThatReferToIt() async throws {
    let book = Book(id: 1, title: "Old")
    let kitchen = try Kitchen(
      [
        Dish(name: "a", book: Reference(book)), Dish(name: "b"),
        Dish(name: "c", mentions: [Reference(book)]),
      ],
      books: [book])
    let (list, table) = try await kitchen.show()
    try kitchen.store.writeAndWait { try $0.save(Book(id: 1, title: "New")) }
    #expect(list.resolve(list[[0, 0]].book) == book)
    try await list.settled()
    #expect(table.batches == [ListChanges(updatedRows: [[0, 0], [0, 2]])])
    #expect(list.resolve(list[[0, 2]].mentions).map(\.title) == ["New"])
    try shell(kitchen.url, "DELETE FROM Book")
    try await list.settled()
    #expect(list.resolve(list[[0, 0]].book) == nil)
  }

  @Test func aNewQueryAnimatesFewRowsAndReloadsMany() async throws {
    let kitchen = try Kitchen((0..<700).map { Dish(name: $0 < 698 ? "ab" : "a") })
    let (list, table) = try await kitchen.show()
    list.searchTerm = "b"
    try await list.settled()
    for term in ["c", "ab", "a b", "abc"] { list.searchTerm = term }
    #expect(list.isLoading)
    try await list.settled()
    #expect(table.batches == [ListChanges(deletedRows: [[0, 0], [0, 1]]), .reload])
    #expect(!list.isLoading && list.sections.isEmpty)
  }

  @Test func whateverTheShellDoesTheListFollows() async throws {
    let kitchen = try Kitchen(["a", "b", "c", "d"].map { Dish(name: $0) })
    let (list, table) = try await kitchen.show()
    for sql in [
      "INSERT INTO Dish (name) VALUES ('Émile')",
      "REPLACE INTO Dish (id, name) SELECT id, 'z' FROM Dish WHERE name = 'a'",
      "UPDATE Dish SET id = '\(UUID())' WHERE name = 'b'",
      "UPDATE Dish SET rowid = 99 WHERE name = 'b'",
      "UPDATE OR REPLACE Dish SET id = (SELECT id FROM Dish WHERE name = 'c') WHERE name = 'd'",
      "INSERT OR IGNORE INTO Dish (id) SELECT id FROM Dish", "VACUUM",
      "BEGIN; UPDATE Dish SET name = 'never'; ROLLBACK",
      "UPDATE OR FAIL Dish SET rating = 1; UPDATE OR FAIL Dish SET rating = 2",
      "DELETE FROM Dish",
    ] {
      try shell(kitchen.url, sql)
      try await list.settled()
      #expect(Array(table.rows.joined()) == (try await kitchen.store.fetch(Dish.self)), "\(sql)")
    }
    #expect(table.violations == [])
    #expect(!table.batches.contains { $0.isReload })
  }
}
