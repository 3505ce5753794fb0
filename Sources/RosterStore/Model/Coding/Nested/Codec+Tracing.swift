import Foundation

extension Codec {
  /// The facts that follow from the type alone, as for `Int` or `[String]`. Nil if they can only be
  /// learnt from values, as for a struct or an enum. A reference has no facts, because the layout
  /// describes it fully.
  var plainFacts: Set<Fact>? { target == nil ? Trace(plain: type)?.facts : [] }

  /// Decodes a stored value that is not NULL, and returns it with a trace of what the type read.
  /// Throws a `FillingDecoder.Fault` if the type cannot read it, and a `DecodingError` if it is not
  /// JSON.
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

  /// The facts that a stored value shows about this type. A value that the type cannot read shows
  /// none, unless the type is an enum with raw values.
  func shownFacts(in stored: SQLValue) -> ShownFacts {
    guard !stored.isNull else { return ShownFacts() }
    if let trace = try? trace(stored).trace { return ShownFacts(trace, of: stored) }
    // Record a raw value that the enum cannot read. A later version of the enum may read it as a
    // case such as `.unknown`, and a filter for that case must then know to look for it.
    guard !storedCases.isEmpty, stored.size < 200 else { return ShownFacts() }
    let fact = Fact(owner: .untyped, label: .unreadable, holds: .untyped)
    return ShownFacts(facts: [fact], isBareCase: true)
  }

  /// The stored form of each case of an enum with raw values. Empty for any other type.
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
    // Find the scalar at the bottom of any raw-value types.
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
  /// Whether the value is just an enum case with no payload, and small enough to keep a copy of.
  var isBareCase: Bool = false
}

extension ShownFacts {
  init(_ trace: Trace, of stored: SQLValue) {
    facts = trace.facts
    isBareCase = trace.isBareCase && stored.size < 200 && !trace.contains(.unread)
  }
}

extension Double {
  /// Whether a `Float` can stand for this value: it is exactly equal, or prints the same digits.
  var fitsFloat: Bool { Double(Float(self)) == self || Double("\(Float(self))") == self || isNaN }
}
