/// One stored property of a model.
package struct Field: Sendable {
  /// Its coding key, and its column's name.
  package let name: String
  package let codec: Codec
  package var isOptional: Bool
  /// The name of its case in `CodingKeys`, which as a rule is the Swift property's.
  var caseName: String?
}

/// One property could not be encoded or decoded. The caller adds the model and the row.
struct FieldError: Error {
  package let name: String
  var reason: String = Misfit().reason

  static let notFlat: FieldError = .init(
    name: "Codable", reason: "it must use one keyed container, with none nested")
}

/// Finds a field by name.
///
/// A model asks for its keys in the same order each time, so this first tries the field after the
/// last one found, and then that one again. That is quicker than hashing the name.
struct FieldFinder {
  package let fields: [Field]
  private let names: [String]
  private var last: Int = -1

  init(_ fields: [Field]) {
    self.fields = fields
    names = fields.map(\.name)
  }

  @inline(__always)
  mutating func index(of name: String) -> Int? {
    let next: Int = last + 1 < names.count ? last + 1 : 0
    if next < names.count, names[next] == name {
      last = next
    } else if last < 0 || names[last] != name {
      guard let found = names.firstIndex(of: name) else { return nil }
      last = found
    }
    return last
  }
}

/// A coder or container of Roster's own. Its errors name the field, so it keeps no coding path.
protocol PathlessCoder {}

extension PathlessCoder {
  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }
}
