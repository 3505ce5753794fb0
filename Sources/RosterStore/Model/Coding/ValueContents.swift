/// All that a value holds, with sets and dictionaries in no order. The value's own `==` cannot
/// tell whether it has changed: it may be missing, or look at an id alone.
enum ValueContents: Hashable {
  case scalar(SQLValue)
  case ordered([ValueContents])
  case unordered(Set<ValueContents>)

  /// `owners` are the objects around this value, to which it may point back.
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
