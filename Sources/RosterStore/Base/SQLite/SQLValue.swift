import Foundation

/// One value as SQLite holds it. Text compares by its bytes, and kinds order as in `ORDER BY`.
package enum SQLValue: Sendable, Hashable, Comparable {
  case null
  case integer(Int64)
  case real(Double)
  case text(String)
  case blob([UInt8])

  package init(_ truth: Bool) { self = .integer(truth ? 1 : 0) }

  package var isNull: Bool { if case .null = self { true } else { false } }
  package var integer: Int64? { if case .integer(let value) = self { value } else { nil } }
  package var text: String? { if case .text(let value) = self { value } else { nil } }

  package var blob: [UInt8]? { if case .blob(let value) = self { value } else { nil } }

  package var number: Double? {
    switch self {
    case .integer(let value): Double(value)
    case .real(let value): value
    default: nil
    }
  }

  /// The number of bytes in a text or a blob. It is 0 for any other value.
  var size: Int {
    switch self {
    case .text(let text): text.utf8.count
    case .blob(let bytes): bytes.count
    default: 0
    }
  }

  /// The value as text, for naming an id in an error message.
  package var label: String {
    switch self {
    case .null: "nil"
    case .integer(let value): String(value)
    case .real(let value): String(value)
    case .text(let value): String(value.prefix(200))
    case .blob(let bytes): Data(bytes).base64EncodedString()
    }
  }

  package static func == (left: SQLValue, right: SQLValue) -> Bool { left.order(right) == 0 }
  package static func < (left: SQLValue, right: SQLValue) -> Bool { left.order(right) < 0 }

  package func hash(into hasher: inout Hasher) {
    switch self {
    case .null: hasher.combine(0)
    // An integer equals the real with the same value, so both must hash alike.
    case .integer(let value): hasher.combine(Double(value))
    case .real(let value): hasher.combine(value)
    case .text(var value): value.withUTF8 { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
    case .blob(let bytes): bytes.withUnsafeBytes { hasher.combine(bytes: $0) }
    }
  }

  /// Negative, zero or positive, as this value sorts before, with or after the other.
  package func order(_ other: SQLValue) -> Int {
    switch (self, other) {
    case (.integer(let left), .integer(let right)): left < right ? -1 : left > right ? 1 : 0
    case (.real(let left), .real(let right)): left < right ? -1 : left > right ? 1 : 0
    case (.integer(let left), .real(let right)):
      Int64(exactly: right).map { SQLValue.integer(left).order(.integer($0)) }
        ?? (Double(left) <= right ? -1 : 1)
    case (.real, .integer): -other.order(self)
    case (.text(var left), .text(var right)):
      left.withUTF8 { left in right.withUTF8 { compareBytes(.init(left), .init($0)) } }
    case (.blob(let left), .blob(let right)):
      left.withUnsafeBytes { left in right.withUnsafeBytes { compareBytes(left, $0) } }
    default: rank - other.rank
    }
  }

  private var rank: Int {
    switch self {
    case .null: 0
    case .integer, .real: 1
    case .text: 2
    case .blob: 3
    }
  }
}

func compareBytes(_ left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer) -> Int {
  guard let first = left.baseAddress, let second = right.baseAddress else {
    return left.count - right.count
  }
  let order: Int32 = memcmp(first, second, min(left.count, right.count))
  return order == 0 ? left.count - right.count : Int(order)
}

extension String {
  /// This name as a quoted SQL identifier.
  package var quoted: String {
    let escaped: String = utf8.contains(0x22) ? doubling("\"") : self
    return "\"\(escaped)\""
  }

  /// This text as a SQL string literal. It is for triggers, which cannot have bound parameters.
  package var literal: String { "'\(doubling("'"))'" }

  // This goes by scalar, because a quote followed by a combining mark is a different `Character`
  // and would be missed.
  private func doubling(_ quote: Unicode.Scalar) -> String {
    String(UnicodeScalarView(unicodeScalars.flatMap { $0 == quote ? [$0, $0] : [$0] }))
  }
}
