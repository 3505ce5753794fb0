import Foundation

/// A type that one of SQLite's own types can hold.
protocol Scalar: Sendable {
  static var kind: ColumnKind { get }
  /// Reads a stored value. Nil if it does not fit this type.
  init?(stored: SQLValue)
  /// The value to store. Nil if reading it back would not give an equal value.
  var stored: SQLValue? { get }
}

extension Scalar where Self: FixedWidthInteger {
  static var kind: ColumnKind { .integer }
  var stored: SQLValue? { Int64(exactly: self).map { .integer($0) } }

  init?(stored: SQLValue) {
    guard case .integer(let number) = stored else { return nil }
    self.init(exactly: number)
  }
}

extension Scalar where Self: BinaryFloatingPoint {
  static var kind: ColumnKind { .real }
  var stored: SQLValue? { isNaN ? nil : .real(Double(self)) }

  init?(stored: SQLValue) {
    guard let number = stored.number else { return nil }
    self.init(number)
  }
}

extension Int: Scalar {}
extension Int8: Scalar {}
extension Int16: Scalar {}
extension Int32: Scalar {}
extension Int64: Scalar {}
extension UInt: Scalar {}
extension UInt8: Scalar {}
extension UInt16: Scalar {}
extension UInt32: Scalar {}
extension UInt64: Scalar {}
extension Float: Scalar {}
extension Double: Scalar {}
extension CGFloat: Scalar {}

extension Bool: Scalar {
  static var kind: ColumnKind { .boolean }
  var stored: SQLValue? { .integer(self ? 1 : 0) }

  init?(stored: SQLValue) {
    guard case .integer(let number) = stored, number == 0 || number == 1 else { return nil }
    self = number == 1
  }
}

extension String: Scalar {
  static var kind: ColumnKind { .text }
  var stored: SQLValue? { .text(self) }

  init?(stored: SQLValue) {
    guard case .text(let text) = stored else { return nil }
    self = text
  }
}

extension Data: Scalar {
  static var kind: ColumnKind { .blob }
  var stored: SQLValue? { .blob(Array(self)) }

  init?(stored: SQLValue) {
    guard case .blob(let bytes) = stored else { return nil }
    self.init(bytes)
  }
}

extension Date: Scalar {
  static var kind: ColumnKind { .date }
  var stored: SQLValue? { timeIntervalSinceReferenceDate.stored }

  init?(stored: SQLValue) {
    guard let seconds = stored.number else { return nil }
    self.init(timeIntervalSinceReferenceDate: seconds)
  }
}

extension UUID: Scalar {
  static var kind: ColumnKind { .uuid }
  var stored: SQLValue? { .text(UUIDBits(self).text) }

  init?(stored: SQLValue) {
    guard case .text(var text) = stored,
      let bits = text.withUTF8({ UUIDBits(utf8: UnsafeRawBufferPointer($0)) })
    else { return nil }
    self = bits.uuid
  }
}

extension Decimal: Scalar {
  static var kind: ColumnKind { .decimal }
  var stored: SQLValue? { Decimal(stored: .text(description)) == self ? .text(description) : nil }

  init?(stored: SQLValue) {
    // `Decimal(string:)` would read "12,50" as 12.
    guard case .text(let text) = stored, Double(text) != nil,
      text.utf8.allSatisfy({ "0123456789+-.eE".utf8.contains($0) })
    else { return nil }
    self.init(string: text)
  }
}

extension URL: Scalar {
  static var kind: ColumnKind { .url }
  var stored: SQLValue? { URL(string: absoluteString) == self ? .text(absoluteString) : nil }

  init?(stored: SQLValue) {
    guard case .text(let text) = stored else { return nil }
    self.init(string: text)
  }
}

extension Decimal {
  /// A stored integer or decimal.
  init?(number: SQLValue) {
    guard let value = number.integer.map({ Decimal($0) }) ?? Decimal(stored: number) else {
      return nil
    }
    self = value
  }
}
