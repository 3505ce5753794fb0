import Foundation

extension ModelQuery {
  /// Adds up a property's values that are not nil. Throws if the sum does not fit `V`.
  func sum<M: Model, V: AdditiveArithmetic>(
    _ property: PartialKeyPath<M>, where condition: Condition?
  ) throws -> V {
    let column: Int? = coding.column(for: property, use: .query)
    let integerType: (any FixedWidthInteger.Type)? = V.self as? any FixedWidthInteger.Type
    if let column, let integerType, table.columns[column].kind == .integer,
      let sum = try sumInSQL(column, as: integerType, where: condition) as? V
    {
      return sum
    }
    // SQLite would add decimals as doubles, and cannot read a computed property.
    func overflows<I: FixedWidthInteger>(_ left: I, _ right: V) -> Bool {
      (right as? I).map { left.addingReportingOverflow($0).overflow } ?? false
    }
    var tooLarge: RosterError {
      RosterError(.invalidValue, "The sum of \(property) is too large for \(V.self).")
    }
    let builder = SQLBuilder(table, in: context)
    var sum: V = .zero
    try builder.each(builder.select(table.columns.indices) + builder.whereClause(condition)) {
      row in
      try context.connection.checkForStop()
      let stored: Any? = column.flatMap { try? coding.fields[$0].codec.decode(row[$0 + 1]) }
      let found: Any? =
        try stored ?? unwrapped(coding.decode(row.values(from: 1), as: M.self)[keyPath: property])
      guard let value = found as? V else { return }
      if integerType != nil, let integer = sum as? any FixedWidthInteger, overflows(integer, value)
      {
        throw tooLarge
      }
      sum += value
    }
    if (sum as? Decimal)?.isNaN == true { throw tooLarge }
    return sum
  }

  /// Returns nil if a value or the sum does not fit `I`. The caller then adds in Swift, which
  /// reports the cause.
  private func sumInSQL<I: FixedWidthInteger>(
    _ column: Int, as _: I.Type, where condition: Condition?
  ) throws -> Any? {
    let forNull: SQLValue = coding.fields[column].isOptional ? .null : coding.defaults[column]
    do {
      let sum: SQLValue = try keys.aggregate(where: condition) { builder in
        // One value that is no integer of this type makes the sum a real number.
        let value: String = builder.root.column(column)
        return """
          coalesce(sum(CASE WHEN \(value) BETWEEN \(Int64(clamping: I.min)) AND \(Int64(clamping: I.max)) \
          THEN \(value) WHEN \(value) IS NULL THEN \(builder.bind(forNull)) ELSE 0.5 END), 0)
          """
      }
      return sum.integer.flatMap { I(exactly: $0) }
    } catch let error as RosterError where error.code == .sqlite {
      // SQLite's own overflow. Any other such error is met again in Swift.
      return nil
    }
  }
}
