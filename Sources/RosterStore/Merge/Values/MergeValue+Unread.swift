extension Codec {
  /// An edited nested value, with the properties of the stored one that its type does not read. They
  /// are a newer app's, which would otherwise lose them.
  func keepingUnreadProperties(of stored: SQLValue, in edited: SQLValue) -> SQLValue {
    guard kind == .json,
      let old = MergeValue(stored, as: self), let new = MergeValue(edited, as: self)
    else { return edited }
    return new.keepingUnread(of: old).stored ?? edited
  }
}

extension MergeValue {
  fileprivate func keepingUnread(of old: MergeValue) -> MergeValue {
    func kept<Key>(_ new: [Key: MergeValue], _ old: [Key: MergeValue]) -> [Key: MergeValue] {
      new.merging(old.filter { new[$0.key] != nil }) { $0.keepingUnread(of: $1) }
    }
    switch (self, old) {
    case (.structure(let new), .structure(let old)):
      return .structure(kept(new, old).merging(old.filter(\.value.isUnread)) { new, _ in new })
    case (.dictionary(let new), .dictionary(let old)): return .dictionary(kept(new, old))
    case (.pairs(let new), .pairs(let old)): return .pairs(kept(new, old))
    case (.array(let new), .array(let old)):
      return .array(MergeValue.keepingUnread(of: old, in: new))
    case (.set(let new), .set(let old)):
      return .set(Set(MergeValue.keepingUnread(of: Array(old), in: Array(new))))
    // An enum's payload is under the name of its case, so another case takes nothing over.
    case (.sealed(let new, .plain), .sealed(let old, .plain)):
      return .sealed(new.keepingUnread(of: old), .plain)
    default: return self
    }
  }

  /// An element is the old one with its id, or else an equal one. If one is left on each side, it is
  /// that one, edited.
  private static func keepingUnread(of old: [MergeValue], in new: [MergeValue]) -> [MergeValue] {
    let usesIDs: Bool = old.haveUniqueIDs && new.haveUniqueIDs
    var unmatched: [MergeValue: [MergeValue]] = Dictionary(grouping: old.reversed()) {
      $0.withoutUnread.identity(usingID: usesIDs)
    }
    var matches: [MergeValue?] = new.map { unmatched[$0.identity(usingID: usesIDs)]?.popLast() }
    let left = [MergeValue](unmatched.values.joined())
    if !usesIDs, left.count == 1, new.count == old.count, let place = matches.firstIndex(of: nil) {
      matches[place] = left[0]
    }
    return zip(new, matches).map { element, match in match.map(element.keepingUnread) ?? element }
  }

  private var isUnread: Bool { if case .sealed(_, .unread) = self { true } else { false } }

  private var withoutUnread: MergeValue {
    switch self {
    case .structure(let members):
      .structure(members.filter { !$1.isUnread }.mapValues(\.withoutUnread))
    case .dictionary(let members): .dictionary(members.mapValues(\.withoutUnread))
    case .pairs(let pairs): .pairs(pairs.mapValues(\.withoutUnread))
    case .array(let elements): .array(elements.map(\.withoutUnread))
    case .set(let elements): .set(Set(elements.map(\.withoutUnread)))
    case .sealed(let value, let seal): .sealed(value.withoutUnread, seal)
    default: self
    }
  }
}

extension ModelCoding {
  /// A stored value, with any nested property that it lacks filled in from `init()`. Nil if it cannot
  /// be read even so.
  func readable(_ value: SQLValue, in column: Int) -> SQLValue? {
    let field: Field = fields[column]
    guard !value.isNull, (try? field.codec.decode(value)) == nil else { return value }
    let rules = FillingDecoder.Rules(
      initialValue: type.initialValue(of:), fillsOptional: { _, _ in false })
    let filled: Any? = try? field.codec.trace(value, rules: rules) { [type] in
      type.initialValue(for: field)
    }.value
    return filled.flatMap { try? field.codec.encode($0) }
  }
}
