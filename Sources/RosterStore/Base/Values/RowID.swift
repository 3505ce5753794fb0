import Foundation

/// A row's id, without its Swift type.
///
/// One id can be spelt in several ways: a UUID in either case, and a text with its accents composed
/// or not. All spellings make the same `RowID`, so these can be compared, hashed and looked up.
enum RowID: Hashable, Comparable, Sendable {
  case integer(Int64)
  case uuid(UUIDBits)
  /// This needs no normalizing, because Swift's `String` treats all spellings of a text as equal.
  case text(String)
  /// NULL, or a value of the wrong type that an outside writer has put where an id belongs.
  indirect case misfit(SQLValue)

  /// The id that a value stands for, among ids of this kind.
  init(_ value: SQLValue, as kind: ColumnKind) {
    if kind == .uuid, let uuid = UUID(stored: value) {
      self = .uuid(UUIDBits(uuid))
    } else if kind == .integer, let number = value.integer {
      self = .integer(number)
    } else if kind == .text, let text = value.text {
      self = .text(text)
    } else {
      self = .misfit(kind.canonical(value))
    }
  }

  /// The one spelling in which Roster stores it.
  var stored: SQLValue {
    switch self {
    case .integer(let number): .integer(number)
    case .uuid(let bits): .text(bits.text)
    case .text(let text): .text(text.composed)
    case .misfit(let value): value
    }
  }

  /// The id as text, for an error message.
  var label: String { stored.label }
}
