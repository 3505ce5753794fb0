import Foundation
import Observation
import Roster
import TestSupport
import Testing

private struct Cookbook: Model {
  var id = UUID()
  var title = ""
}

private struct Recipe: Model, Sortable, Groupable, TextSearchable, RelationshipFilterable {
  var id = UUID()
  var name = ""
  var course = ""
  var rating = 0
  var cookbook: Reference<Cookbook>?

  static var defaultSort: [Sort<Recipe>] { [.ascending(\.name)] }
  static var defaultGrouping: Grouping<Recipe> { .by(\.course) }
  static var searchedProperties: [PartialKeyPath<Recipe>] { [\.name, \.course] }
  static func filter(relatedTo cookbook: Cookbook) -> Filter<Recipe> {
    .related(\.cookbook, to: cookbook)
  }
}

private struct Review: Model, Equatable {
  var id: Int64 = 0
  var text = ""
  var author: String?
  var written = Date(timeIntervalSinceReferenceDate: 0)
  var edited: Date?
  var book = Reference<Cookbook>(id: UUID())
  var rival: Reference<Cookbook>?
  var cited: [Reference<Cookbook>] = []

  static let modelName = "Opinion"
  static let indexes: [[Sort<Review>]] = [[.descending(\.written), .ascending(\.text)]]
  static var uniqueKeys: [[PartialKeyPath<Review>]] { [[\.book, \.author]] }
  static let deleteRules: [DeleteRule<Review>] = [.cascade(\.book), .deny(\.rival)]
}

/// Programs are written against these spellings, so each must go on compiling.
@MainActor @Suite struct SpellingTests {
  private let scratch: Scratch
  private let models: ModelController
  private let book = Cookbook(title: "Classics")
  private let review: Review

  init() throws {
    scratch = try Scratch()
    models = try ModelController(
      .file(scratch["store"]), models: [Cookbook.self, Recipe.self, Review.self], migrations: [],
      durability: .relaxed)
    review = Review(book: Reference(book), rival: Reference(id: book.id), cited: [Reference(book)])
    try models.writeAndWait { [book, review] in
      try $0.add(book)
      try $0.save(review)
    }
  }

  @Test func theTour() async throws {
    let models = try await ModelController(
      .file(scratch["tour"]), models: [Cookbook.self, Recipe.self])
    let classics = try await models.add(Cookbook.self) { $0.title = "Classics" }
    try await models.add(
      Recipe(name: "Crème brûlée", course: "Dessert", cookbook: Reference(classics)))
    let liked = try await models.fetch(Recipe.self, where: #Predicate { $0.rating >= 4 })
    let pizzas = try await models.total(
      Recipe.self, where: Filter(format: "name LIKE[c] %@", "*pizza"))
    let recipes = FetchedDataSource(Recipe.self, in: models)
    var batches: [ListChanges] = []
    let observation = recipes.observe { changes in batches.append(changes) }
    recipes.searchTerm = "creme"
    recipes.relatedObject = classics
    try await recipes.settled()
    #expect(liked.isEmpty && pizzas == 0 && batches.count == 1)
    #expect(recipes.sections[0].title == "Dessert" && recipes[[0, 0]].name == "Crème brûlée")
    observation.cancel()
  }

  @Test func filters() async throws {
    let titled = Filter<Cookbook>(#Predicate { $0.title == "Classics" })
    let (reference, nobody) = (Reference(book), String?.none)
    let filters: [Filter<Review>] = [
      .related(\.book, to: book), .related(\.rival, to: book), .related(\.cited, to: book),
      .related(\.book, to: reference), .related(\.rival, to: reference),
      .related(\.cited, to: reference), .related(\.book, where: titled),
      .related(\.rival, where: titled), .related(\.cited, where: titled || !titled),
      .related(\.book, to: book) && !Filter(#Predicate { $0.id > 0 }),
      try Filter(format: "author == %@ AND edited == %@ AND id == %d", nobody, nil, 0),
    ]
    for filter in filters { #expect(try await models.total(Review.self, where: filter) == 1) }
  }

  @Test func writesAndReads() async throws {
    let (soup, all) = (Recipe(name: "Soup"), Filter<Recipe>(#Predicate { _ in true }))
    func edit(_ change: @Sendable (inout Recipe) throws -> Void) async throws {
      try await models.update(Recipe.self, id: soup.id, change)
      try await models.update(Recipe.self, where: all, change)
      try await models.update(Recipe.self, where: #Predicate { $0.name == "Soup" }, change)
    }
    try await models.add(Recipe.self)
    try await models.add(contentsOf: [soup])
    try await models.save(soup)
    try await models.save(contentsOf: CollectionOfOne(soup))
    try await edit { $0.rating += 1 }
    #expect(try await models.fetch(Recipe.self, id: soup.id)?.rating == 3)
    #expect(try await models.fetch(Recipe.self, where: nil, sort: nil, limit: .max).count == 2)
    let second = try await models.fetch(
      Recipe.self, where: #Predicate { $0.rating > 0 },
      sort: [.descending(\.name, locale: .current)], limit: 1, offset: 1)
    #expect(second.map(\.name) == [""])
    #expect(try await models.read { try $0.total(Recipe.self) } == 2)
    #expect(try await models.write { try $0.delete(Recipe.self, id: soup.id) })
    #expect(try await !models.delete(Recipe.self, id: soup.id))
    #expect(try await models.delete(Recipe.self, where: #Predicate { $0.rating > 1 }) == 0)
    #expect(try await models.delete(Recipe.self, where: all) == 1)
    let totals = models.values { try $0.total(Review.self) }
    #expect(try await totals.first { @Sendable _ in true } == 1)
  }

  @Test func filesAndMigrations() async throws {
    try Data(#"[{"name": "Pie"}]"#.utf8).write(to: scratch["recipes.json"])
    #expect(try await models.importJSON(Recipe.self, from: scratch["recipes.json"]) == 1)
    try await models.backUp(to: scratch["copy"])
    try await models.close()
    let migration = Migration("Tidy") { migrator in
      try migrator.rename(property: "label", to: "name", in: "Recipe")
      try migrator.rename(model: "Volume", to: "Cookbook")
      try migrator.drop(property: "gone", in: "Recipe")
      try migrator.drop(model: "Gone")
      try migrator.transform("Recipe") { (old: Recipe) in Recipe(id: old.id, name: old.name + "s") }
      try migrator.execute("UPDATE Recipe SET rating = 5")
    }
    let copy = try await ModelController(
      .file(scratch["copy"]), models: [Cookbook.self, Recipe.self], migrations: [migration],
      durability: .full)
    #expect(try await copy.fetch(Recipe.self).map { "\($0.name) \($0.rating)" } == ["Pies 5"])
    let error = #expect(throws: RosterError.self) { try Bundle.main.decode([Int].self, from: "no") }
    let codes: [RosterError.Code?] = [.duplicate, .notFound, .diskFull, .needsMigration]
    #expect(codes.firstIndex(of: error?.code) == 1)
    _ = [StoreLocation.named("Unopened"), .temporary]
  }

  @Test func editing() async throws {
    let (context, pie) = (EditingContext(models), Recipe(name: "Pie"))
    context.delete(Review.self, id: 0)
    context.rollback()
    context.add(pie)
    try await context.update(Recipe.self, id: pie.id) { $0.rating = 2 }
    #expect(try await context.fetch(Recipe.self, id: pie.id)?.rating == 2 && context.hasChanges)
    try await context.save()
    #expect(!context.hasChanges)
  }

  @Test func lists() async throws {
    let list = FetchedDataSource(
      Review.self, in: models, where: #Predicate { $0.id == 0 }, sort: [.ascending(\.author)],
      grouping: .by(\.text, order: .reverse))
    let groupings: [Grouping<Review>?] = [
      .firstLetter(of: \.text), .firstLetter(of: \.author, locale: .current),
      .by(.day, of: \.written), .by(.year, of: \.edited, calendar: .current, order: .reverse), nil,
    ]
    (list.filter, list.sort, list.limit, list.allowsGrouping) = (nil, [], .max, true)
    for grouping in groupings {
      list.grouping = grouping
      try await list.settled()
      #expect(list.count == 1 && !list.isLoading && list.error == nil)
    }
    let books =
      [list.resolve(review.book), list.resolve(review.rival)] + list.resolve(review.cited)
    #expect(books.map { $0?.id } == [book.id, book.id, book.id])

    let array = ArrayDataSource([Review(id: 1)], sectionTitle: { $0.text })
    var batch: ListChanges?
    let observation: ListObservation = array.observe { batch = $0 }
    array.elements = [review]
    observation.cancel()
    let changes = try #require(batch)
    #expect(!changes.isReload && changes.deletedSections.union(changes.insertedSections).isEmpty)
    #expect(changes.deletedRows + changes.insertedRows + changes.updatedRows == [[0, 0], [0, 0]])
    #expect(changes.movedRows.map { [$0.from, $0.to] }.isEmpty)
    for source: any DataSource<Review> in [list, array] {
      let snapshot: ListSnapshot<Review> = source.snapshot
      #expect(snapshot.element(at: [0, 0]) == review && snapshot.indexPath(of: 0) == [0, 0])
      #expect(Array(snapshot.sections[0].ids) == [0] && source.indexPath(of: 1) == nil)
    }
  }

  @Test func policies() throws {
    let policy: any NavigationPolicy = try AllowedSites(["example.com"])
    #expect(policy.isAllowed(try #require(URL(string: "https://www.example.com"))))
  }
}
