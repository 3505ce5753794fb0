/// What a type read from one stored value: a tree of types, enum cases and keys.
///
/// Its leaves have names that no type can have: the constants here, a scalar's kind and type such as
/// `text String`, or `=` and the stored form of an enum case that has no payload.
final class Trace {
  struct Part {
    /// The key or index in the JSON. Nil for the same value, read as another type.
    let key: String?
    /// `.name` for a property or `.0` for a position, `[]` for an element or a dictionary's value,
    /// and else empty.
    let label: String
    let trace: Trace
    /// The name of the coding key's case, where `isHandCoded` is wanted.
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

  static let object: String = "object"
  static let array: String = "array"
  /// The type asks whether there is a value, so it does without one.
  static let null: String = "null"
  /// There is a value, and the type never asked for it.
  static let unread: String = "unread"
  /// There is no value, and one was taken from an `init()` value.
  static let filled: String = "filled"

  /// A type's name, with `/` and the case for an enum. Empty for a container that has no type.
  var name: String
  var parts: [Part] = []
  /// For a scalar.
  private(set) var kind: ColumnKind?
  private(set) var isCollection: Bool = false
  /// Whether it is an enum case with no payload.
  private(set) var isBareCase: Bool = false
  private(set) var storedCase: StoredCase?
  private var type: TypeInfo?
  /// Whether the type kept less than it read: a `Float` of a `Double`, or a set of an array.
  var isLossy: Bool = false
  /// Whether the type did more than read its own properties, each as its own type. It is worked out
  /// only on request.
  var isHandCoded: Bool = false

  init(_ name: String = "") { self.name = name }

  init(_ type: TypeInfo) {
    self.type = type
    name = type.name
    kind = type.kind
    isCollection = type.isCollection
  }

  /// All that a value of this type can show, if that follows from the type alone: scalars, and
  /// optionals and collections of them. Nil for any other type.
  convenience init?(plain type: Any.Type) {
    self.init(.of(type))
    guard kind == nil else { return }
    if let optional = type as? any AnyOptional.Type, let inner = Trace(plain: optional.wrappedType)
    {
      add(Trace(Trace.null))
      add(inner)
      return
    }
    let key: Any.Type? = (type as? any KeyedCollection.Type)?.keyType
    guard let collection = type as? any StandardCollection.Type,
      let element = Trace(plain: collection.elementType),
      key == nil || key == String.self || key == Int.self
    else { return nil }
    add(Trace(key == nil ? Trace.array : Trace.object))
    add(element, key: "", label: "[]")
  }

  var isEnum: Bool { name.utf8.contains(UInt8(ascii: "/")) && !name.hasPrefix("Optional<") }

  /// The keys that were read of this value, by its own type or by one that it wraps.
  var keysRead: [String] {
    let isArray: Bool = opens(Trace.array)
    return parts.flatMap { part in
      guard let key = part.key else { return part.trace.keysRead }
      return part.trace.name == Trace.null && !isArray && part.label != "[]" ? [] : [key]
    }
  }

  /// A container that has no type, and was read as one type, counts as that type.
  var simplified: Trace {
    guard name.isEmpty, parts.count == 1, parts[0].key == nil else { return self }
    return [Trace.object, Trace.array].contains(parts[0].trace.name) ? self : parts[0].trace
  }

  /// Whether this value was read as an `object`, or as an `array`.
  func opens(_ container: String) -> Bool {
    parts.contains { $0.key == nil && ($0.trace.name == container || $0.trace.opens(container)) }
  }

  func add(_ trace: Trace, key: String? = nil, label: String = "", property: String? = nil) {
    parts.append(Part(key: key, label: label, trace: trace, property: property))
  }

  /// Notes an enum value's case. `stored` gives its stored form, if that is a scalar.
  func noteCase<T>(of value: T, stored: () -> String?) {
    guard let name = caseName(of: value) else { return }
    self.name += "/\(name)"
    isBareCase = isEnum && (type?.cases != nil || Mirror(reflecting: value).children.isEmpty)
    guard isBareCase, let stored = stored() else { return }
    storedCase = StoredCase(name: name, form: stored, all: type?.cases)
    add(Trace("=\(stored)"))
  }

  /// Sets `isHandCoded`, by comparing what was read with the value's stored properties.
  func compare(withPropertiesOf value: Any) {
    var types: [String: String] = [:]
    for (label, child) in Mirror(reflecting: value).children {
      types[label ?? ""] = TypeInfo.of(withoutOptional(Swift.type(of: child))).name
    }
    let isPlain: Bool = parts.allSatisfy { part in
      let name: String = part.trace.name
      if [Trace.object, Trace.unread].contains(name) { return true }
      guard let type = part.property.flatMap({ types[$0] }) else { return false }
      return [Trace.null, Trace.filled, type].contains(name) || name.hasPrefix("\(type)/")
    }
    if !isPlain { isHandCoded = true }
  }

  /// Whether a type that is `isHandCoded` has been given an `init()` value for one of its keys.
  var hasHandCodedFill: Bool {
    parts.contains { (isHandCoded && $0.trace.name == Trace.filled) || $0.trace.hasHandCodedFill }
  }

  func contains(_ name: String) -> Bool {
    self.name == name || parts.contains { $0.trace.contains(name) }
  }

  /// The tree's edges. There are few, however many values show them.
  var facts: Set<Fact> {
    var facts: Set<Fact> = [Fact(owner: "", label: "", holds: name)]
    collectFacts(as: name, into: &facts)
    return facts
  }

  private func collectFacts(as owner: String, into facts: inout Set<Fact>) {
    if let type, let rawValues = storedCase?.all?.recorded {
      facts.insert(Fact(owner: type.name, label: EnumCases.label, holds: rawValues))
    }
    for part in parts {
      let name: String = part.trace.name.isEmpty ? owner + part.label : part.trace.name
      facts.insert(Fact(owner: owner, label: part.label, holds: name))
      part.trace.collectFacts(as: name, into: &facts)
    }
  }
}

/// One thing that a stored value has shown: this type, under this label, holds that. The column
/// itself is the owner with no name. Facts are part of the file format.
struct Fact: Hashable, Sendable {
  let owner: String
  let label: String
  let holds: String
}
