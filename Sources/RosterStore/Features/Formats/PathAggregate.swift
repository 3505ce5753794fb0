import Foundation

/// An operator that reduces an array's values to one, as in `items.@sum.price`.
enum PathAggregate: String, Sendable {
  case sum = "@sum"
  case average = "@avg"
  case minimum = "@min"
  case maximum = "@max"

  func takes(_ kind: ColumnKind) -> Bool {
    self == .minimum || self == .maximum
      ? kind != .json : [.integer, .boolean, .real, .decimal].contains(kind)
  }

  /// With no values, the sum is 0, and the other operators give nil.
  func value(of values: [SQLValue], like codec: Codec) throws -> SQLValue {
    guard self == .sum || !values.isEmpty else { return .null }
    let divisor: Int = self == .average ? values.count : 1
    switch self {
    case .minimum, .maximum:
      let comparer = ValueComparer(codec, TextOptions())
      let beats: Comparison = self == .minimum ? .less : .greater
      return try values.reduce(values[0]) { try comparer.test(beats, $0).passes($1) ? $1 : $0 }
    case _ where codec.kind == .real:
      return (values.compactMap(\.number).reduce(0, +) / Double(divisor)).stored ?? .null
    default:
      // Integers too are added as decimals, which neither overflow nor round.
      let numbers: [Decimal] = values.compactMap(Decimal.init(number:))
      let result: SQLValue = (numbers.reduce(0, +) / Decimal(divisor)).stored ?? .null
      return codec.kind.converting(result, from: .decimal) ?? .null
    }
  }
}
