/// A record of what a type read while it decoded one stored value: a tree of shapes, joined by
/// keys.
final class Trace {
  struct Branch {
    /// The key or index in the JSON. Nil for the same value, read as another type.
    let key: String?
    let label: ShapeLabel
    let trace: Trace
    /// The name of the coding key's case. It is set only if `isHandCoded` is being worked out.
    var property: String?
  }

  /// An enum case with no payload, which is stored as one scalar.
  struct StoredCase {
    let name: String
    /// The scalar, as text.
    let form: String
    /// The enum's cases, where they can be listed.
    let all: EnumCases?
  }

  private(set) var shape: Shape
  private(set) var parts: [Branch] = []
  private(set) var isCollection: Bool = false
  /// Whether it is an enum case with no payload.
  private(set) var isBareCase: Bool = false
  private(set) var storedCase: StoredCase?
  private(set) var type: TypeInfo?
  /// Whether the type kept less than it read: a `Float` of a `Double`, or a set of an array.
  var isLossy: Bool = false
  /// Whether the type's decoder did anything other than read each of its properties as that
  /// property's type. It is worked out only under `FillingDecoder.Rules.findsHandCoding`.
  var isHandCoded: Bool = false

  init(_ shape: Shape = .untyped) { self.shape = shape }

  init(of type: TypeInfo) {
    self.type = type
    shape = type.shape
    isCollection = type.isCollection
  }

  /// The trace that covers every value of a type, where that follows from the type alone. It does
  /// for scalars, and for optionals and collections of them. Nil for any other type.
  convenience init?(plain type: Any.Type) {
    self.init(of: .of(type))
    guard kind == nil else { return }
    if let optional = type as? any AnyOptional.Type, let inner = Trace(plain: optional.wrappedType)
    {
      add(Trace(.null))
      add(inner)
      return
    }
    let key: Any.Type? = (type as? any KeyedCollection.Type)?.keyType
    guard let collection = type as? any StandardCollection.Type,
      let element = Trace(plain: collection.elementType),
      key == nil || key == String.self || key == Int.self
    else { return nil }
    add(Trace(key == nil ? .array : .object))
    add(element, key: "", label: .element)
  }

  /// The kind of a scalar. Nil for any other shape.
  var kind: ColumnKind? { shape.kind }

  /// The keys that were read of this value, by its own type or by one that it wraps.
  var keysRead: [String] {
    let isArray: Bool = opens(.array)
    return parts.flatMap { part in
      guard let key = part.key else { return part.trace.keysRead }
      let wasOnlyLookedFor: Bool = part.trace.shape == .null && !isArray && part.label != .element
      return wasOnlyLookedFor ? [] : [key]
    }
  }

  /// This trace without an `untyped` root that only wraps a single type. Any other is unchanged.
  var simplified: Trace {
    guard shape == .untyped, parts.count == 1, parts[0].key == nil else { return self }
    let only: Trace = parts[0].trace
    return only.shape == .object || only.shape == .array ? self : only
  }

  /// Whether this value was read as an `object`, or as an `array`.
  func opens(_ container: Shape) -> Bool {
    parts.contains { $0.key == nil && ($0.trace.shape == container || $0.trace.opens(container)) }
  }

  func add(_ trace: Trace, key: String? = nil, label: ShapeLabel = .itself, property: String? = nil)
  {
    parts.append(Branch(key: key, label: label, trace: trace, property: property))
  }

  /// Notes an enum value's case. `stored` gives its stored form, if that is a scalar.
  func noteCase<T>(of value: T, stored: () -> String?) {
    guard let name = caseName(of: value) else { return }
    shape = shape.with(case: name)
    guard shape.enumCase != nil else { return }
    isBareCase = type?.cases != nil || Mirror(reflecting: value).children.isEmpty
    guard isBareCase, let stored = stored() else { return }
    storedCase = StoredCase(name: name, form: stored, all: type?.cases)
    add(Trace(.storedCase(stored)))
  }

  /// Sets `isHandCoded`, by comparing what was read with the value's stored properties.
  func compare(withPropertiesOf value: Any) {
    var types: [String: Shape] = [:]
    for (label, child) in Mirror(reflecting: value).children {
      types[label ?? ""] = TypeInfo.of(withoutOptional(Swift.type(of: child))).shape
    }
    let isPlain: Bool = parts.allSatisfy { part in
      let read: Shape = part.trace.shape.with(case: nil)
      if read == .object || read == .unread { return true }
      guard let type = part.property.flatMap({ types[$0] }) else { return false }
      return [.null, .filled, type].contains(read)
    }
    if !isPlain { isHandCoded = true }
  }

  /// Whether a type that is `isHandCoded` has been given an `init()` value for one of its keys.
  var hasHandCodedFill: Bool {
    parts.contains { (isHandCoded && $0.trace.shape == .filled) || $0.trace.hasHandCodedFill }
  }

  func contains(_ shape: Shape) -> Bool {
    self.shape == shape || parts.contains { $0.trace.contains(shape) }
  }

  /// Whether the two have the same shapes under the same labels, and so the same facts. That is much
  /// quicker to tell than the facts are to collect.
  func isAlike(_ other: Trace) -> Bool {
    shape == other.shape
      && parts.elementsEqual(other.parts) { $0.label == $1.label && $0.trace.isAlike($1.trace) }
  }

  /// The tree as a set of facts, one for each distinct edge. Values of one type mostly show the
  /// same facts, so the set stays small however many values there are.
  var facts: Set<Fact> {
    var facts: Set<Fact> = [Fact(owner: .untyped, label: .itself, holds: shape)]
    collectFacts(as: shape, into: &facts)
    return facts
  }

  private func collectFacts(as owner: Shape, into facts: inout Set<Fact>) {
    if let type, let rawValues = storedCase?.all?.recorded {
      facts.insert(Fact(owner: type.shape, label: .cases, holds: .rawValues(rawValues)))
    }
    for part in parts {
      let held: Shape =
        part.trace.shape == .untyped ? owner.container(under: part.label) : part.trace.shape
      facts.insert(Fact(owner: owner, label: part.label, holds: held))
      part.trace.collectFacts(as: held, into: &facts)
    }
  }
}
