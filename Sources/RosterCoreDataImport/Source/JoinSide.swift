/// One direction of a many-to-many relationship. In its join table, the column `Z_4TAGS` holds the
/// targets of `tags`, which are of entity 4, and `Z_FOK_4TAGS` their order.
struct JoinSide {
  let table: String
  /// The relationship's name, in capitals.
  let name: String
  /// The targets' root entity.
  let root: Int64
  let parts: [KeyColumns]

  /// Splits a name such as `Z_4TAGS` into its entity number and the rest; nil for any other name.
  static func parse(_ sqlName: String) -> (entity: Int64, name: String)? {
    let digits: Substring = sqlName.dropFirst(2).prefix(while: \.isNumber)
    guard sqlName.hasPrefix("Z_"), let entity = Int64(digits) else { return nil }
    return (entity, String(sqlName.dropFirst(2 + digits.count)))
  }
}

extension SourceStore {
  /// The many-to-many relationships that these rows can have.
  func joinSides(of family: EntityFamily) -> [JoinSide] {
    let owners: [Int64] = family.table.entities.filter { family.lineage.contains($0.name) }
      .map(\.number)
    return joins.sorted { $0.key < $1.key }.flatMap { table, columns in
      // A relationship that is its own inverse has `REFLEXIVE` for its second column.
      let ends: [String] = columns.filter { JoinSide.parse($0) != nil || $0 == "REFLEXIVE" }
      return zip(ends, ends.reversed()).compactMap { target, owner -> JoinSide? in
        guard ends.count == 2, let (entity, name) = JoinSide.parse(target),
          owners.contains(JoinSide.parse(owner)?.entity ?? entity),
          let root = tables.first(where: { $0.entities.contains { $0.number == entity } })?.root
        else { return nil }
        let order: String? = columns.first { $0 == "Z_FOK_\(target.dropFirst(2))" }
        var parts: [KeyColumns] = [.init(table: table, owner: owner, target: target, order: order)]
        if owner == "REFLEXIVE" {
          parts.append(.init(table: table, owner: target, target: owner, order: nil))
        }
        return JoinSide(table: table, name: name, root: root, parts: parts)
      }
    }
  }
}
