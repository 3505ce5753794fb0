import Foundation

extension Codec {
  /// The facts that follow from the type alone, as for `Int` or `[String]`. Nil where they take
  /// values, as for a struct or an enum. References have none: the layout says all about them.
  var plainFacts: Set<Fact>? { target == nil ? Trace(plain: type)?.facts : [] }

  /// Reads a stored value that is not NULL, and tells what the type asked for. Throws a
  /// `FillingDecoder.Fault` if the type cannot read it, and a `DecodingError` if it is not JSON.
  func trace(
    _ stored: SQLValue, rules: FillingDecoder.Rules = .init(),
    initialValue: @escaping () -> Any? = { nil }
  ) throws -> (value: Any, trace: Trace) {
    guard let json = kind == .json ? stored.text.map({ Data($0.utf8) }) : ownForm(in: stored),
      let type = type as? any Decodable.Type
    else { return try traceScalar(stored) }
    return try FillingDecoder.read(json, with: Codec.decoder) { base in
      let root = Trace()
      let decoder = FillingDecoder(base, rules: rules, trace: root, initialValue: initialValue)
      let value: Any = try decoder.decode(type)
      decoder.noteUnread()
      return (value, root.simplified)
    }
  }

  /// What a stored value shows of this type. As a rule, one that the type cannot read shows nothing.
  func shownFacts(in stored: SQLValue) -> ShownFacts {
    guard !stored.isNull else { return ShownFacts() }
    if let trace = try? trace(stored).trace { return ShownFacts(trace, of: stored) }
    // A later version of an enum may read it as some `.unknown`, and filters must then know of it.
    guard !storedCases.isEmpty, stored.size < 200 else { return ShownFacts() }
    let fact = Fact(owner: .untyped, label: .unreadable, holds: .untyped)
    return ShownFacts(facts: [fact], isBareCase: true)
  }

  /// What an enum with raw values writes. Empty for any other type.
  var storedCases: Set<SQLValue> {
    guard kind != .json, let cases = TypeInfo.of(type).cases else { return [] }
    return Set(cases.rawValues.values)
  }

  private static let decoder: JSONDecoder = .nested

  private func traceScalar(_ stored: SQLValue) throws -> (value: Any, trace: Trace) {
    guard let value = try? decode(stored) else {
      let found: FillingDecoder.Found =
        kind == .json ? .other : .scalar(stored.label, isText: stored.number == nil)
      throw FillingDecoder.Fault(keys: [], reason: Misfit().reason, type: type, found: found)
    }
    let trace = Trace(of: .of(type))
    func noteCase(of value: some Any) { trace.noteCase(of: value) { stored.label } }
    _openExistential(value, do: noteCase)
    func rawType<T: RawRepresentable>(_: T.Type) -> Any.Type { T.RawValue.self }
    var raw: Any.Type = type
    while !(raw is any Scalar.Type), let outer = raw as? any RawRepresentable.Type {
      raw = rawType(outer)
    }
    if trace.kind == nil { trace.add(Trace(of: .of(raw))) }
    if type == Float.self, let number = stored.number { trace.isLossy = !number.fitsFloat }
    return (value, trace)
  }
}

/// What one stored value shows of its type.
struct ShownFacts {
  var facts: Set<Fact> = []
  /// Whether the value is no more than an enum's case.
  var isBareCase: Bool = false
}

extension ShownFacts {
  init(_ trace: Trace, of stored: SQLValue) {
    facts = trace.facts
    isBareCase = trace.isBareCase && stored.size < 200 && !trace.contains(.unread)
  }
}

extension Double {
  /// Whether a `Float` has this value, or these digits.
  var fitsFloat: Bool { Double(Float(self)) == self || Double("\(Float(self))") == self || isNaN }
}
