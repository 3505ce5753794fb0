import Foundation

/// What a column holds. The raw values are part of the file format.
package enum ColumnKind: String, Codable, Sendable {
  case integer, boolean, real, text, blob, uuid, date, decimal, url, json, rank

  /// The column's type in `CREATE TABLE`.
  var declaration: String {
    switch self {
    case .integer, .boolean: "INTEGER"
    case .real, .date: "REAL"
    case .blob, .rank: "BLOB"
    case .text, .decimal, .url, .json: "TEXT"
    // An outside writer may type a UUID in lower case.
    case .uuid: "TEXT COLLATE NOCASE"
    }
  }

  /// Whether values sort by a derived key, not by themselves.
  var hasKey: Bool { self == .text || self == .decimal }

  var mayBeLarge: Bool { self == .text || self == .blob || self == .url || self == .json }

  /// The sort key of a value: comparing keys as SQLite does gives the order that users see.
  package func key(of value: SQLValue) -> SQLValue {
    guard case .text(let text) = value else { return value }
    switch self {
    case .text: return .blob(NaturalKey.of(text))
    case .decimal: return Decimal(stored: value).map { .blob(DecimalKey.of($0)) } ?? value
    case .uuid: return .text(text.lowercased())
    default: return value
    }
  }

  /// The one spelling in which an id, a reference or a unique key is stored: composed text, or a
  /// UUID in upper case.
  package func canonical(_ value: SQLValue) -> SQLValue {
    guard case .text(let text) = value else { return value }
    switch self {
    case .text: return .text(text.composed)
    case .uuid: return .text(text.uppercased())
    default: return value
    }
  }
}
