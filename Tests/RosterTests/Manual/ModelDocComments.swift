import Foundation
import Roster
import Testing

// The examples in the doc comments of models, other than those that the manual has too.
@MainActor struct ModelDocComments {
  typealias Person = ListsSamples.Person
  typealias Message = ListsSamples.Message

  struct Contact: Model, Sortable {
    var id = UUID()
    var name = ""

    static var defaultSort: [Sort<Contact>] { [.ascending(\.name)] }
  }

  struct Dish: Model, Groupable {
    var id = UUID()
    var course = ""

    static var defaultGrouping: Grouping<Dish> { .by(\.course) }
  }

  struct Recipe: TextSearchable {
    var id = UUID()
    var name = ""

    static var searchedProperties: [PartialKeyPath<Recipe>] { [\.name] }
  }

  func printALeekRecipe() async throws {
    let models = try await ModelController(.named("Recipes"), models: [Recipe.self])
    let recipes = FetchedDataSource(Recipe.self, in: models)
    recipes.searchTerm = "leek"
    try await recipes.settled()
    print(recipes[[0, 0]].name)
  }

  @Test func aFetchIsSorted() async throws {
    let models = try await ModelController(.temporary, models: [Contact.self])
    try await models.add(contentsOf: [Contact(name: "Bo"), Contact(name: "Al")])
    let contacts = try await models.fetch(Contact.self, sort: [.ascending(\.name)])
    #expect(contacts.map(\.name) == ["Al", "Bo"])
  }

  @Test func aListHasItsModelsSections() async throws {
    let models = try await ModelController(.temporary, models: [Dish.self])
    try await models.add(contentsOf: [Dish(course: "Starter"), Dish(course: "Dessert")])
    let dishes = FetchedDataSource(Dish.self, in: models)
    try await dishes.settled()
    #expect(dishes.sections.map(\.title) == ["Dessert", "Starter"])
  }

  @Test func theLatestDayComesFirst() async throws {
    let models = try await ModelController(.temporary, models: [Person.self, Message.self])
    let old = Message(text: "Old", date: Date(timeIntervalSince1970: 0))
    try await models.add(contentsOf: [old, Message(text: "New")])
    let messages = FetchedDataSource(Message.self, in: models)
    messages.grouping = .by(.day, of: \.date, order: .reverse)
    try await messages.settled()
    #expect(messages.sections.count == 2 && messages[[0, 0]].text == "New")
  }
}
