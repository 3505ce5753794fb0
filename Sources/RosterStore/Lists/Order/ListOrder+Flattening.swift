extension ListOrder {
  /// Whether there are enough edits to fold them into the loaded rows. Flattening takes O(n), so
  /// waiting for n/32 edits makes its cost O(1) for each edit.
  var wantsFlattening: Bool { edits.count > max(1024, loaded.rows.count / 32) }

  /// Every row's integer key, in order.
  var rowNumbers: [Int64] { flattened().loaded.rows.numbers }

  /// The same order with its edits folded into the loaded rows. If `kept` is given, all other rows
  /// are left out.
  /// - Complexity: O(n).
  func flattened(keeping kept: RowFinder? = nil) -> ListOrder {
    guard edits.count > 0 || kept != nil else { return self }
    var rows: RowList = loaded.rows
    // Added rows are appended to `rows`. `positions` then lists the rows in their final order.
    var positions: [Int32] = []
    positions.reserveCapacity(count)
    var next = 0
    func take(upTo end: Int) {
      positions.append(contentsOf: Int32(next)..<Int32(end))
      next = end
    }
    edits.walk { edit, _ in
      take(upTo: edit.gap)
      guard let added = edit.added else {
        next += 1
        return
      }
      positions.append(Int32(rows.count))
      rows.append(added.row, id: added.id)
    }
    take(upTo: loaded.rows.count)

    var groups: [(group: Group, count: Int)] = []
    sections.walk { groups.append(($0, $1)) }
    if let kept { keep(kept, of: &positions, in: &groups, numbers: rows.numbers) }
    return ListOrder(rows: rows.picking(positions), sections: groups)
  }

  /// Only those of its rows that have these integer keys.
  /// - Complexity: O(k log n) for k keys, and at most O(n).
  func keeping(_ numbers: [Int64]) -> ListOrder {
    // Looking each key up is quicker than a scan only if the keys are few.
    guard numbers.count < count / 128 else { return flattened(keeping: RowFinder(numbers)) }
    var rows = RowList(idKind: loaded.rows.idKind)
    var groups: [(group: Group, count: Int)] = []
    var endOfSection = 0
    for position in numbers.compactMap(position(ofRow:)).sorted() {
      let (row, id): (Int64, RowID) = entry(at: position)
      rows.append(row, id: id)
      if position >= endOfSection {
        let section: Tree<Group>.Location = section(holding: position)
        endOfSection = section.weightBefore + section.weight
        groups.append((section.value ?? .whole, 0))
      }
      groups[groups.count - 1].count += 1
    }
    return ListOrder(rows: rows, sections: groups)
  }

  /// This order with more rows before its first row or after its last. `more` must be in order.
  /// - Complexity: O(n).
  func adding(_ more: [PlacedRow], atStart: Bool) -> ListOrder {
    var rows: RowList = flattened().loaded.rows
    for placed in more { rows.append(placed.row, id: placed.id) }
    var groups: [(group: Group, count: Int)] = []
    func add(_ group: Group, count: Int) {
      guard let last = groups.last?.group, last === group || last.key == group.key else {
        return groups.append((group, count))
      }
      groups[groups.count - 1].count += count
    }
    if !atStart { sections.walk(add) }
    for placed in more { add(placed.place.group, count: 1) }
    if atStart {
      sections.walk(add)
      // The new rows were appended. Move them to the front.
      rows = rows.picking(Array(Int32(count)..<Int32(rows.count)) + (0..<Int32(count)))
    }
    return ListOrder(rows: rows, sections: groups)
  }

  /// Removes in place the positions whose rows are not in `kept`, corrects each section's count,
  /// and drops the sections that become empty.
  private func keep(
    _ kept: RowFinder, of positions: inout [Int32], in groups: inout [(group: Group, count: Int)],
    numbers: [Int64]
  ) {
    var read = 0
    var written = 0
    for section in groups.indices {
      let end: Int = read + groups[section].count
      let start: Int = written
      for index in read..<end where kept.contains(numbers[Int(positions[index])]) {
        positions[written] = positions[index]
        written += 1
      }
      read = end
      groups[section].count = written - start
    }
    positions.removeSubrange(written...)
    groups.removeAll { $0.count == 0 }
  }
}
