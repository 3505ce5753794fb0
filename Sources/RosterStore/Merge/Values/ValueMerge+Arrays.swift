extension ValueMerge {
  /// Keeps both sides' additions, removals and moves. What both have added stands once. Elements
  /// with an `id` are matched by it, and merged.
  ///
  /// The elements that neither side has moved keep their order. Each other one goes into the gap
  /// between those where its side put it. If both sides placed it, the later side decides.
  mutating func mergeArrays(base: [MergeValue]?, earlier: [MergeValue], later: [MergeValue])
    -> [MergeValue]
  {
    let old: [MergeValue] = base ?? []
    let usesIDs: Bool = [old, earlier, later].allSatisfy(\.haveUniqueIDs)
    let first = ArrayEdit(from: old, to: earlier, usingIDs: usesIDs, with: differ)
    let second = ArrayEdit(from: old, to: later, usingIDs: usesIDs, with: differ)
    let oldElements: [ElementKey: MergeValue] = Dictionary(
      uniqueKeysWithValues: old.enumerated().map { (.kept($0), $1) })
    var unplaced: [ElementKey: MergeValue] = mergeByKey(
      base: base == nil ? nil : oldElements, earlier: first.elements, later: second.elements)

    var merged: [MergeValue] = []
    for gap in 0...old.count {
      let firstKeys: [ElementKey] = first.placed[gap, default: []].filter {
        second.gaps[$0] ?? gap == gap
      }
      var keys: [ElementKey] = differ.union(firstKeys, second.placed[gap, default: []])
      if first.gaps[.kept(gap)] == nil, second.gaps[.kept(gap)] == nil { keys.append(.kept(gap)) }
      merged += keys.compactMap { unplaced.removeValue(forKey: $0) }
    }
    return merged
  }
}

/// Tells the elements of an array apart, even equal ones, and is the same on both sides.
private enum ElementKey: Hashable {
  /// The base's element at this index.
  case kept(Int)
  /// A new element, after so many other new ones that are like it.
  case added(MergeValue, repeats: Int)
}

/// What one side has made of an array. Gap `n` is the place before the base's element `n`.
private struct ArrayEdit {
  private(set) var elements: [ElementKey: MergeValue] = [:]
  /// The elements that it has added or moved, by their gap.
  private(set) var placed: [Int: [ElementKey]] = [:]
  /// The gap of each of those.
  private(set) var gaps: [ElementKey: Int] = [:]

  init(from base: [MergeValue], to side: [MergeValue], usingIDs: Bool, with differ: Differ) {
    let old: [MergeValue] = base.map { $0.identity(usingID: usingIDs) }
    let new: [MergeValue] = side.map { $0.identity(usingID: usingIDs) }
    let hunks: [Hunk] = differ.hunks(from: old, to: new)
    // An element that has gone from one place and come to another has been moved.
    var takenOut: [MergeValue: ArraySlice<Int>] = [:]
    for index in hunks.flatMap(\.old) { takenOut[old[index], default: []].append(index) }
    var additions: [MergeValue: Int] = [:]

    var copied: Int = 0
    let end = Hunk(old: old.count..<old.count, new: new.count..<new.count)
    for hunk in hunks + [end] {
      let gap: Int = hunk.old.lowerBound
      for index in copied..<gap { elements[.kept(index)] = side[index - gap + hunk.new.lowerBound] }
      copied = hunk.old.upperBound
      for index in hunk.new {
        let key: ElementKey
        if let origin = takenOut[new[index]]?.popFirst() {
          key = .kept(origin)
        } else {
          key = .added(new[index], repeats: additions[new[index], default: 0])
          additions[new[index], default: 0] += 1
        }
        elements[key] = side[index]
        placed[gap, default: []].append(key)
        gaps[key] = gap
      }
    }
  }
}

extension MergeValue {
  /// What makes this the same element as one on the other side: its `id`, or all of it.
  func identity(usingID: Bool) -> MergeValue { usingID ? members["id"] ?? self : self }
}

extension [MergeValue] {
  /// Whether each element is a struct with an `id`, and no two have the same.
  var haveUniqueIDs: Bool {
    var ids: Set<MergeValue> = []
    return allSatisfy { element in
      guard case .structure(let members) = element, let id = members["id"] else { return false }
      return ids.insert(id).inserted
    }
  }
}
