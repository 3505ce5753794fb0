import Foundation
import Observation
import RosterStore
import TestSupport
import Testing

@MainActor struct EditingTests {
  struct Person: Model, Equatable {
    var id = 0
    var email = ""
    var boss: Reference<Person>?
    var mentor: Reference<Person>?

    static var uniqueKeys: [[PartialKeyPath<Person>]] { [[\.email]] }
    static var deleteRules: [DeleteRule<Person>] { [.cascade(\.boss), .deny(\.mentor)] }
  }

  let scratch: Scratch
  let store: ModelController
  let context: EditingContext
  let soup = Recipe(name: "Soup", rating: 1)

  init() async throws {
    scratch = try Scratch()
    store = try openStore(Cookbook.self, Recipe.self, Person.self, at: .file(scratch["s"]))
    context = EditingContext(store)
    try await store.add(soup)
  }

  @Test func changesStayInTheContextUntilItIsSaved() async throws {
    let pie = Recipe(name: "Pie")
    context.add(pie)
    try await context.update(Recipe.self, id: pie.id) { $0.rating = 4 }
    context.delete(Recipe.self, id: soup.id)
    #expect(try await context.fetch(Recipe.self, id: pie.id)?.rating == 4)
    #expect(try await context.fetch(Recipe.self, id: soup.id) == nil)
    #expect(try await store.fetch(Recipe.self) == [soup])
    try await context.save()
    #expect(try await store.fetch(Recipe.self).map(\.rating) == [4])
    #expect(!context.hasChanges)
  }

  @Test func twoContextsThatEditDifferentPropertiesBothWin() async throws {
    let other = EditingContext(store)
    try await context.update(Recipe.self, id: soup.id) { $0.name = "Broth" }
    try await other.update(Recipe.self, id: soup.id) { $0.rating = 5 }
    try await other.save()
    let both = Recipe(id: soup.id, name: "Broth", rating: 5)
    #expect(try await context.fetch(Recipe.self, id: soup.id) == both)
    try await context.save()
    #expect(try await store.fetch(Recipe.self) == [both])
  }

  @Test func anEditToADeletedRowThrowsAndIsKept() async throws {
    context.add(Cookbook())
    try await context.update(Recipe.self, id: soup.id) { $0.name = "Broth" }
    try await store.delete(Recipe.self, id: soup.id)
    await expectError(.notFound, naming: "Recipe") { try await context.save() }
    #expect(try await store.total(Cookbook.self) == 0)
    try await store.add(soup)
    try await context.save()
    #expect(try await store.fetch(Recipe.self).map(\.name) == ["Broth"])
    #expect(try await store.total(Cookbook.self) == 1)
  }

  @Test func whatIsUndoneIsNoChangeAndWritesNothing() async throws {
    let book = Cookbook()
    try await context.update(Recipe.self, id: soup.id) { $0.tag = "hot" }
    try await context.update(Recipe.self, id: soup.id) { $0.tag = nil }
    context.add(book)
    context.delete(Cookbook.self, id: book.id)
    #expect(!context.hasChanges)
    try await store.close()
    try await context.save()
  }

  @Test func aMissingRowOrANewIDIsAnError() async throws {
    await expectError(.notFound) { try await context.update(Recipe.self, id: UUID()) { _ in } }
    await expectError(.invalidValue) {
      try await context.update(Recipe.self, id: soup.id) { $0.id = UUID() }
    }
    context.add(soup)
    await expectError(.duplicate) { try await context.save() }
  }

  @Test func addedRowsMayReferToEachOther() async throws {
    context.add(Person(id: 1, email: "a", boss: Reference(id: 2)))
    context.add(Person(id: 2, email: "b", boss: Reference(id: 1)))
    try await context.save()
    #expect(try await store.fetch(Person.self).map(\.boss?.id) == [2, 1])
  }

  @Test func theOrderOfChangesDoesNotTripRulesOrUniqueKeys() async throws {
    try await store.add(contentsOf: [
      Person(id: 1, email: "a"), Person(id: 2, email: "b", boss: Reference(id: 1)),
      Person(id: 3, email: "c", mentor: Reference(id: 1)),
    ])
    context.add(Person(id: 4, email: "a"))
    context.delete(Person.self, id: 1)
    context.delete(Person.self, id: 3)
    try await context.update(Person.self, id: 2) { $0.boss = Reference(id: 4) }
    try await context.save()
    #expect(try await store.fetch(Person.self).map(\.id) == [2, 4])
  }

  @Test func aFetchShowsWhatDeleteRulesWouldDo() async throws {
    try await store.add(contentsOf: [
      Person(id: 1, email: "a"), Person(id: 2, email: "b", boss: Reference(id: 1)),
    ])
    context.delete(Person.self, id: 1)
    #expect(try await context.fetch(Person.self, id: 2) == nil)
    #expect(try await store.total(Person.self) == 2)
  }

  @Test func anAddAfterADeleteReplacesTheRow() async throws {
    context.delete(Recipe.self, id: soup.id)
    context.add(Recipe(id: soup.id, name: "Stew"))
    try await context.save()
    #expect(try await store.fetch(Recipe.self) == [Recipe(id: soup.id, name: "Stew")])
  }

  @Test func callsFromManyTasksKeepTheirOrder() async throws {
    let typing = (0..<20).map { digit in
      Task { try await context.update(Recipe.self, id: soup.id) { $0.name += "\(digit)" } }
    }
    try await Task { try await context.save() }.value
    for task in typing { try await task.value }
    #expect(
      try await store.fetch(Recipe.self)[0].name == "Soup" + (0..<20).map(String.init).joined())
  }

  @Test(arguments: [false, true]) func changesMadeDuringASaveAreKept(fails: Bool) async throws {
    try await context.update(Recipe.self, id: soup.id) { $0.name = "Broth" }
    if fails { context.add(Person(id: 1, boss: Reference(id: 2))) }
    let save = Task { try await context.save() }
    try await Task {
      context.add(Person(id: 2, email: "b"))
      try await context.update(Recipe.self, id: soup.id) { $0.name = "Soup" }
    }.value
    #expect(await ((try? save.value) == nil) == fails)
    #expect(context.hasChanges)
    try await context.save()
    #expect(try await store.fetch(Recipe.self) == [soup])
    #expect(try await store.total(Person.self) == (fails ? 2 : 1))
  }

  @Test func rollbackAlsoForgetsAnUpdateThatIsUnderWay() async throws {
    context.add(Cookbook())
    let update = Task { try await context.update(Recipe.self, id: soup.id) { $0.rating = 3 } }
    await Task { context.rollback() }.value
    try await update.value
    #expect(!context.hasChanges)
  }

  @Test func hasChangesIsObservable() async {
    await confirmation { changed in
      withObservationTracking {
        _ = context.hasChanges
      } onChange: {
        changed()
      }
      context.add(Cookbook())
    }
  }
}
