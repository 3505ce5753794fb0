import Foundation

/// A property's value, in a form that can be ordered without knowing its type.
enum SortValue: Sendable {
  case stored(SQLValue)
  case localized(String, Locale)
  case other(Unchecked<any Comparable>)

  var stored: SQLValue? { if case .stored(let value) = self { value } else { nil } }

  /// Negative, zero or positive, as this value sorts before, with or after the other.
  func order(_ other: SortValue) -> Int {
    func order<T: Comparable>(_ left: T, _ right: Any) -> Int {
      (right as? T).map { left < $0 ? -1 : $0 < left ? 1 : 0 } ?? 0
    }
    switch (self, other) {
    case (.stored(let left), .stored(let right)): return left.order(right)
    case (.localized(let left, let locale), .localized(let right, _)):
      return left.compare(right, options: [.caseInsensitive, .numeric], locale: locale).rawValue
    case (.other(let left), .other(let right)): return order(left.value, right.value)
    case (.stored, _): return -1
    default: return 1
    }
  }
}

/// The place of a row, or of a section, in an order.
struct SortKey: Comparable, Sendable {
  struct KeyPart: Sendable {
    let value: SortValue
    var isDescending: Bool = false
  }

  let parts: [KeyPart]

  static func == (left: SortKey, right: SortKey) -> Bool { left.order(right) == 0 }
  static func < (left: SortKey, right: SortKey) -> Bool { left.order(right) < 0 }

  func order(_ other: SortKey) -> Int {
    for index in 0..<min(parts.count, other.parts.count) {
      let order: Int = parts[index].value.order(other.parts[index].value)
      if order != 0 { return parts[index].isDescending ? -order : order }
    }
    return 0
  }
}
