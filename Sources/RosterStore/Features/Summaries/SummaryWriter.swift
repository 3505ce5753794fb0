import Foundation

/// Stores the new value of one summary.
struct SummaryWriter {
  let summary: Summary
  let writer: WriteContext

  private var reader: ReadContext { writer.reader }

  /// Applies a difference to one parent's summary.
  ///
  /// If a sum no longer fits its property, this throws. Where the change cannot be refused, as in a
  /// repair or a merge, `mayRefuse` is false. The sum is then stored as a value that cannot be
  /// decoded, so that only reading this row fails.
  func update(rowWithID id: RowID, by difference: Summarizer.Difference, mayRefuse: Bool) throws {
    let table: Table = summary.parent
    let column: Int = summary.column
    guard let row = try writer.connection.row(table.sqlSelectByID, [id.stored]) else { return }
    let old: SQLValue = row.values[column]
    let children: Condition = .refers(summary.reference, id) && summary.filter
    var values: [SQLValue] = row.values
    if summary.kind == .last {
      values[column] = try last(where: children, was: old, after: difference)
    } else {
      values[column] = try total(where: children, was: old, after: difference)
      if mayRefuse, summary.fits(old), !summary.fits(values[column]) {
        throw RosterError(
          .invalidValue,
          "\(table.name).\(table.columns[column].name) would overflow in the row with id \(id.label)."
        )
      }
    }
    guard values[column] != old else { return }
    try writer.replace([
      RowChange(table: table, row: row.number, old: row.values, new: values, columns: [column])
    ])
  }

  /// The new count or sum.
  ///
  /// - Complexity: O(1), or O(k) in the parent's children if they have to be counted again.
  private func total(
    where children: Condition, was old: SQLValue,
    after difference: Summarizer.Difference
  ) throws -> SQLValue {
    if !difference.needsRecount, let total = Decimal(number: old),
      summary.addsExactly(total, difference.amount)
    {
      return summary.stored(total + difference.amount)
    }
    guard let value = summary.value else {
      return try TableQuery(summary.child, in: reader).aggregate(where: children) { _ in "count(*)"
      }
    }
    let builder = SQLBuilder(summary.child, in: reader)
    var total: Decimal = 0
    try builder.each(builder.select([value]) + builder.whereClause(children)) {
      total += Decimal(number: $0[1]) ?? 0
    }
    return summary.stored(total)
  }

  /// The id of the parent's last child. If the child that was last has not changed, only it and the
  /// changed children have to be compared.
  private func last(
    where children: Condition, was old: SQLValue,
    after difference: Summarizer.Difference
  ) throws -> SQLValue {
    let child: Table = summary.child
    var children: Condition = children
    var hint: String = ""
    let oldID = RowID(old, as: child.idKind)
    let oldRow: Int64? = try reader.key(ofRowWithID: oldID, in: child)
    let oldStays: Bool = oldRow == nil ? old.isNull : !difference.ids.contains(oldID)
    if oldStays, !difference.needsRecount {
      children = .among(difference.rows + [oldRow].compactMap { $0 }) && children
      // Look up those few rows by their keys, and do not walk an index of all the children.
      hint = " NOT INDEXED"
    }
    let builder = SQLBuilder(child, in: reader)
    let root: SQLBuilder.Scope = builder.root
    let id: SQLValue = try builder.firstValue(
      """
      SELECT \(root.column(child.id)) FROM \(root.from)\(hint)\(builder.whereClause(children)) \
      ORDER BY \(builder.key(summary.value ?? child.id, in: root)) DESC, \(root.row) DESC LIMIT 1
      """)
    return RowID(id, as: child.idKind).stored
  }
}

extension Summary {
  private static let overflow: SQLValue = .text("overflow")

  fileprivate func stored(_ total: Decimal) -> SQLValue {
    let isInteger: Bool = parent.columns[column].kind == .integer
    return (isInteger ? Int64(total.description)?.stored : total.stored) ?? Summary.overflow
  }

  fileprivate func fits(_ total: SQLValue) -> Bool {
    guard let codec = parent.coding?.fields[column].codec else { return total != Summary.overflow }
    return (try? codec.decode(total)) != nil
  }
}
