// Who is to blame for a value that cannot be read: the change of type, or an outside tool.

extension ValueConversion {
  /// Nil if the old type could not have read the value either.
  func loss(from fault: FillingDecoder.Fault) -> Loss? {
    let owner: KnownForm.Place = old.place(at: fault.keys.dropLast())
    let place: KnownForm.Place = old.place(at: fault.keys)
    guard !place.contains(KnownForm.unknown) else { return nil }
    var cause = "holds a value that does not fit its type now"
    var cases: [String] = place.cases
    switch fault.found {
    case .nothing:
      let key: String = fault.keys.last?.stringValue ?? ""
      guard owner.contains(Trace.object), !old.isRequired(key, in: owner) else { return nil }
      return Loss(
        path: path(of: fault.keys.dropLast()),
        cause:
          "needs a value for \"\(key)\", and no `init()` value has one. Make it optional, or give it one",
        oldProperties: old.properties(in: owner))
    case .null: guard place.contains(Trace.null) else { return nil }
    case .array: guard place.contains(Trace.array) else { return nil }
    case .object(let keys):
      let known: [String] = keys.filter { !old.place(of: $0, in: place).isEmpty }
      guard place.contains(Trace.object), keys.isEmpty || !known.isEmpty else { return nil }
      if cases.contains(where: keys.contains) { cases = cases.filter(keys.contains) }
    case .scalar(let value, _) where place.contains("=\(value)"): cases = [value]
    case .scalar(_, let isText):
      // A scalar type that stood here before would have failed on this value then too.
      let others: KnownForm.Place = place.subtracting([
        fault.type.map { TypeInfo.of($0).name } ?? ""
      ])
      guard others.holdsScalar(inQuotes: isText) else { return nil }
    case .other: return nil
    }
    if old.isFromFormat1, !differsInFormat1(fault, at: place) { return nil }
    if !cases.isEmpty {
      cause = "holds the case \(cases.joined(separator: " or ")), which its type cannot read now"
    }
    return Loss(path: path(of: fault.keys), cause: cause)
  }

  /// Format 1 knew only kinds, so it let in values that no longer fit, such as a case that is gone.
  private func differsInFormat1(_ fault: FillingDecoder.Fault, at place: KnownForm.Place) -> Bool {
    guard let type = fault.type else { return false }
    if let kind = Codec.scalar(type)?.kind { return !place.kinds.contains(kind) }
    return !place.kinds.isEmpty && !place.contains(Trace.object) && !place.contains(Trace.array)
      || type is any ListedCollection.Type && !place.contains(Trace.array)
  }

  /// A dictionary's keys are stored values, so only a property's own name may be told.
  private func path(of keys: some Sequence<any CodingKey>) -> String {
    var place: KnownForm.Place = old.root
    return keys.map(\.nameOrIndex).map { key in
      defer { place = old.place(of: key, in: place) }
      return old.isProperty(key, in: place) ? ".\(key)" : "[]"
    }.joined()
  }
}
