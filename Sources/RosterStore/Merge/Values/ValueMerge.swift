/// Merges two changes of one property, by what kind of value it is.
///
/// Throughout, a nil `base` says that the two sides' histories have forked, and have no state in
/// common. Nothing is then known to have been removed, so everything is kept.
struct ValueMerge {
  let differ: Differ
  /// Whether something of the earlier side has given way, or a text has both versions of a line.
  private(set) var hasConflict: Bool = false

  init(differ: Differ) { self.differ = differ }

  mutating func merge(base: MergeValue?, earlier: MergeValue, later: MergeValue) -> MergeValue {
    if let merged = combine(base: base, earlier: earlier, later: later) { return merged }
    hasConflict = true
    return later
  }

  /// Nil if the two are plain values that clash.
  private mutating func combine(base: MergeValue?, earlier: MergeValue, later: MergeValue)
    -> MergeValue?
  {
    if earlier == later || earlier == base { return later }
    if later == base { return earlier }
    // An optional text or collection that is nil merges as an empty one.
    if earlier == .null || later == .null {
      guard let empty = earlier.emptied ?? later.emptied,
        let merged = combine(
          base: base, earlier: earlier == .null ? empty : earlier,
          later: later == .null ? empty : later)
      else { return nil }
      return merged == empty ? .null : merged
    }
    switch (earlier, later) {
    case (.sealed(_, .rank), .sealed(_, .rank)):
      return later
    case (.text(let first), .text(let second)):
      guard [base, earlier, later].contains(where: { $0?.isProse == true }) else { return nil }
      let merged: (text: String, keptBothVersions: Bool) = TextMerge.merge(
        base: base.map(\.text), earlier: first, later: second, with: differ)
      if merged.keptBothVersions { hasConflict = true }
      return .text(merged.text)
    case (.array(let first), .array(let second)):
      if let base, base.isNumeric(like: earlier), base.isNumeric(like: later) {
        return mergeByPosition(base: base.elements, earlier: first, later: second)
      }
      return .array(mergeArrays(base: base.map(\.elements), earlier: first, later: second))
    case (.set, .set):
      return .set(mergeSets(base: base.map(\.elements), earlier.elements, later.elements))
    case (.dictionary(let first), .dictionary(let second)):
      return .dictionary(mergeByKey(base: base.map(\.members), earlier: first, later: second))
    case (.pairs(let first), .pairs(let second)):
      return .pairs(mergeByKey(base: base.map(\.pairs), earlier: first, later: second))
    case (.structure(let first), .structure(let second)):
      return .structure(mergeStructs(base: base.map(\.members), earlier: first, later: second))
    default:
      return nil
    }
  }

  /// Nil if both sides have changed one position.
  private mutating func mergeByPosition(
    base: [MergeValue], earlier: [MergeValue], later: [MergeValue]
  ) -> MergeValue? {
    let merged: [MergeValue] = base.indices.compactMap {
      combine(base: base[$0], earlier: earlier[$0], later: later[$0])
    }
    return merged.count == base.count ? .array(merged) : nil
  }

  private mutating func mergeSets(
    base: [MergeValue]?, _ earlier: [MergeValue], _ later: [MergeValue]
  ) -> Set<MergeValue> {
    let usesIDs: Bool = [base ?? [], earlier, later].allSatisfy(\.haveUniqueIDs)
    func byIdentity(_ elements: [MergeValue]) -> [MergeValue: MergeValue] {
      Dictionary(elements.map { ($0.identity(usingID: usesIDs), $0) }) { $1 }
    }
    let merged: [MergeValue: MergeValue] = mergeByKey(
      base: base.map(byIdentity), earlier: byIdentity(earlier), later: byIdentity(later))
    return Set(merged.values)
  }

  /// Keeps both sides' additions and removals. A value that one side has edited outlives its removal
  /// by the other.
  mutating func mergeByKey<Key: Hashable>(
    base: [Key: MergeValue]?, earlier: [Key: MergeValue], later: [Key: MergeValue]
  ) -> [Key: MergeValue] {
    var merged: [Key: MergeValue] = [:]
    for key in Set(earlier.keys).union(later.keys) {
      if let first = earlier[key], let second = later[key] {
        merged[key] = merge(base: base.map { $0[key] ?? .null }, earlier: first, later: second)
      } else if let value = earlier[key] ?? later[key], value != base?[key] {
        merged[key] = value
      }
    }
    return merged
  }

  /// Merges by property. If plain values clash, all of the plain ones come from the later side, so
  /// that an amount keeps its currency.
  private mutating func mergeStructs(
    base: [String: MergeValue]?, earlier: [String: MergeValue], later: [String: MergeValue]
  ) -> [String: MergeValue] {
    var merged: [String: MergeValue] = [:]
    var plainKeys: [String] = []
    var hasClash = false
    // A nil optional has no key.
    for key in Set(earlier.keys).union(later.keys) {
      let old: MergeValue? = base.map { $0[key] ?? .null }
      let first: MergeValue = earlier[key] ?? .null
      let second: MergeValue = later[key] ?? .null
      let value: MergeValue? = combine(base: old, earlier: first, later: second)
      if value == nil { hasClash = true }
      if value == nil || [old ?? .null, first, second].allSatisfy(\.isPlain) {
        plainKeys.append(key)
      }
      merged[key] = value == .null && later[key] != .null ? nil : value
    }
    guard hasClash else { return merged }
    hasConflict = true
    for key in plainKeys { merged[key] = later[key] }
    return merged
  }
}

extension MergeValue {
  // Each of these is empty for a value of another kind, such as the nil that both sides started from.
  fileprivate var text: String { if case .text(let text) = self { text } else { "" } }

  fileprivate var elements: [MergeValue] {
    switch self {
    case .array(let elements): elements
    case .set(let elements): Array(elements)
    default: []
    }
  }

  var members: [String: MergeValue] {
    switch self {
    case .structure(let members), .dictionary(let members): members
    default: [:]
    }
  }

  fileprivate var pairs: [MergeValue: MergeValue] {
    if case .pairs(let pairs) = self { pairs } else { [:] }
  }

  /// The empty text or collection of this kind. Nil for any other value.
  fileprivate var emptied: MergeValue? {
    switch self {
    case .text: .text("")
    case .array: .array([])
    case .set: .set([])
    case .dictionary: .dictionary([:])
    case .pairs: .pairs([:])
    default: nil
    }
  }

  fileprivate var isProse: Bool { TextMerge.isProse(text) }

  fileprivate var isPlain: Bool {
    switch self {
    case .null, .flag, .real, .decimal, .sealed(_, .plain): true
    case .text: !isProse
    default: false
    }
  }

  /// Whether the two are numbers or flags, or arrays of them that have the same lengths.
  fileprivate func isNumeric(like other: MergeValue) -> Bool {
    switch (self, other) {
    case (.array(let first), .array(let second)):
      first.count == second.count && zip(first, second).allSatisfy { $0.isNumeric(like: $1) }
    default: isNumberOrNil && other.isNumberOrNil
    }
  }

  private var isNumberOrNil: Bool {
    switch self {
    case .null, .flag, .real, .decimal: true
    default: false
    }
  }
}
