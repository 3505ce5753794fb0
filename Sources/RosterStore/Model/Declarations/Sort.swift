import Foundation

/// One key of an order. Text follows Unicode's default order, and nil comes first when ascending.
///
/// With a `locale`, text follows that language's rules, in Swift and with no index.
public struct Sort<M: Model>: Equatable, Sendable {
  let key: SortSubject
  var isDescending: Bool = false
  var locale: Locale?

  /// Nil for a score.
  var property: Property? { if case .property(let property) = key { property } else { nil } }

  /// Smallest first, by a stored, nested or computed property.
  ///
  /// ```swift
  /// let contacts = try await models.fetch(Contact.self, sort: [.ascending(\.name)])
  /// ```
  ///
  /// With a `locale`, text follows that language's rules, and no index is used. A fetch or a list
  /// fails with `invalidQuery` if the property's type is neither one that Roster stores as a single
  /// value nor `Comparable`.
  public static func ascending<V>(_ property: KeyPath<M, V>, locale: Locale? = nil) -> Sort<M> {
    Sort(key: .property(Property(property)), isDescending: false, locale: locale)
  }

  /// Largest first, by a stored, nested or computed property.
  public static func descending<V>(_ property: KeyPath<M, V>, locale: Locale? = nil) -> Sort<M> {
    Sort(key: .property(Property(property)), isDescending: true, locale: locale)
  }
}

/// What one key of an order goes by.
enum SortSubject: Equatable, Sendable {
  case property(Property)
  case score(any RowScore.Type)

  static func == (left: SortSubject, right: SortSubject) -> Bool {
    switch (left, right) {
    case (.property(let left), .property(let right)): left == right
    case (.score(let left), .score(let right)): left == right
    default: false
    }
  }
}

extension Sort {
  /// Turns this key into one for a model `R` that refers to `M`, as when recipes are sorted by
  /// their cookbook's title.
  fileprivate func through<R>(_ reference: AnyKeyPath) -> Sort<R> {
    Sort<R>(
      key: property.map { .property(Property($0.keyPath, through: reference)) } ?? key,
      isDescending: isDescending, locale: locale)
  }

  /// Smallest first, by a property of the referenced row.
  public static func ascending<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>?>, locale: Locale? = nil
  ) -> Sort<M> { Sort<T>.ascending(property, locale: locale).through(reference) }

  /// Smallest first, by a property of the referenced row.
  public static func ascending<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>>, locale: Locale? = nil
  ) -> Sort<M> { Sort<T>.ascending(property, locale: locale).through(reference) }

  /// Largest first, by a property of the referenced row.
  public static func descending<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>?>, locale: Locale? = nil
  ) -> Sort<M> { Sort<T>.descending(property, locale: locale).through(reference) }

  /// Largest first, by a property of the referenced row.
  public static func descending<T, V>(
    _ property: KeyPath<T, V>, through reference: KeyPath<M, Reference<T>>, locale: Locale? = nil
  ) -> Sort<M> { Sort<T>.descending(property, locale: locale).through(reference) }
}
