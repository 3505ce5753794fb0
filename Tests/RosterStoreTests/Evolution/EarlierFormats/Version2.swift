import Foundation
import RosterStore

/// The models and rows of Fixtures/Version2.sqlite, beside those of `Version1`. Like the file, they
/// never change.
enum Version2 {
  /// A raw-value type whose own `Codable` holds more than the raw value.
  struct Colour: RawRepresentable, Codable, Equatable {
    var rawValue: String
    var shade = 0

    enum CodingKeys: CodingKey { case rawValue, shade }

    init(rawValue: String) { self.rawValue = rawValue }

    init(from decoder: any Decoder) throws {
      let container = try decoder.container(keyedBy: CodingKeys.self)
      rawValue = try container.decode(String.self, forKey: .rawValue)
      shade = try container.decode(Int.self, forKey: .shade)
    }

    func encode(to encoder: any Encoder) throws {
      var container = encoder.container(keyedBy: CodingKeys.self)
      try container.encode(rawValue, forKey: .rawValue)
      try container.encode(shade, forKey: .shade)
    }

    static func == (left: Self, right: Self) -> Bool {
      (left.rawValue, left.shade) == (right.rawValue, right.shade)
    }
  }

  struct Project: Model, Equatable {
    var id = ""
    var open = 0
    var cost = Decimal.zero
    var latest: Reference<Chore>?

    static var summaries: [ModelSummary<Project>] {
      [
        .count(\.open, of: \Chore.project, where: Filter(#Predicate<Chore> { !$0.isDone })),
        .sum(\.cost, of: \Chore.project, adding: \.cost),
        .last(\.latest, of: \Chore.project, by: \.due),
      ]
    }
  }

  struct Chore: Model, Equatable, Sortable, TextSearchable {
    var id = ""
    var title = ""
    var isDone = false
    var cost = Decimal.zero
    var due = Date(timeIntervalSinceReferenceDate: 0.5)
    var rank: SortRank?
    var colour = Colour(rawValue: "red")
    var scan = Data([0, 255])
    var project: Reference<Project>?

    static var defaultSort: [Sort<Chore>] { [.ascending(\.title)] }
    static var searchedProperties: [PartialKeyPath<Chore>] { [\.title] }
    static var isSearchIndexed: Bool { true }
    static var deleteRules: [DeleteRule<Chore>] { [.cascade(\.project)] }
  }

  static var synced: [any Model.Type] { [Project.self, Chore.self] }

  /// In order. "sent" is on the server. "edited" got its title at stamp 2000, after it was sent, and
  /// the `sqlite3` shell added "outside". The file also has the unsent delete of "deleted", and holds
  /// "orphan" aside, since its project "gone" is deleted.
  static var chores: [Chore] {
    var colour = Colour(rawValue: "blue")
    colour.shade = 3
    let home = Reference<Project>(id: "home")
    return [
      Chore(
        id: "sent", title: "Crème brûlée", isDone: true, cost: 2, colour: colour, project: home),
      Chore(
        id: "edited", title: "Oil the gate", cost: 10, due: Date(timeIntervalSinceReferenceDate: 9),
        project: home),
      Chore(id: "outside", title: "Zinc roof"),
    ]
  }

  static func open(_ url: URL, options: StoreOptions = StoreOptions()) throws -> ModelController {
    try ModelController(
      .file(url),
      models: [Version1.Values.self, Version1.Shelf.self, Version1.Tag.self, Version1.Book.self]
        + synced,
      migrations: [Migration("Already run") { try $0.execute("DELETE FROM Book") }, .earlierSync],
      options: options)
  }
}
