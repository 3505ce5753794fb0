import Foundation
import RosterStore
import Testing

@MainActor struct FormTests {
  struct Invalid: Error {}

  struct Team: Model { var id = 0 }

  struct Person: ValidatedModel, Equatable {
    var id = 0
    var name = "A"
    var age = 0.0
    var team: Reference<Team>? = Reference(id: 0)
    func validate() throws { if name.isEmpty || team == nil { throw Invalid() } }
  }

  let store: ModelController

  init() async throws {
    store = try openStore(Person.self, Team.self)
    try await store.add(Team())
    try await store.add(Person(id: 1))
  }

  @Test func eachOfTheAppsWritesIsValidated() async throws {
    let (new, old) = (Person(id: 2, name: ""), Person(id: 1, name: ""))
    let many = (2..<600).map { Person(id: $0, name: $0 == 500 ? "" : "A") }
    let writes: [@Sendable (StoreTransaction) throws -> Void] = [
      { try $0.add(new) }, { try $0.add(contentsOf: [new]) }, { try $0.add(contentsOf: many) },
      { try $0.save(new) }, { try $0.save(old) }, { try $0.save(contentsOf: [old]) },
      { try $0.update(Person.self, id: 1) { $0.name = "" } },
      { try $0.update(Person.self, where: #Predicate { _ in true }) { $0.name = "" } },
      { try $0.upsert(contentsOf: [new], by: [\.id]) { $0 = $1 } },
      { try $0.upsert(contentsOf: [old], by: [\.id]) { $0 = $1 } },
    ]
    for write in writes { await #expect(throws: Invalid.self) { try await store.write(write) } }
    #expect(try await store.fetch(Person.self) == [Person(id: 1)])
    #expect(try await store.delete(Team()))
    #expect(try await store.fetch(Person.self) == [Person(id: 1, team: nil)])
  }

  @Test func referencesAreFetchedInTheOrderGiven() async throws {
    try await store.add(Person(id: 2))
    let references = [2, 9, 1, 2].map(Reference<Person>.init(id:))
    #expect(try await store.fetch(references).map(\.id) == [2, 1, 2])
    #expect(try await store.fetch(references[1]) == nil)
    #expect(try await !store.delete(Person(id: 9)))
  }

  @Test func aDraftWritesOnlyWhatItChanged() async throws {
    let draft = RowDraft(editing: Person(id: 1), in: store)
    draft.value.name = "B"
    #expect(draft.hasChanges)
    draft.value.name = "A"
    #expect(!draft.hasChanges)
    draft.value.name = "C"
    try await store.update(Person.self, id: 1) { $0.age = 30 }
    try await draft.save()
    #expect(draft.value == Person(id: 1, name: "C", age: 30) && !draft.hasChanges)
    #expect(try await store.fetch(Person.self) == [draft.value])
  }

  @Test func aNewRowIsAddedOnceHoweverOftenSaveIsPressed() async throws {
    let draft = RowDraft(adding: Person(), in: store)
    draft.value.id = 2
    let saves = (0..<3).map { _ in Task { try await draft.save() } }
    for save in saves { try await save.value }
    #expect(try await store.total(Person.self) == 2)
    #expect(!draft.hasChanges)
  }

  @Test(arguments: [true, false]) func whatHappensDuringASaveIsKept(rollsBack: Bool) async throws {
    let draft = RowDraft(editing: Person(id: 1), in: store)
    draft.value.name = "B"
    let save = Task { try await draft.save() }
    let meanwhile = Task {
      if rollsBack { draft.rollback() }
      draft.value.age = 5
    }
    try await save.value
    await meanwhile.value
    #expect(draft.value == Person(id: 1, name: "B", age: 5) && draft.hasChanges)
    #expect(try await store.fetch(Person.self) == [Person(id: 1, name: "B")])
  }

  @Test func aFailedSaveKeepsTheDraft() async throws {
    let draft = RowDraft(editing: Person(id: 1), in: store)
    draft.value.name = ""
    await #expect(throws: Invalid.self) { try await draft.save() }
    draft.value = Person(id: 1, age: .nan)
    #expect(draft.hasChanges)
    await expectError(.invalidValue, naming: "age") { try await draft.save() }
    draft.value = Person(id: 5)
    await expectError(.invalidValue, naming: "id") { try await draft.save() }
    draft.value = Person(id: 1, name: "B")
    try await store.delete(draft.value)
    await expectError(.notFound) { try await draft.save() }
    #expect(draft.value.name == "B")
    draft.rollback()
    #expect(draft.value == Person(id: 1) && !draft.hasChanges)
  }
}
