/// Reads one column's values as today's type, and compares each with what is known of the type that
/// wrote it.
///
/// `read` takes a value through these stages:
///
/// 1. Decode it with a trace, giving new properties their `init()` values.
/// 2. If decoding fails, ask whether the old type could have read it. If so, the change of type
///    would lose it. If not, an outside writer has spoiled it, and it stays an error of its row
///    alone.
/// 3. If decoding succeeds, walk the trace beside the old facts. Look for data that today's type
///    passed over, or took for another kind of value or another case.
/// 4. If properties were filled in, encode the value again, unless that would drop something.
///
/// It keeps no state between values, and writes nothing: the caller acts on the `Verdict`.
struct ValueConversion {
  enum Verdict {
    /// Today's type reads the value as it is.
    case fits(Trace)
    /// It lacked new properties, and has been given their `init()` values.
    case filled(SQLValue, Trace, overwritesNil: Bool)
    /// Today's type cannot read the value, and the change of type is not to blame.
    case spoiled
    /// The change of type would lose some of the value, so a migration is needed.
    case lost(Loss)
  }

  struct Loss {
    /// Where the loss is inside the value, as in `[].note`.
    let path: String
    let cause: String
    /// The properties that the struct at that place had.
    var oldProperties: [String] = []
  }

  /// One place in a value, on the way down through its trace.
  private struct Descent {
    var place: ShapeSet
    var path: String = ""
    /// The path at which each enclosing type was first met, so that an error's path does not repeat
    /// for each level of a recursive type.
    var entered: [Shape: String] = [:]
    var findsGoneKeys: Bool = true
    var findsOtherKinds: Bool = true
  }

  let field: Field
  let model: any Model.Type
  let old: KnownForm
  /// Nil where the old facts were learnt from every value.
  let gaps: (any FactGaps)?
  /// Whether a number may be read as a date, say. In a `transform`, that is the user's own choice.
  var allowsOtherKinds: Bool = false
  /// Whether the type may pass over a property, as in a program that only reads.
  var allowsGoneKeys: Bool = false

  func read(_ stored: SQLValue) -> Verdict {
    let outcome: Verdict = read(stored, fillingOptionals: true)
    // A hand-written `init(from:)` may look for a new key, and fall back on an old one. Filling in
    // the new key would make the old one seem lost, so try again without.
    guard case .lost = outcome, case .fits(let trace) = read(stored, fillingOptionals: false) else {
      return outcome
    }
    return .fits(trace)
  }

  private func read(_ stored: SQLValue, fillingOptionals: Bool) -> Verdict {
    // A nil optional is stored with no key, just like a property that did not exist yet. Only an
    // optional that the old type lacked may take its `init()` value.
    let rules = FillingDecoder.Rules(
      initialValue: model.initialValue(of:),
      fillsOptional: { fillingOptionals && isNew($0, in: $1) },
      findsHandCoding: gaps != nil)
    do {
      let (value, trace) = try field.codec.trace(stored, rules: rules) {
        model.initialValue(for: field)
      }
      let isFilled: Bool = trace.contains(.filled)
      var scope = Descent(place: old.root)
      if gaps != nil {
        // A hand-written decoder may ask for a key that it always did without.
        if fillingOptionals, trace.hasHandCodedFill { return read(stored, fillingOptionals: false) }
        // A key is not gone if the type writes it back.
        let again: SQLValue? =
          isFilled || !trace.contains(.unread) ? nil : try? field.codec.encode(value)
        scope.findsGoneKeys = again.map { !field.codec.isSame(stored, $0) } ?? true
      }
      if allowsGoneKeys { scope.findsGoneKeys = false }
      if let outcome = objection(to: trace, in: scope) { return outcome }
      return isFilled ? try rewrite(value, read: trace) : .fits(trace)
    } catch let fault as FillingDecoder.Fault {
      return loss(from: fault).map(Verdict.lost) ?? .spoiled
    } catch {
      return .spoiled
    }
  }

  /// Whether the old type had the value that encloses these keys, but not the last key.
  private func isNew(_ keys: [any CodingKey], in owner: Trace?) -> Bool {
    guard !old.place(at: keys.dropLast()).isEmpty, old.place(at: keys).isEmpty else { return false }
    guard let gaps, let key = keys.last, let owner else { return true }
    return !gaps.mayHaveMissed(.key(key.stringValue), of: owner.shape)
  }

  /// Encodes a value that has been filled, unless that would drop something that is stored.
  private func rewrite(_ value: Any, read: Trace) throws -> Verdict {
    let stored: SQLValue = try field.codec.encode(value)
    let written: Trace = try field.codec.trace(stored).trace
    guard let dropped = read.facts.subtracting(written.facts).first(where: \.isUnknownToItsType)
    else {
      return .filled(stored, written, overwritesNil: old.wasNil(filledIn: read))
    }
    let cause =
      "needs a new property filled in, which would drop what \(dropped.owner.text) does not know"
    return gaps == nil ? .lost(Loss(path: "", cause: cause)) : .spoiled
  }

  /// Finds the first stored thing that today's type passed over or misread, and returns the verdict
  /// for it. Nil if there is none.
  private func objection(to trace: Trace, in scope: Descent) -> Verdict? {
    var scope = scope
    let place: ShapeSet = scope.place
    guard !place.isEmpty, gaps == nil || trace.shape.enumCase == nil else { return nil }
    if let today = trace.storedCase, let name = old.caseMisread(as: today, at: place) {
      let cause = """
        holds the case \(name), stored as \(today.form), which would now be read as \(today.name). \
        Give each case the raw value that it was stored with, and a new case a new one
        """
      return .lost(Loss(path: scope.path, cause: cause))
    }
    if !allowsOtherKinds, scope.findsOtherKinds, !place.contains(trace.shape) {
      if trace.isLossy, gaps == nil {
        return .lost(Loss(path: scope.path, cause: "would lose part of its value"))
      }
      if let kind = trace.kind, isRetyped(as: kind, at: place) {
        return .lost(Loss(path: scope.path, cause: "has another type now"))
      }
    }
    guard !trace.parts.isEmpty else { return nil }
    scope.path = scope.entered[trace.shape] ?? scope.path
    if trace.shape != .untyped { scope.entered[trace.shape] = scope.path }
    if trace.isHandCoded { scope.findsOtherKinds = false }
    for part in trace.parts {
      var inner = scope
      if let key = part.key {
        inner.place = old.place(of: key, in: place)
        inner.path += old.isProperty(key, in: place) ? ".\(key)" : "[]"
        // The old type required this key too, so the value was already broken.
        if part.trace.shape == .filled, old.isRequired(key, in: place) { return .spoiled }
      }
      if part.trace.shape == .unread, scope.findsGoneKeys, old.wasRead(inner.place) {
        let properties: [String] = old.properties(in: place)
        return .lost(
          Loss(path: inner.path, cause: "holds data, but is gone", oldProperties: properties))
      }
      if let outcome = objection(to: part.trace, in: inner) { return outcome }
    }
    return nil
  }

  /// Whether a value that was, say, a number is now a date.
  private func isRetyped(as kind: ColumnKind, at place: ShapeSet) -> Bool {
    !place.kinds.contains(kind) && place.holdsScalar(inQuotes: kind.isQuoted)
  }
}

extension Fact {
  /// A key that the type passes over, or a stored case that it reads as another.
  fileprivate var isUnknownToItsType: Bool { holds == .unread || holds.storedForm != nil }
}
