/// Bounds on the keys by which rows sort. A column of nil stands for the row's integer key.
struct KeyRange {
  private struct Bound {
    let column: Int?
    let comparison: Comparison
    let value: SQLValue

    var isUpper: Bool { comparison == .less || comparison == .lessOrEqual }
  }

  private var bounds: [Bound] = []
  /// A column that must hold NULL, text or a blob.
  var columnWithNoNumber: Int?

  /// Adds a bound, which must be tighter than any that the column already has on that side.
  ///
  /// It replaces the looser bound, because SQLite may seek by either if it is given both. A bound
  /// of `.greater` than NULL takes every value except NULL.
  mutating func require(_ column: Int?, _ comparison: Comparison, _ value: SQLValue) {
    let bound = Bound(column: column, comparison: comparison, value: value)
    bounds.removeAll { old in
      let isImplied: Bool = comparison == .equal || old.isUpper == bound.isUpper
      return old.column == column && old.comparison != .equal && isImplied
    }
    bounds.append(bound)
  }

  /// Restricts a column to numbers, by requiring it to be less than the empty text. In SQLite every
  /// number sorts before any text, and NULL fails the comparison.
  mutating func keepNumbers(in column: Int?) {
    let hasUpper: Bool = bounds.contains { $0.column == column && $0.isUpper }
    if !hasUpper { require(column, .less, .text("")) }
  }

  func allowsNil(in column: Int?) -> Bool {
    bounds.allSatisfy { $0.column != column || ($0.comparison == .equal && $0.value.isNull) }
  }

  /// The tests, all of which must hold.
  func sql(_ builder: SQLBuilder) -> [String] {
    let noNumber: [String] = [columnWithNoNumber].compactMap { $0 }.map { column in
      let key: String = builder.key(column, in: builder.root)
      return "(\(key) ISNULL OR \(key) >= '')"
    }
    return noNumber
      + bounds.map { bound in
        let key: String = bound.column.map { builder.key($0, in: builder.root) } ?? builder.root.row
        guard bound.comparison == .equal || !bound.value.isNull else { return "\(key) NOTNULL" }
        return "\(key) \(bound.comparison.rawValue) \(builder.bind(bound.value))"
      }
  }
}
