import Foundation
import Roster

/// What the list should show, worked out from plain arrays. Its names sort alike in any scheme.
struct ExpectedList {
  typealias Dish = Kitchen.Dish
  typealias Book = Kitchen.Book

  var dishes: [Dish] = []
  var books: [Int: String] = [:]
  var sort = 0, grouping = 0, filter = 0
  var term = ""
  var related: Int?
  var limit: Int?
  var fromEnd = false
  var around: UUID?

  static let utc = {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    return calendar
  }()

  static let sorts: [[Sort<Dish>]] = [
    [.ascending(\.name)], [.descending(\.rating), .ascending(\.course)], [],
    [.descending(\.isGood), .descending(\.name, locale: Locale(identifier: "sv"))],
    [.ascending(\.title, through: \.book)], [.descending(\.name)], [.descending(\.date)],
  ]
  static let groupings: [Grouping<Dish>?] = [
    .by(\.course), nil, .firstLetter(of: \.name), .by(\.isGood, order: .reverse),
    .by(.day, of: \.date, calendar: utc), .by(\.title, through: \.book),
  ]
  static let filters: [Filter<Dish>?] = [
    nil, Filter(#Predicate { $0.rating > 1 }), Filter(#Predicate { !$0.isGood }),
    .related(\.book, where: Filter(#Predicate { $0.title < "b" })),
    .related(\.mentions, where: Filter(#Predicate { $0.title >= "b" })),
  ]

  private func title(_ reference: Reference<Book>?) -> String? {
    reference.flatMap { books[$0.id] }
  }
  private func text(_ text: String?) -> [Int] {
    text.map { [1] + $0.utf8.map(Int.init) + [0] } ?? [0]
  }

  private func sortKey(_ dish: Dish) -> [Int] {
    [
      text(dish.name), [-dish.rating] + text(dish.course), [],
      [dish.isGood ? 0 : 1] + text(dish.name).map { -$0 }, text(title(dish.book)),
      text(dish.name).map { -$0 }, [-Int(dish.date.timeIntervalSinceReferenceDate)],
    ][sort]
  }

  private func groupKey(_ dish: Dish) -> [Int] {
    [
      text(dish.course), [], [dish.name.utf8.first.map(Int.init) ?? 999], [dish.isGood ? 0 : 1],
      [Int(dish.date.timeIntervalSinceReferenceDate / 86_400)], text(title(dish.book)),
    ][grouping]
  }

  private func isListed(_ dish: Dish) -> Bool {
    [
      true, dish.rating > 1, !dish.isGood, title(dish.book).map { $0 < "b" } ?? false,
      dish.mentions.contains { title($0) ?? "" >= "b" },
    ][filter] && (related == nil || dish.book?.id == related)
      && term.split(separator: " ").allSatisfy { "\(dish.name) \(dish.course ?? "")".contains($0) }
  }

  /// Every row, whatever the limit.
  var rows: [Dish] {
    dishes.filter(isListed).map { (groupKey($0) + sortKey($0), $0) }
      .sorted { $0.0.lexicographicallyPrecedes($1.0) }.map(\.1)
  }

  /// Where `around` is not listed, the list stays where that row last stood, which depends on when
  /// it looked. It then has to be right from its own `first` row on.
  func sections(from first: Dish? = nil) -> [[Dish]] {
    let rows = rows
    let count = min(limit ?? .max, rows.count)
    var start = fromEnd ? rows.count - count : 0
    if let around {
      let wanted =
        rows.firstIndex { $0.id == around }.map { $0 - count / 2 }
        ?? rows.firstIndex { $0.id == first?.id } ?? 0
      start = min(max(wanted, 0), rows.count - count)
    }
    var sections: [[Dish]] = []
    for dish in rows[start..<start + count] {
      if sections.last.map({ groupKey($0[0]) }) != groupKey(dish) { sections.append([]) }
      sections[sections.count - 1].append(dish)
    }
    return sections
  }
}
