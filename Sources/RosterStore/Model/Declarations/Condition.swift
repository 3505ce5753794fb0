import Foundation

/// The query tree that predicates, format strings and searches share.
///
/// A condition is always true or false, never SQL's unknown. In the cases below, an `Int` is the
/// index of a column in the table that is being queried.
indirect enum Condition: Sendable {
  /// True when empty.
  case all([Condition])
  /// False when empty.
  case any([Condition])
  case not(Condition)
  /// As in Swift: nil equals nil, and is neither less nor greater than anything.
  case compare(Operand, Comparison, Operand)
  /// The column's value is in the set.
  case member(Int, ValueSet)
  /// A reference is this id, or an array of references holds it.
  case refers(Int, RowID)
  /// A row that the column refers to meets a condition on its own table.
  case related(Int, Condition)
  /// A row that refers to this one meets a condition on its own table.
  case having(InverseReference, Condition)
  /// The derived column with this quoted name holds each of these runs of bytes.
  case contains([[UInt8]], inDerived: String)
  /// The row has one of these integer keys. They are valid only in the transaction that found them.
  case among([Int64])
  /// Swift tests one value.
  case test(Int, @Sendable (SQLValue) throws -> Bool)
  /// Swift tests the values at the ends of some paths. A path is a chain of columns, of which all
  /// but the last are references. A nil reference gives nil, and an array of references gives one
  /// value for each row in it.
  case paths([[Int]], @Sendable ([[SQLValue]]) throws -> Bool)
  /// Swift tests the decoded model.
  case row(@Sendable (any Model) throws -> Bool)
  /// A condition whose columns have not been looked up yet.
  case unresolved(UnresolvedCondition)

  static func constant(_ value: Bool) -> Condition { value ? .all([]) : .any([]) }

  /// The features' conditions that speak for a row of this table, and not against it.
  var customParts: [any CustomCondition] {
    switch self {
    case .all(let parts), .any(let parts): parts.flatMap(\.customParts)
    case .unresolved(.custom(let custom)): [custom]
    default: []
    }
  }

  // These flatten, so that a filter built in a loop does not nest as deep as the loop is long.
  static func && (left: Condition, right: Condition) -> Condition {
    .all([left, right].flatMap { if case .all(let parts) = $0 { parts } else { [$0] } })
  }

  static func || (left: Condition, right: Condition) -> Condition {
    .any([left, right].flatMap { if case .any(let parts) = $0 { parts } else { [$0] } })
  }

  static prefix func ! (condition: Condition) -> Condition {
    if case .not(let inner) = condition { inner } else { .not(condition) }
  }
}

/// A condition as the user wrote it, with key paths and typed ids. `Engine/Query` turns it into a
/// `Condition` on columns, once the table is known.
enum UnresolvedCondition: Sendable {
  /// The expression tree of a `#Predicate`. `inSwift` evaluates the whole predicate on a decoded
  /// model, for where SQL cannot express it.
  case predicate(any Sendable, variable: PredicateExpressions.VariableID, inSwift: Condition)
  /// The row has this id.
  case id(any ModelID)
  /// A reference is this id, or an array of references holds it.
  case refers(Property, any ModelID)
  /// A row that the property refers to meets a condition.
  case related(Property, Condition)
  case custom(any CustomCondition)
  /// A condition whose column indexes are those of the Swift type's fields. A table's columns are
  /// in that order only if the program lists its model, so on any other table this is an error.
  case onListedModel(Condition)
}

enum Operand: Equatable, Sendable {
  case value(SQLValue)
  case column(Int)
}

/// The raw values are SQL's operators, and part of the file format.
enum Comparison: String, Codable, Sendable {
  case equal = "IS"
  case less = "<"
  case lessOrEqual = "<="
  case greater = ">"
  case greaterOrEqual = ">="

  /// The comparison with its sides exchanged.
  var mirrored: Comparison {
    switch self {
    case .equal: .equal
    case .less: .greater
    case .lessOrEqual: .greaterOrEqual
    case .greater: .less
    case .greaterOrEqual: .lessOrEqual
    }
  }

  private func holds<T: Comparable>(_ left: T, _ right: T) -> Bool {
    switch self {
    case .equal: left == right
    case .less: left < right
    case .lessOrEqual: left <= right
    case .greater: left > right
    case .greaterOrEqual: left >= right
    }
  }

  /// Compares two stored values of one kind in Swift, with the same result as Roster's SQL.
  func holds(_ left: SQLValue, _ right: SQLValue, as kind: ColumnKind) -> Bool {
    if left.isNull || right.isNull { return self == .equal && left == right }
    // Text compares as Swift's `String` does, and not in the order in which a list sorts it.
    if kind == .text, let left = left.text, let right = right.text { return holds(left, right) }
    return holds(kind.key(of: left), kind.key(of: right))
  }
}
