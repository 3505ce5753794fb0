import Foundation
import Roster
import TestSupport
import Testing

struct MigrationsSamples {
  enum Shipped {
    struct Recipe: Model {
      var id = UUID()
      var name = "Soup"
      var time = "40"
    }
  }

  struct Recipe: Model {
    var id = UUID()
    var title = ""
    var time = 0
  }

  @Test func aStoreIsMigrated() async throws {
    let scratch = try Scratch()
    let url = scratch["store"]
    try await ModelController(.file(url), models: [Shipped.Recipe.self]).add(Shipped.Recipe())

    let titles = Migration("Name becomes title") { migrator in
      try migrator.rename(property: "name", to: "title", in: "Recipe")
    }
    let minutes = Migration("Time becomes a number") { migrator in
      struct Old: Model {
        var id = UUID()
        var time = ""
      }
      struct New: Model {
        var id = UUID()
        var time = 0
      }
      try migrator.transform("Recipe") { (old: Old) in New(id: old.id, time: Int(old.time) ?? 0) }
    }
    let models = try await ModelController(
      .file(url), models: [Recipe.self], migrations: [titles, minutes])

    #expect(try await models.fetch(Recipe.self).map { "\($0.title) \($0.time)" } == ["Soup 40"])
    withExtendedLifetime(scratch) {}
  }

  @Test(arguments: [true, false]) func aNestedStructsNewPropertyComesFromTheModel(hasAddress: Bool)
    async throws
  {
    enum Old {
      nonisolated struct Address: Codable { var city = "Oslo" }
      struct Contact: Model {
        var id = 0
        var former = [Address()]
      }
    }
    nonisolated struct Address: Codable {
      var city = ""
      var zip = "none"
    }
    struct Contact: Model {
      var id = 0
      var address = Address()
      var former: [Address] = []
    }
    struct Bare: Model {
      static let modelName = "Contact"
      var id = 0
      var former: [Address] = []
    }
    let scratch = try Scratch()
    try await ModelController(.file(scratch["store"]), models: [Old.Contact.self]).add(
      Old.Contact())
    guard hasAddress else {
      await #expect(throws: RosterError.self) {
        try await ModelController(.file(scratch["store"]), models: [Bare.self])
      }
      return
    }
    let models = try await ModelController(.file(scratch["store"]), models: [Contact.self])
    #expect(try await models.fetch(Contact.self)[0].former.map { $0.city + $0.zip } == ["Oslonone"])
  }

  @Test func aTextPropertyBecomesRowsOfANewModel() async throws {
    struct Listed: Model {
      static let modelName = "Todo"
      var id = UUID()
      var list = ""
    }
    struct Project: Model {
      var id = UUID()
      var name = ""
    }
    struct Todo: Model {
      var id = UUID()
      var project: Reference<Project>?
    }
    let scratch = try Scratch()
    try await ModelController(.file(scratch["store"]), models: [Listed.self])
      .add(contentsOf: ["Home", "Work", "Home"].map { Listed(list: $0) })

    let projects = Migration("Lists become projects") { migrator in
      struct Old: Model {
        var id = UUID()
        var list = ""
      }
      struct Project: Model {
        var id = UUID()
        var name = ""
      }
      struct New: Model {
        var id = UUID()
        var project: Reference<Project>?
      }
      var projects: [String: Project] = [:]
      for todo in try migrator.fetch(Old.self, from: "Todo") where projects[todo.list] == nil {
        let project = Project(name: todo.list)
        try migrator.add(project, to: "Project")
        projects[todo.list] = project
      }
      try migrator.transform("Todo") { (old: Old) in
        New(id: old.id, project: projects[old.list].map { Reference($0) })
      }
      try migrator.drop(property: "list", in: "Todo")
    }

    let models = try await ModelController(
      .file(scratch["store"]), models: [Todo.self, Project.self], migrations: [projects])
    let (home, work) = try await (models.fetch(Project.self)[0], models.fetch(Project.self)[1])
    #expect([home.name, work.name] == ["Home", "Work"])
    #expect(try await models.fetch(Todo.self).map(\.project?.id) == [home.id, work.id, home.id])
    withExtendedLifetime(scratch) {}
  }
}
