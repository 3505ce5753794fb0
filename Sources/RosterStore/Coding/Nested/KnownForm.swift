/// What is known of the type that wrote a column, from its facts. It is walked by keys, so the types
/// of today need not have the same names.
struct KnownForm {
  /// All that has been seen at one place in the values: the names of types, and of leaves.
  typealias Place = Set<String>

  /// Marks a column whose facts are what format 1 recorded, which is less than all.
  static let format1: String = "format 1"
  /// Stands where there may be anything.
  static let unknown: String = "*"

  let facts: Set<Fact>
  private var edges: [String: [String: Set<String>]] = [:]

  init(_ facts: Set<Fact>) {
    self.facts = facts
    for fact in facts {
      edges[fact.owner, default: [:]][fact.label, default: []].insert(fact.holds)
    }
  }

  var root: Place { unwrapping(edges[""]?[""] ?? []) }
  var isFromFormat1: Bool { edges[""]?[""]?.contains(KnownForm.format1) == true }

  /// Each type's labels, with `?` after those of optionals, and the scalars under each label. It
  /// changes when a type does, and hardly with the values.
  var outline: [String: [String]] {
    var outline: [String: [String]] = [:]
    for (owner, labels) in edges {
      for (label, names) in labels where names != [Trace.unread] {
        let scalars: Set<String> = names.filter { ColumnKind(ofLeaf: $0) != nil }
        if !scalars.isEmpty { outline["\(owner) \(label)"] = scalars.sorted() }
        guard label.hasPrefix(".") else { continue }
        outline[owner, default: []].append(names.contains(Trace.null) ? "\(label)?" : label)
      }
    }
    return outline.mapValues { $0.sorted() }
  }

  /// What one type has held under a label.
  func names(under label: String, of owner: String) -> Set<String> { edges[owner]?[label] ?? [] }

  /// The place under a key or an index. Empty if nothing was ever there.
  func place(of key: String, in place: Place) -> Place {
    var names: Set<String> = []
    for owner in place { names.formUnion(edges[owner]?[".\(key)"] ?? edges[owner]?["[]"] ?? []) }
    return names.isEmpty ? place.intersection([KnownForm.unknown]) : unwrapping(names)
  }

  func place(at keys: some Sequence<any CodingKey>) -> Place {
    keys.reduce(root) { place(of: $1.nameOrIndex, in: $0) }
  }

  /// Whether the old type named this key itself, so that it is no user's data.
  func isProperty(_ key: String, in place: Place) -> Bool {
    place.contains { edges[$0]?[".\(key)"] != nil }
  }

  /// Whether no value of the old type, of any case, could lack this key.
  func isRequired(_ key: String, in place: Place) -> Bool {
    let objects: Place = place.filter { edges[$0]?[""]?.contains(Trace.object) == true }
    return !objects.isEmpty && !self.place(of: key, in: place).contains(Trace.null)
      && objects.allSatisfy { edges[$0]?[".\(key)"] != nil }
  }

  /// Whether the old type read the key that has this place.
  func wasRead(_ place: Place) -> Bool {
    !place.isEmpty && place.isDisjoint(with: [Trace.unread, KnownForm.unknown])
  }

  /// Whether the old type read a key that this trace has left unread.
  func wasRead(_ trace: Trace, at place: Place) -> Bool {
    trace.name == Trace.unread
      ? wasRead(place)
      : trace.parts.contains {
        wasRead($0.trace, at: $0.key.map { self.place(of: $0, in: place) } ?? place)
      }
  }

  /// Whether this trace has filled in a key that was an optional of the old type.
  func wasNil(filledIn trace: Trace, at place: Place) -> Bool {
    trace.name == Trace.filled
      ? place.contains(Trace.null)
      : trace.parts.contains {
        wasNil(filledIn: $0.trace, at: $0.key.map { self.place(of: $0, in: place) } ?? place)
      }
  }

  /// The names of the properties at a place, for an error.
  func properties(in place: Place) -> [String] {
    let labels: [String] = place.flatMap { edges[$0]?.keys.filter { $0.hasPrefix(".") } ?? [] }
    return Set(labels).sorted().map { String($0.dropFirst()) }
  }

  /// Adds what each type wraps. An enum case with no payload stands for its one stored form.
  private func unwrapping(_ names: Set<String>) -> Place {
    var place: Place = []
    var pending: [String] = Array(names)
    while let name = pending.popLast() {
      guard place.insert(name).inserted, let wrapped = edges[name]?[""] else { continue }
      let cases: Set<String> = wrapped.filter { $0.hasPrefix("=") }
      pending += cases.isEmpty ? wrapped : cases
    }
    return place
  }
}

extension ColumnKind {
  /// The kind in a scalar's name, such as `text String`.
  init?(ofLeaf name: String) {
    guard let space = name.firstIndex(of: " ") else { return nil }
    self.init(rawValue: String(name[..<space]))
  }
}

extension CodingKey {
  /// The key as a trace has it.
  var nameOrIndex: String { intValue.map(String.init) ?? stringValue }
}

extension Set<String> {
  /// The kinds of the scalars at a place.
  var kinds: [ColumnKind] { compactMap(ColumnKind.init(ofLeaf:)) }

  /// Whether a scalar at this place is one that JSON has in quotes, or one that it has not.
  func holdsScalar(inQuotes: Bool) -> Bool { kinds.contains { $0.isQuoted == inQuotes } }

  /// The enum cases at a place.
  var cases: [String] {
    let enums: [String] = filter {
      $0.contains("/") && !$0.hasPrefix("Optional<") && !$0.hasPrefix("=")
    }
    return enums.compactMap { $0.split(separator: "/").last.map(String.init) }.sorted()
  }
}

extension ColumnKind {
  /// Whether JSON has this kind in quotes.
  var isQuoted: Bool { [.text, .uuid, .url, .blob, .rank].contains(self) }
}
