import Foundation

/// Which rows a fetch or a list takes.
public struct Filter<M: Model>: Sendable {
  let condition: Condition

  init(_ condition: Condition) { self.condition = condition }

  /// The rows for which Swift would evaluate `predicate` to true.
  ///
  /// ```swift
  /// let favorites = Filter<Product>(#Predicate { $0.isFavorite })
  /// ```
  ///
  /// The parts that SQL can express run in SQL. Any other part, such as a computed property, is
  /// evaluated in Swift on decoded rows, which is slower. A query then throws `undecodable` if it
  /// meets a row that cannot be decoded.
  public init(_ predicate: Predicate<M>) {
    let inSwift: Condition = .row { try ($0 as? M).map { try predicate.evaluate($0) } ?? false }
    condition = .unresolved(
      .predicate(predicate.expression, variable: predicate.variable.key, inSwift: inSwift))
  }

  /// Takes no row.
  package static var nothing: Filter<M> { Filter(.constant(false)) }

  /// Takes the row with this id.
  package static func id(_ id: M.ID) -> Filter<M> { Filter(.unresolved(.id(id))) }

  /// The rows that both filters take.
  public static func && (left: Filter<M>, right: Filter<M>) -> Filter<M> {
    Filter(left.condition && right.condition)
  }

  /// The rows that either filter takes.
  public static func || (left: Filter<M>, right: Filter<M>) -> Filter<M> {
    Filter(left.condition || right.condition)
  }

  /// The rows that the filter takes, and that meet the predicate.
  public static func && (left: Filter<M>, right: Predicate<M>) -> Filter<M> {
    left && Filter(right)
  }

  /// The rows that meet the predicate, and that the filter takes.
  public static func && (left: Predicate<M>, right: Filter<M>) -> Filter<M> {
    Filter(left) && right
  }

  /// The rows that the filter takes, or that meet the predicate.
  public static func || (left: Filter<M>, right: Predicate<M>) -> Filter<M> {
    left || Filter(right)
  }

  /// The rows that meet the predicate, or that the filter takes.
  public static func || (left: Predicate<M>, right: Filter<M>) -> Filter<M> {
    Filter(left) || right
  }

  /// The rows that the filter does not take.
  public static prefix func ! (filter: Filter<M>) -> Filter<M> { Filter(!filter.condition) }
}
