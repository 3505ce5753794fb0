// Decides why a value cannot be read: because its type has changed, or because an outside writer
// stored something that never fitted.

extension ValueConversion {
  /// The loss that a decoding fault stands for. Nil if the old type could not have read the value
  /// either.
  func loss(from fault: FillingDecoder.Fault) -> Loss? {
    let owner: ShapeSet = old.place(at: fault.keys.dropLast())
    let place: ShapeSet = old.place(at: fault.keys)
    guard !place.contains(.anything) else { return nil }
    var cause = "holds a value that does not fit its type now"
    var cases: [String] = place.cases
    switch fault.found {
    case .nothing:
      let key: String = fault.keys.last?.stringValue ?? ""
      guard owner.contains(.object), !old.isRequired(key, in: owner) else { return nil }
      return Loss(
        path: path(of: fault.keys.dropLast()),
        cause:
          "needs a value for \"\(key)\", and no `init()` value has one. Make it optional, or give it one",
        oldProperties: old.properties(in: owner))
    case .null: guard place.contains(.null) else { return nil }
    case .array: guard place.contains(.array) else { return nil }
    case .object(let keys):
      let known: [String] = keys.filter { !old.place(of: $0, in: place).isEmpty }
      guard place.contains(.object), keys.isEmpty || !known.isEmpty else { return nil }
      if cases.contains(where: keys.contains) { cases = cases.filter(keys.contains) }
    case .scalar(let value, _) where place.contains(.storedCase(value)): cases = [value]
    case .scalar(_, let isText):
      // A scalar type that stood here before would have failed on this value then too.
      let others: ShapeSet = place.filter { $0 != fault.type.map { TypeInfo.of($0).shape } }
      guard others.holdsScalar(inQuotes: isText) else { return nil }
    case .other: return nil
    }
    if let gaps, !gaps.showsChange(fault, at: place) { return nil }
    if !cases.isEmpty {
      cause = "holds the case \(cases.joined(separator: " or ")), which its type cannot read now"
    }
    return Loss(path: path(of: fault.keys), cause: cause)
  }

  /// The path of these keys, for an error message. A dictionary's keys are the user's data, so only
  /// property names are shown, and any other key becomes `[]`.
  private func path(of keys: some Sequence<any CodingKey>) -> String {
    var place: ShapeSet = old.root
    return keys.map(\.nameOrIndex).map { key in
      defer { place = old.place(of: key, in: place) }
      return old.isProperty(key, in: place) ? ".\(key)" : "[]"
    }.joined()
  }
}
