import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

/// What stands for a row that cannot be read is never taken for the row.
@MainActor @Suite(.timeLimit(.minutes(15))) struct StandInTests {
  private typealias Dish = Kitchen.Dish

  struct Note: Model, Equatable {
    var id = 0
    var text = ""
    var isEmpty: Bool { text.isEmpty }

    init(id: Int, text: String) {
      self.id = id
      self.text = text
    }

    init() {}

    init(from decoder: any Decoder) throws {
      let values = try decoder.container(keyedBy: CodingKeys.self)
      id = try values.decode(Int.self, forKey: .id)
      text = try values.decode(String.self, forKey: .text)
      guard text.count < 10 else { throw CancellationError() }
    }
  }

  private func expectRefusal(_ write: () async throws -> Void) async {
    let error = await #expect(throws: RosterError.self) { try await write() }
    #expect(error?.description.contains("stand-in") == true, "\(error as Any)")
  }

  @Test func theBlanksOfAReplacedSnapshotAreNotStored() async throws {
    let dishes = (0..<600).map { Dish(name: "\($0)") }
    let kitchen = try Kitchen(dishes)
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    try await list.settled()
    let snapshot = list.snapshot
    try await kitchen.store.delete(Dish.self, where: #Predicate { _ in true })
    let rows = Array(snapshot.sections.joined())
    await expectRefusal { try await kitchen.store.add(contentsOf: rows) }
    await expectRefusal { try await kitchen.store.save(contentsOf: rows) }
    await expectRefusal { try await kitchen.store.upsert(contentsOf: rows, by: [\.id]) { $0 = $1 } }
    #expect(try await kitchen.store.total(Dish.self) == 0)
    try await kitchen.store.add(contentsOf: dishes)
  }

  @Test func aBlankFromASuspensionReplacesNoRowEvenWithAnEdit() async throws {
    var dish = Dish(name: "Soup", course: "Starter")
    let kitchen = try Kitchen([dish])
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    try await list.settled()
    await kitchen.store.suspend()
    var blank = list[[0, 0]]
    kitchen.store.resume()
    await expectRefusal { [blank] in try await kitchen.store.save(blank) }
    blank.rating = 5
    await expectRefusal { [blank] in try await kitchen.store.save(blank) }
    dish.course = nil
    try await kitchen.store.save(dish)
    #expect(try await kitchen.store.fetch(Dish.self) == [dish])
  }

  @Test func anEditedBlankIsKnownByADefaultThatNoOtherValueHas() async throws {
    struct Photo: Model {
      var id = 0
      var album = ""
      var key = UUID()
    }
    let store = try await ModelController(.temporary, models: [Photo.self], durability: .relaxed)
    try await store.add(contentsOf: (0..<600).map { Photo(id: $0) })
    let list = FetchedDataSource(Photo.self, in: store)
    try await list.settled()
    let snapshot = list.snapshot
    try await store.delete(Photo.self, where: #Predicate { _ in true })
    var moved = snapshot[[0, 599]]
    moved.album = "Trash"
    await expectRefusal { [moved] in try await store.add(moved) }
  }

  @Test func aRowThatItsDecoderRejectsIsNotTestedAsABlank() async throws {
    let scratch = try Scratch()
    let store = try await ModelController(
      .file(scratch["a"]), models: [Note.self], durability: .relaxed)
    try await store.add(contentsOf: [Note(id: 1, text: ""), Note(id: 2, text: "short")])
    try shell(scratch["a"], "INSERT INTO Note (id, text) VALUES (3, 'a row full of text')")
    let isEmpty = Filter<Note>(#Predicate { $0.isEmpty })
    let calls: [() async throws -> Void] = [
      { try await store.delete(Note.self, where: isEmpty) },
      { _ = try await store.total(Note.self, where: !isEmpty) },
      { _ = try await store.fetch(Note.self, sort: [.ascending(\.text.count)], limit: 1) },
    ]
    for call in calls {
      let error = await #expect(throws: RosterError.self) { try await call() }
      #expect(error?.code == .undecodable && error?.description.contains("id 3") == true)
    }
    for (filter, ids) in [(isEmpty, [1, 3]), (!isEmpty, [2, 3])] {
      let list = FetchedDataSource(Note.self, in: store, where: filter)
      try await list.settled()
      #expect(list.sections[0].map(\.id) == ids && list.error != nil)
    }
    #expect(try await store.delete(Note.self, id: 3))
  }
}
