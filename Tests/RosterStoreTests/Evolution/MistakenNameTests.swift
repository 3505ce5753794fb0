import Foundation
import RosterStore
import Testing

/// A model that was renamed with no migration, and a name that a migration has misspelt.
struct MistakenNameTests {
  struct Recipe: Model, Equatable {
    var id = 0
    var name = ""
    var time = ""
  }

  struct Dish: Model, Equatable {
    var id = 0
    var name = ""
    var time = ""
    var stars = 0
  }

  struct Timed: Model, Equatable {
    static var modelName: String { "Recipe" }
    var id = 0
    var name = ""
    var time = 0
  }

  let app: Versions
  let rename = Migration("rename") { try $0.rename(model: "Recipe", to: "Dish") }

  init() async throws {
    app = try Versions()
    try await app.seed(Recipe(id: 1, name: "Soup", time: "45"))
  }

  @Test func aRenamedModelIsRefusedWithTheLineToWrite() async throws {
    try app.expectRefusal(
      .needsMigration, [Dish.self], naming: #"try migrator.rename(model: "Recipe", to: "Dish")"#)
    #expect(try await app.rows(Dish.self, rename).map(\.name) == ["Soup"])
  }

  @Test func anExtensionsUnrelatedModelOpens() async throws {
    struct Tag: Model {
      var id = 0
      var name = ""
    }
    #expect(try await app.rows(Tag.self).isEmpty)
    #expect(try await app.rows(Recipe.self).count == 1)
  }

  @Test func aLateRenameWorksWhileTheNewTableIsEmpty() async throws {
    #expect(try await app.rows(Dish.self, beside: [Recipe.self]).isEmpty)
    #expect(try await app.rows(Dish.self, rename) == [Dish(id: 1, name: "Soup", time: "45")])
  }

  @Test func aLateRenameWorksOnceTheOldTableIsEmptyAndElseSaysHowToMerge() async throws {
    try await app.seed(Recipe(id: 2), Dish(id: 3))
    try app.expectRefusal(.duplicate, [Dish.self], [rename], naming: "Recipe", "fetch")
    try app.sql("DELETE FROM Recipe")
    #expect(try await app.rows(Dish.self, rename) == [Dish(id: 3)])
  }

  @Test func aPropertyThatOnlyOldNamesIsRefused() async throws {
    struct Old: Model {
      var id = 0
      var timeText = ""
    }
    let transform = Migration("minutes") { migrator in
      try migrator.transform("Recipe") { (old: Old) in
        Timed(id: old.id, time: Int(old.timeText) ?? 0)
      }
    }
    try app.expectRefusal(.notFound, [Timed.self], [transform], naming: "Recipe.timeText", "time")
    let fetch = Migration("read") { _ = try $0.fetch(Old.self, from: "Recipe") }
    try app.expectRefusal(.notFound, [Dish.self], [fetch, rename], naming: "Recipe.timeText")
  }

  @Test func onePropertyThatTheUsersVersionNeverHadIsNot() async throws {
    struct Old: Model {
      var id = 0
      var stars = 3
      var legacy = ""
    }
    let read = Migration("read") { migrator in
      #expect(try migrator.fetch(Old.self, from: "Recipe").map(\.stars) == [3])
      try migrator.drop(property: "legacy", in: "Recipe")
    }
    #expect(try await app.rows(Dish.self, read, rename).count == 1)
  }
}
