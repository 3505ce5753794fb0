/// Where a value stands inside a type, such as `.steps[].title`. All elements of a collection share
/// one place, and a type that contains itself goes back to the place where it first stood.
struct NestedLocation {
  private(set) var path: String = ""
  private var ancestors: [(type: Any.Type, path: String)] = []

  var depth: Int { ancestors.count }
  var element: NestedLocation { NestedLocation(path: path + "[]", ancestors: ancestors) }

  var isDictionary: Bool {
    ancestors.last.map { $0.path == path && $0.type is any KeyedCollection.Type } ?? false
  }

  /// The place of a property, or of a dictionary's value.
  subscript(key: String) -> NestedLocation {
    isDictionary ? element : NestedLocation(path: "\(path).\(key)", ancestors: ancestors)
  }

  func isInside(_ type: Any.Type) -> Bool { ancestors.contains { $0.type == type } }

  func entering(_ type: Any.Type) -> NestedLocation {
    let first: String = ancestors.first { $0.type == type }?.path ?? path
    return NestedLocation(path: first, ancestors: ancestors + [(type, first)])
  }
}

/// A coding key of any name.
struct AnyKey: CodingKey {
  let stringValue: String
  var intValue: Int? { nil }

  init(stringValue: String) { self.stringValue = stringValue }
  init?(intValue: Int) { nil }
}
