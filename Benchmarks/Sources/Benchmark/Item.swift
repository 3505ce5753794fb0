import Foundation
import Roster

/// The benchmark's model, once for each kind of id.
protocol Item: Sortable, Groupable, TextSearchable, Equatable {
  var title: String { get set }
  var category: String { get set }
  var rating: Int { get set }
  var date: Date { get }
  var note: String { get }

  init(id: ID, title: String, category: String, rating: Int, date: Date, note: String)
  static func id(_ number: Int) -> ID
  static var wellRated: Filter<Self> { get }
  static var byID: Sort<Self> { get }
  /// Key paths made in generic code do not name stored properties, so each type gives its own.
  static var paths:
    (title: KeyPath<Self, String>, rating: KeyPath<Self, Int>, date: KeyPath<Self, Date>)
  { get }
}

struct IntItem: Item {
  var id: Int = 0
  var title: String = ""
  var category: String = ""
  var rating: Int = 0
  var date: Date = .distantPast
  var note: String = ""

  static var defaultSort: [Sort<Self>] { [.ascending(\.title)] }
  static var defaultGrouping: Grouping<Self> { .by(\.category) }
  static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.note] }
  static var byID: Sort<Self> { .ascending(\.id) }
  static var wellRated: Filter<Self> { Filter(#Predicate { $0.rating >= 3 }) }
  static var paths:
    (title: KeyPath<Self, String>, rating: KeyPath<Self, Int>, date: KeyPath<Self, Date>)
  { (\.title, \.rating, \.date) }
  static func id(_ number: Int) -> Int { number }
}

struct UUIDItem: Item {
  var id: UUID = UUID()
  var title: String = ""
  var category: String = ""
  var rating: Int = 0
  var date: Date = .distantPast
  var note: String = ""

  static var defaultSort: [Sort<Self>] { [.ascending(\.title)] }
  static var defaultGrouping: Grouping<Self> { .by(\.category) }
  static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.note] }
  static var byID: Sort<Self> { .ascending(\.id) }
  static var wellRated: Filter<Self> { Filter(#Predicate { $0.rating >= 3 }) }
  static var paths:
    (title: KeyPath<Self, String>, rating: KeyPath<Self, Int>, date: KeyPath<Self, Date>)
  { (\.title, \.rating, \.date) }

  static func id(_ number: Int) -> UUID {
    var dice = Dice(~number)
    return UUID(uuid: unsafeBitCast((dice.next(), dice.next()), to: uuid_t.self))
  }
}

/// Four more models, for the lists that an edit should not disturb.
struct Bystander<Tag>: Model {
  var id: Int = 0
}

extension Item {
  /// The same row for the same number. Ten rows in a row share a date.
  init(number: Int) {
    var dice = Dice(number)
    self.init(
      id: Self.id(number), title: dice.words(length: 25), category: dice.category(),
      rating: dice.below(5) + 1,
      date: Date(timeIntervalSinceReferenceDate: Double(number / 10 * 600)),
      note: dice.words(length: 40))
  }
}
