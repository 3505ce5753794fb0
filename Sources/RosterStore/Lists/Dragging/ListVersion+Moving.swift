import Foundation

extension ListVersion {
  /// Works out the write that moves a row to `destination`, whose section is counted in this
  /// version. Returns nil if the row is already there.
  package func move(_ id: M.ID, to destination: IndexPath) throws -> RowMove<M>? {
    guard let rankKey: RankKey = plan.sort.rankKey else {
      throw RosterError(
        .invalidQuery, "To move a \(M.modelName), the list must be sorted by its own SortRank.")
    }
    guard let source = indexPath(of: id) else {
      throw RosterError(.notFound, "The list does not show the \(M.modelName) with id \(id).")
    }
    guard source != destination else { return nil }
    let outOfRange = RosterError(.misuse, "\(destination) is not a place in the list.")
    guard destination.count == 2, let section = shown.group(ofSection: destination[0]) else {
      throw outOfRange
    }
    let rows: Range<Int> = rows(inSection: destination[0])
    let keepsSection: Bool = source[0] == destination[0]
    let otherCount: Int = rows.count - (keepsSection ? 1 : 0)
    guard (0...otherCount).contains(destination[1]) else { throw outOfRange }
    // The rows just above and below the destination. Their indexes are counted without the moved
    // row, so each is converted back to a position in this version.
    let neighbours: [RowMove<M>.Neighbour] = [destination[1] - 1, destination[1]]
      .filter((0..<otherCount).contains).map { index in
        let position: Int = rows.lowerBound + index + (keepsSection && index >= source[1] ? 1 : 0)
        let (model, isBlank): (M, Bool) = row(at: position)
        let values: [SQLValue]? = isBlank ? nil : try? plan.coding.encode(model)
        return RowMove<M>.Neighbour(
          id: shown.entry(at: position).id,
          rank: values.flatMap { SortRank(stored: $0[rankKey.column]) },
          isAbove: index < destination[1])
      }
    return RowMove(
      plan: plan, id: id, rankKey: rankKey, section: section,
      regrouping: keepsSection ? [:] : try values(joining: section), neighbours: neighbours)
  }

  /// The values, by column, that a row must be given to belong to a section.
  private func values(joining section: Group) throws -> [Int: SQLValue] {
    if let grouping = plan.grouping, grouping.rule.isByValue, grouping.property.link == nil,
      let column = plan.coding.column(for: grouping.property.property.keyPath, use: .declaration)
    {
      let field: Field = plan.coding.fields[column]
      if section.value.stored == .null, field.isOptional { return [column: .null] }
      if let value = grouping.value(of: section), let stored = try? field.codec.stored(value) {
        return [column: stored]
      }
    }
    throw RosterError(
      .invalidQuery,
      "A \(M.modelName) can only move to a section that stands for one value of a property that it stores."
    )
  }
}
