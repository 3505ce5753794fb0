import Foundation

/// A property that is added up, bound to its table.
final class Measure: Sendable {
  private enum Number {
    /// With the stored values that fit the type.
    case integer(ClosedRange<Int64>)
    case real(isSingle: Bool)
    case decimal
    /// Any other type that can be added.
    case own
  }

  let property: Property
  /// Nil where Swift evaluates the key path.
  let column: Int?
  private let coding: ModelCoding
  private let type: Unchecked<any AdditiveArithmetic.Type>
  private let number: Number

  /// Throws `invalidQuery` if the property's values cannot be added.
  init(_ property: Property, of coding: ModelCoding) throws {
    func range<I: FixedWidthInteger>(of _: I.Type) -> ClosedRange<Int64> {
      Int64(clamping: I.min)...Int64(clamping: I.max)
    }
    let valueType: Any.Type = withoutOptional(Swift.type(of: property.keyPath).valueType)
    guard let type = valueType as? any AdditiveArithmetic.Type else {
      throw RosterError(
        .invalidQuery,
        "\(property.keyPath) cannot be added up: \(valueType) is not `AdditiveArithmetic`.")
    }
    self.property = property
    self.coding = coding
    self.type = Unchecked(type)
    column = coding.column(for: property.keyPath, use: .query)
    if let integer = type as? any FixedWidthInteger.Type {
      number = .integer(range(of: integer))
    } else if type is any BinaryFloatingPoint.Type {
      number = .real(isSingle: type == Float.self)
    } else {
      number = type == Decimal.self ? .decimal : .own
    }
  }

  var columnsRead: [Int] { column.map { [$0] } ?? Array(coding.fields.indices) }

  /// Whether SQL's `sum` of `column` is right, if it gives an integer.
  var isSummedBySQL: Bool {
    guard case .integer(let range) = number else { return false }
    return column != nil && range == Int64.min...Int64.max
  }

  /// The sum of no rows.
  var zero: RunningSum {
    if case .real = number { RunningSum(base: .binary) } else { RunningSum(base: .decimal) }
  }

  func addend(of row: Row) -> Addend {
    func decode<M: Model>(_ type: M.Type) -> M? { try? coding.decode(row.values, as: type) }
    if let column { return addend(stored: row.values[column]) }
    guard let model = decode(coding.type) else { return .misfit }
    return addend(model[keyPath: property.keyPath].flatMap(unwrapped))
  }

  /// What a value of `column` adds.
  @inline(__always)
  func addend(stored: SQLValue) -> Addend {
    switch (stored, number) {
    case (.integer(let value), .integer(let range)) where range.contains(value): .integer(value)
    case (.real(let value), .real(isSingle: false)): .real(value)
    case (.text(let text), .decimal) where Measure.isPlainNumber(text): .digits(text)
    default: addend(decoding: stored)
    }
  }

  /// A sum in the property's type. Throws if it does not fit, or if one of its values did not.
  func value(of sum: RunningSum) throws -> Any {
    func convert<F: BinaryFloatingPoint>(_ value: Double, to _: F.Type) -> Any { F(value) }
    func integer<I: FixedWidthInteger>(as _: I.Type) -> Any? { sum.finite.integer(as: I.self) }
    guard sum.exceptions.misfits == 0 else {
      throw RosterError(
        .undecodable,
        """
        \(property.keyPath) cannot be added up, because a stored value does not fit the model. \
        Fetching the rows names the one at fault.
        """)
    }
    let value: Any?
    switch number {
    case .integer: value = (type.value as? any FixedWidthInteger.Type).flatMap { integer(as: $0) }
    case .decimal: value = sum.finite.decimal
    case .own: value = sum.own?.value ?? type.value.zero
    case .real:
      var total: Double = sum.finite.double
      if sum.exceptions.positiveInfinities > 0 { total = .infinity }
      if sum.exceptions.negativeInfinities > 0 {
        total = sum.exceptions.positiveInfinities > 0 ? .nan : -.infinity
      }
      value = (type.value as? any BinaryFloatingPoint.Type).map { convert(total, to: $0) }
    }
    guard let value else {
      throw RosterError(
        .invalidValue, "The sum of \(property.keyPath) is too large for \(type.value).")
    }
    return value
  }

  private func addend(decoding stored: SQLValue) -> Addend {
    guard let column else { return .misfit }
    let field: Field = coding.fields[column]
    if stored.isNull, field.isOptional { return .none }
    // A required value that an outside writer has left NULL reads as its `init()` value.
    let value: Any? = try? field.codec.decode(stored.isNull ? coding.defaults[column] : stored)
    return value.map(addend) ?? .misfit
  }

  private func addend(_ value: Any?) -> Addend {
    switch (number, value) {
    case (.integer, let integer as any FixedWidthInteger): .digits(integer.description)
    case (.real, let real as any BinaryFloatingPoint): .real(Double(real))
    case (.decimal, let decimal as Decimal): decimal.isNaN ? .misfit : .digits(decimal.description)
    case (.own, let own as any AdditiveArithmetic): .own(Unchecked(own))
    default: .none
    }
  }

  /// Whether a text is a number such as "-12.50", and short enough for `Decimal` to read exactly.
  private static func isPlainNumber(_ text: String) -> Bool {
    var digits = 0
    var points = 0
    for (index, byte) in text.utf8.enumerated() {
      switch byte {
      case UInt8(ascii: "0")...UInt8(ascii: "9"): digits += 1
      case UInt8(ascii: "."): points += 1
      case UInt8(ascii: "-") where index == 0: break
      default: return false
      }
    }
    return (1...38).contains(digits) && points <= 1
  }
}
