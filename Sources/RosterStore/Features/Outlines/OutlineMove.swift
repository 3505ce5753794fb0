extension ModelController {
  /// Puts a row of an outline under a parent, at a position among the other rows of that level.
  package func move<M>(
    _ id: M.ID, under parent: M.ID?, at position: Int, in outline: OutlineQuery<M>
  ) async throws {
    guard position >= 0 else {
      throw RosterError(.misuse, "A row cannot move to position \(position).")
    }
    try await writeOnce { transaction in
      try transaction.writing(M.self, manyRows: true) { writer, _ in
        try OutlineMove(outline, writer: writer).move(id, under: parent, at: position)
      }
    }
  }
}

/// The write that gives a row of an outline another parent, and another rank if the order has one.
private struct OutlineMove<M: Model> {
  private let outline: OutlineQuery<M>
  private let writer: WriteContext
  private let tree: ParentColumn

  init(_ outline: OutlineQuery<M>, writer: WriteContext) throws {
    self.outline = outline
    self.writer = writer
    tree = try ParentColumn(outline.parent, in: writer.reader)
  }

  func move(_ id: M.ID, under parent: M.ID?, at position: Int) throws {
    let moved = try RowID(id, of: M.self)
    let target: RowID? = try parent.map { try RowID($0, of: M.self) }
    // If the row is in a cycle, store the tree that the user sees. Otherwise the cycle's head would
    // leave the top level, and follow its stored parent.
    if let cycle = try tree.cycles(above: [moved]).first, cycle.contains(moved) {
      try setParent(of: cycle[0], to: nil)
    }
    try refuseCycle(moved, under: target)
    let plan = try ListPlan(
      filter: outline.level(under: parent), search: nil, sort: outline.sort ?? M.ownSort,
      grouping: nil, in: writer.reader)
    guard let rank: RankKey = plan.sort.rankKey else { return try setParent(of: moved, to: target) }
    let move = RowMove<M>(
      plan: plan, id: id, rankKey: rank, section: .whole,
      regrouping: [tree.column: target?.stored ?? .null],
      neighbours: try neighbours(at: position, without: moved, in: plan))
    try move.write(with: writer)
  }

  private func refuseCycle(_ moved: RowID, under target: RowID?) throws {
    guard let target, try tree.isWithin(target, moved) else { return }
    throw RosterError(
      .invalidValue,
      """
      The \(M.modelName) with id \(moved.label) cannot move under \(target.label): it would be its \
      own ancestor, which is a cycle.
      """)
  }

  private func setParent(of id: RowID, to parent: RowID?) throws {
    guard let row = try writer.reader.row(withID: id, in: tree.table) else {
      throw RosterError(.notFound, "There is no \(M.modelName) with id \(id.label).")
    }
    _ = try writer.update(row, in: tree.model) { (model: inout M) in
      model = try tree.model.coding.setting(
        [tree.column: parent?.stored ?? .null], in: model)
    }
  }

  /// The rows of the level that will stand just above and below the moved one. A position past the
  /// end stands for the end.
  private func neighbours(at position: Int, without moved: RowID, in plan: ListPlan) throws
    -> [RowMove<M>.Neighbour]
  {
    let order: ListOrder = try plan.spedUp(in: writer.reader).load(in: writer.reader)
    let own: Int? = order.position(of: moved)
    let otherCount: Int = order.count - (own == nil ? 0 : 1)
    let gap: Int = min(position, otherCount)
    return [gap - 1, gap].filter((0..<otherCount).contains).map { index in
      let skipped: Int = index >= own ?? .max ? 1 : 0
      return RowMove<M>.Neighbour(
        id: order.entry(at: index + skipped).id, rank: nil, isAbove: index < gap)
    }
  }
}
