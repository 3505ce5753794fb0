/// All the shapes that have been seen at one place in a column's values.
typealias ShapeSet = Set<Shape>

/// What is known of the type that wrote a column, from its facts.
///
/// The facts form a graph from each type to the shapes that it held under each label. Lookups
/// follow coding keys from the column's root, so today's types need not have the old names. A
/// `place` is the set of shapes that were seen at the end of such a path.
struct KnownForm {
  let facts: Set<Fact>
  private var edges: [Shape: [ShapeLabel: ShapeSet]] = [:]

  init(_ facts: Set<Fact>) {
    self.facts = facts
    for fact in facts {
      edges[fact.owner, default: [:]][fact.label, default: []].insert(fact.holds)
    }
  }

  /// What the column itself has held.
  var root: ShapeSet { unwrapping(shapes(under: .itself, of: .untyped)) }

  /// Each type's keys, with `?` after those of optionals, and the scalars under each label. It
  /// changes when a type does, and hardly with the values.
  var signature: ModelSignature {
    var signature: ModelSignature = [:]
    for (owner, labels) in edges {
      for (label, shapes) in labels where shapes != [.unread] {
        let scalars: [String] = shapes.filter { $0.kind != nil }.map(\.text)
        if !scalars.isEmpty { signature["\(owner.text) \(label.text)"] = scalars }
        guard label.keyName != nil else { continue }
        signature[owner.text, default: []].append(label.text + (shapes.contains(.null) ? "?" : ""))
      }
    }
    return signature.mapValues { $0.sorted() }
  }

  /// What one type has held under a label.
  func shapes(under label: ShapeLabel, of owner: Shape) -> ShapeSet { edges[owner]?[label] ?? [] }

  /// The place under a key or an index. Empty if nothing was ever there.
  func place(of key: String, in place: ShapeSet) -> ShapeSet {
    var shapes: ShapeSet = []
    for owner in place {
      shapes.formUnion(edges[owner]?[.key(key)] ?? edges[owner]?[.element] ?? [])
    }
    return shapes.isEmpty ? place.intersection([.anything]) : unwrapping(shapes)
  }

  func place(at keys: some Sequence<any CodingKey>) -> ShapeSet {
    keys.reduce(root) { place(of: $1.nameOrIndex, in: $0) }
  }

  /// Whether this key is the name of one of the old type's properties, and not user data such as a
  /// dictionary's key.
  func isProperty(_ key: String, in place: ShapeSet) -> Bool {
    place.contains { edges[$0]?[.key(key)] != nil }
  }

  /// Whether no value of the old type, of any case, could lack this key. One that it passed over
  /// came from a newer app, and older values lack it.
  func isRequired(_ key: String, in place: ShapeSet) -> Bool {
    let objects: ShapeSet = place.filter { shapes(under: .itself, of: $0).contains(.object) }
    return !objects.isEmpty && self.place(of: key, in: place).isDisjoint(with: [.null, .unread])
      && objects.allSatisfy { edges[$0]?[.key(key)] != nil }
  }

  /// Whether the old type read the key that has this place.
  func wasRead(_ place: ShapeSet) -> Bool {
    !place.isEmpty && place.isDisjoint(with: [.unread, .anything])
  }

  /// Whether the old type read a key that this trace has left unread.
  func wasRead(unreadIn trace: Trace) -> Bool {
    places(of: .unread, in: trace, at: root).contains(where: wasRead)
  }

  /// Whether this trace has filled in a key that was an optional of the old type.
  func wasNil(filledIn trace: Trace) -> Bool {
    places(of: .filled, in: trace, at: root).contains { $0.contains(.null) }
  }

  /// The names of the properties at a place, for an error.
  func properties(in place: ShapeSet) -> [String] {
    Set(place.flatMap { edges[$0]?.keys.compactMap(\.keyName) ?? [] }).sorted()
  }

  /// What the old type had at each place where a trace has this shape.
  private func places(of shape: Shape, in trace: Trace, at place: ShapeSet) -> [ShapeSet] {
    guard trace.shape != shape else { return [place] }
    return trace.parts.flatMap { part in
      let inner: ShapeSet = part.key.map { self.place(of: $0, in: place) } ?? place
      return places(of: shape, in: part.trace, at: inner)
    }
  }

  /// Adds what each type wraps. An enum case with no payload stands for its one stored form.
  private func unwrapping(_ shapes: ShapeSet) -> ShapeSet {
    var place: ShapeSet = []
    var pending: [Shape] = Array(shapes)
    while let shape = pending.popLast() {
      guard place.insert(shape).inserted, let wrapped = edges[shape]?[.itself] else { continue }
      let cases: ShapeSet = wrapped.filter { $0.storedForm != nil }
      pending += cases.isEmpty ? wrapped : cases
    }
    return place
  }
}

extension CodingKey {
  /// The key as a trace has it.
  var nameOrIndex: String { intValue.map(String.init) ?? stringValue }
}

extension ShapeSet {
  /// The kinds of the scalars at a place.
  var kinds: [ColumnKind] { compactMap(\.kind) }

  /// Whether a scalar at this place is one that JSON has in quotes, or one that it has not.
  func holdsScalar(inQuotes: Bool) -> Bool { kinds.contains { $0.isQuoted == inQuotes } }

  /// The names of the enum cases at a place.
  var cases: [String] { compactMap(\.enumCase).sorted() }
}

extension ColumnKind {
  /// Whether JSON has this kind in quotes.
  var isQuoted: Bool { [.text, .uuid, .url, .blob, .rank].contains(self) }
}
