/// Merges one property that both sides have changed.
struct PropertyMerge {
  struct MergedProperty {
    let value: SQLValue
    /// Whether the earlier side's value did not stand whole.
    var hasConflict: Bool = false
  }

  let field: Field
  let rule: MergeRuleKind?

  private var codec: Codec { field.codec }

  func merge(_ property: PropertyVersions, with differ: Differ) -> MergedProperty {
    let later: SQLValue = property[property.later]
    let earlier: SQLValue = property[property.later.other]
    let base: SQLValue? = property.baseValue
    let laterStands = MergedProperty(value: later, hasConflict: true)
    // Two increments that give the same number are still two.
    if case .counter(let type) = rule, let base {
      return sum(type, base: base, earlier, later).map { MergedProperty(value: $0) } ?? laterStands
    }
    if codec.isSame(earlier, later) { return MergedProperty(value: later) }
    if codec.kind == .rank, rule == nil, !earlier.isNull, !later.isNull {
      return MergedProperty(value: later)
    }
    if case .unknown = property.base { return laterStands }

    switch rule {
    case .counter where codec.kind != .json:
      return MergedProperty(
        value: codec.kind.key(of: earlier) > codec.kind.key(of: later) ? earlier : later)
    case .custom(let merge):
      guard let base, let merged = try? merge(decoded(base), decoded(earlier), decoded(later)),
        let value = try? codec.stored(merged)
      else { return laterStands }
      return MergedProperty(value: value)
    case .counter, .whole:
      return laterStands
    default:
      return mergeByKind(base: base, earlier: earlier, later: later, with: differ) ?? laterStands
    }
  }

  /// Nil for a plain value.
  private func mergeByKind(base: SQLValue?, earlier: SQLValue, later: SQLValue, with differ: Differ)
    -> MergedProperty?
  {
    let isText: Bool = codec.kind == .text && codec.target == nil && codec.storedCases.isEmpty
    guard isText || codec.kind == .json else { return nil }
    func parsed(_ stored: SQLValue) -> MergeValue? {
      guard isText else { return MergeValue(stored, as: codec) }
      return stored.isNull ? .null : stored.text.map(MergeValue.text)
    }
    guard let first = parsed(earlier), let second = parsed(later) else { return nil }
    var merge = ValueMerge(differ: differ)
    let merged: MergeValue = merge.merge(base: base.flatMap(parsed), earlier: first, later: second)
    if isText, case .text(let text) = merged {
      return MergedProperty(value: .text(text), hasConflict: merge.hasConflict)
    }
    // A side that stands whole keeps its bytes.
    let stored: SQLValue? = merged == second ? later : merged == first ? earlier : merged.stored
    return stored.map { MergedProperty(value: $0, hasConflict: merge.hasConflict) }
  }

  /// A counter with both sides' differences. Nil if its type cannot hold that.
  private func sum<V: AdditiveArithmetic>(
    _: V.Type, base: SQLValue, _ earlier: SQLValue, _ later: SQLValue
  ) -> SQLValue? {
    guard codec.kind == .integer else {
      let numbers: [V] = [base, earlier, later].compactMap {
        $0.isNull ? .zero : (try? codec.decode($0)) as? V
      }
      return numbers.count == 3 ? try? codec.encode(numbers[1] - numbers[0] + numbers[2]) : nil
    }
    // The type's own arithmetic would trap on an overflow, or below zero if it is unsigned.
    let difference: (partialValue: Int64, overflow: Bool) =
      (earlier.integer ?? 0).subtractingReportingOverflow(base.integer ?? 0)
    let total: (partialValue: Int64, overflow: Bool) =
      (later.integer ?? 0).addingReportingOverflow(difference.partialValue)
    let stored: SQLValue = .integer(total.partialValue)
    let fits: Bool = !difference.overflow && !total.overflow && (try? codec.decode(stored)) != nil
    return fits ? stored : nil
  }

  private func decoded(_ stored: SQLValue) throws -> Any? {
    stored.isNull ? nil : try codec.decode(stored)
  }
}
