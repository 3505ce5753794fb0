import Foundation
import RosterTesting
import TestSupport

@testable import Roster

/// The models and the store that the tests of fetched lists share.
@MainActor struct Kitchen {
  struct Book: Model, Equatable {
    var id = 0
    var title = ""
  }

  struct Dish: Model, Equatable, Sortable, Groupable, TextSearchable, RelationshipFilterable {
    var id = UUID()
    var name = ""
    var course: String?
    var rating = 0
    var date = Date(timeIntervalSinceReferenceDate: 0)
    var book: Reference<Book>?
    var mentions: [Reference<Book>] = []
    var isGood: Bool { rating >= 3 }

    static var defaultSort: [Sort<Dish>] { [.ascending(\.name)] }
    static var indexes: [[Sort<Dish>]] { [[.ascending(\.date)]] }
    static var defaultGrouping: Grouping<Dish> { .by(\.course) }
    static var searchedProperties: [PartialKeyPath<Dish>] { [\.name, \.course] }
    static var isSearchIndexed: Bool { Kitchen.indexesSearch.get() }
    static func filter(relatedTo book: Book) -> Filter<Dish> { .related(\.book, to: book) }
  }

  /// Read as a store opens.
  private nonisolated static let indexesSearch = TaskLocal(wrappedValue: false)

  let scratch: Scratch
  let store: ModelController
  var url: URL { scratch["kitchen.sqlite"] }

  init(_ dishes: [Dish] = [], books: [Book] = [], isIndexed: Bool = false) throws {
    scratch = try Scratch()
    store = try Kitchen.open(scratch["kitchen.sqlite"], isIndexed: isIndexed)
    try store.writeAndWait {
      try $0.add(contentsOf: books)
      try $0.add(contentsOf: dishes)
    }
  }

  static func open(_ url: URL, isIndexed: Bool = false) throws -> ModelController {
    try indexesSearch.withValue(isIndexed) {
      try ModelController(.file(url), models: [Book.self, Dish.self], durability: .relaxed)
    }
  }

  /// A loaded list, and a table that shows it.
  func show(_ configure: (FetchedDataSource<Dish>) -> Void = { _ in }) async throws
    -> (FetchedDataSource<Dish>, StrictTable<Dish>)
  {
    let list = FetchedDataSource(Dish.self, in: store)
    configure(list)
    try await list.settled()
    return (list, StrictTable(list))
  }
}

extension DataSource<Kitchen.Dish> {
  var names: [[String]] { sections.map { $0.map(\.name) } }
  var titles: [String] { sections.map(\.title) }
}
