import Foundation

/// How a list is cut into sections. It orders the sections, and the sort orders the rows in each.
public struct Grouping<M: Model>: Sendable {
  let property: Property
  let rule: GroupRule
  var order: SortOrder = .forward
  /// The app's own title for a section. It gets the property's value, or the start of the period,
  /// and gets nil for the section of rows that have no value.
  var title: (@Sendable (Any?) -> String?)?
  var includesEmpty: Bool = false

  /// A section for each value of a property.
  ///
  /// ```swift
  /// messages.grouping = .by(\.isRead) { $0 ? "Read" : "New" }
  /// ```
  ///
  /// `order` is the order of the sections, and `title` replaces the title that Roster would give.
  /// The list fails with `invalidQuery` if the property's type is neither one that Roster stores as
  /// a single value nor `Comparable`.
  public static func by<V>(
    _ property: KeyPath<M, V>, order: SortOrder = .forward, title: (@Sendable (V) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(property: Property(property), rule: .value, order: order, title: erased(title))
  }

  /// A section for each value of a referenced row's property. `title` gets nil for no row.
  public static func by<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>?>,
    order: SortOrder = .forward, title: (@Sendable (V?) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(
      property: Property(property, through: reference), rule: .value, order: order,
      title: erased(title))
  }

  /// A section for each value of a referenced row's property. `title` gets nil for no row.
  public static func by<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>>,
    order: SortOrder = .forward, title: (@Sendable (V?) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(
      property: Property(property, through: reference), rule: .value, order: order,
      title: erased(title))
  }

  /// A section for each referenced row, in that model's default order. Rows with none come first.
  public static func parent<T>(
    _ reference: KeyPath<M, Reference<T>?>, title: KeyPath<T, String>, includingEmpty: Bool = false
  ) -> Grouping<M> {
    Grouping(
      property: Property(reference), rule: .parent(title: Property(title)),
      includesEmpty: includingEmpty)
  }

  /// A section for each referenced row, in that model's default order.
  public static func parent<T>(
    _ reference: KeyPath<M, Reference<T>>, title: KeyPath<T, String>, includingEmpty: Bool = false
  ) -> Grouping<M> {
    Grouping(
      property: Property(reference), rule: .parent(title: Property(title)),
      includesEmpty: includingEmpty)
  }

  /// A section for each case, in the order of `allCases`. Rows with any other value come first.
  public static func cases<V: CaseIterable & Equatable>(
    of property: KeyPath<M, V>, includingEmpty: Bool = false,
    title: (@Sendable (V) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(
      property: Property(property), rule: .cases, title: erased(title),
      includesEmpty: includingEmpty)
  }

  /// A section for each first letter. Digits, symbols and empty text go under `#`, last.
  public static func firstLetter(
    of property: KeyPath<M, String>, locale: Locale? = nil, order: SortOrder = .forward
  ) -> Grouping<M> {
    Grouping(property: Property(property), rule: .firstLetter(locale), order: order)
  }

  /// A section for each first letter. Digits, symbols, empty text and nil go under `#`, last.
  public static func firstLetter(
    of property: KeyPath<M, String?>, locale: Locale? = nil, order: SortOrder = .forward
  ) -> Grouping<M> {
    Grouping(property: Property(property), rule: .firstLetter(locale), order: order)
  }

  /// A section for each `.day`, `.weekOfYear`, `.month` or `.year`.
  ///
  /// This shows the latest day first:
  ///
  /// ```swift
  /// messages.grouping = .by(.day, of: \.date, order: .reverse)
  /// ```
  ///
  /// `title` gets the date at which the section's period starts. With any other unit, the list
  /// fails with `invalidQuery`.
  public static func by(
    _ unit: Calendar.Component, of property: KeyPath<M, Date>,
    calendar: Calendar = .autoupdatingCurrent,
    order: SortOrder = .forward, title: (@Sendable (Date) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(
      property: Property(property), rule: .period(unit, calendar), order: order,
      title: erased(title))
  }

  /// A section for each `.day`, `.weekOfYear`, `.month` or `.year`, and one for nil.
  public static func by(
    _ unit: Calendar.Component, of property: KeyPath<M, Date?>,
    calendar: Calendar = .autoupdatingCurrent,
    order: SortOrder = .forward, title: (@Sendable (Date?) -> String)? = nil
  ) -> Grouping<M> {
    Grouping(
      property: Property(property), rule: .period(unit, calendar), order: order,
      title: erased(title))
  }

  /// A group for each element, as for a tag cloud. Only for totals, since a list shows a row once.
  ///
  /// ```swift
  /// let tags = FetchedTotals(Expense.self, in: models, by: [.each(of: \.tags)])
  /// ```
  ///
  /// A row counts once in the group of each of its distinct elements, and in none if it has none.
  public static func each<C: Collection>(of property: KeyPath<M, C>) -> Grouping<M> {
    Grouping(property: Property(property), rule: .each)
  }

  /// Whether `other` is known to give the same sections. Titles are closures, so cannot be compared.
  func isSame(as other: Grouping) -> Bool {
    hasSameGroups(as: other) && title == nil && other.title == nil
  }

  /// Whether `other` gives the same sections, though perhaps with other titles.
  func hasSameGroups(as other: Grouping) -> Bool {
    property == other.property && rule == other.rule && order == other.order
      && includesEmpty == other.includesEmpty
  }

  /// Wraps a title closure so that it takes any value. The result is nil if the value is not a `V`.
  private static func erased<V>(_ title: (@Sendable (V) -> String)?)
    -> (@Sendable (Any?) -> String?)?
  {
    guard let title else { return nil }
    return { value in
      (value ?? (V.self as? any AnyOptional.Type)?.init(nilLiteral: ()))
        .flatMap { ($0 as? V).map(title) }
    }
  }
}

/// How a property's value decides a row's section.
enum GroupRule: Equatable {
  case value
  case firstLetter(Locale?)
  case period(Calendar.Component, Calendar)
  case parent(title: Property)
  case cases
  /// A group for each element of a collection.
  case each

  /// Whether all rows of a section hold one value.
  var isByValue: Bool {
    switch self {
    case .value, .parent, .cases: true
    case .firstLetter, .period, .each: false
    }
  }

  /// This rule with a locale or calendar that does not follow later changes to the system's
  /// settings.
  var fixed: GroupRule {
    switch self {
    case .value, .parent, .cases, .each: self
    case .firstLetter(let locale): .firstLetter(locale?.fixed)
    case .period(let unit, let calendar): .period(unit, calendar.fixed)
    }
  }
}
