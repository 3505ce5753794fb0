/// Everything that a value holds, found by reflection, with sets and dictionaries in no order.
///
/// It is for telling whether two values are the same. Their own `==` will not do: the type may not
/// have one, or it may compare only an id.
enum ValueContents: Hashable {
  case scalar(SQLValue)
  case ordered([ValueContents])
  case unordered(Set<ValueContents>)

  /// `owners` are the objects that contain this value. A reference back to one of them is not
  /// followed.
  init(of value: Any, owners: Set<ObjectIdentifier> = []) {
    if let scalar = type(of: value) as? any Scalar.Type, let codec = Codec.scalar(scalar),
      let stored = try? codec.encode(value)
    {
      self = .scalar(stored)
      return
    }
    let mirror = Mirror(reflecting: value)
    var owners = owners
    if type(of: value) is AnyClass, !owners.insert(ObjectIdentifier(value as AnyObject)).inserted {
      self = .ordered([])
      return
    }
    let parts: [ValueContents] = sequence(first: mirror, next: \.superclassMirror).flatMap(
      \.children
    ).map {
      .ordered([.scalar(.text($0.label ?? "")), ValueContents(of: $0.value, owners: owners)])
    }
    self =
      switch mirror.displayStyle {
      case .set, .dictionary: .unordered(Set(parts))
      default: parts.isEmpty ? .scalar(.text(String(reflecting: value))) : .ordered(parts)
      }
  }
}
