import Foundation
import Roster
import RosterTesting
import Testing

nonisolated enum Difficulty: String, Codable { case easy, hard }

nonisolated struct Source: Codable {
  var book = ""
  var page = 0
}

struct Meal: Model {
  var id = UUID()
  var difficulty = Difficulty.easy
  var source = Source()
}

nonisolated extension Meal {
  var isFromBook: Bool { !source.book.isEmpty }
}

@MainActor @Suite struct GettingStartedSamples {
  struct Recipe: Sortable {
    var id = UUID()
    var name = ""

    static var defaultSort: [Sort<Recipe>] { [.ascending(\.name)] }
  }

  @Test func anAppIsTestedWithNoScreen() async throws {
    let models = try await ModelController(.temporary, models: [Recipe.self], durability: .relaxed)
    let recipes = FetchedDataSource(Recipe.self, in: models)
    let table = StrictTable(recipes)

    try await models.add(contentsOf: [Recipe(name: "Tart"), Recipe(name: "Éclair")])
    try await recipes.settled()

    #expect(table.rows.joined().map(\.name) == ["Éclair", "Tart"])
    #expect(table.violations.isEmpty)
  }

  @Test func whatAModelHoldsIsReadAwayFromTheMainActor() async throws {
    let models = try await ModelController(.temporary, models: [Meal.self])
    try await models.add(contentsOf: [
      Meal(difficulty: .hard, source: Source(book: "Soups")), Meal(),
    ])
    let found = try await models.fetch(Meal.self, where: #Predicate { $0.isFromBook })
    #expect(found.map(\.difficulty) == [.hard])
  }
}
