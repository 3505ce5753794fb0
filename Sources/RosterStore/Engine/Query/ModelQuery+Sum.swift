extension ModelQuery {
  /// Adds up a property's values that are not nil. Throws if the sum does not fit `V`.
  func sum<M: Model, V: AdditiveArithmetic>(
    _ property: PartialKeyPath<M>, where condition: Condition?
  ) throws -> V {
    let measure = try Measure(Property(property), of: coding)
    if let column = measure.column, let integerType = V.self as? any FixedWidthInteger.Type,
      table.columns[column].kind == .integer,
      let sum = try sumInSQL(column, as: integerType, where: condition) as? V
    {
      return sum
    }
    // SQLite would add decimals as doubles, rounds as it goes, and cannot read a computed property.
    let builder = SQLBuilder(table, in: context)
    let values: String = table.sqlValues(only: measure.columnsRead + [table.id])
    let select = "SELECT \(builder.root.row), \(values) FROM \(builder.root.from)"
    var rows: RunningSum = measure.zero
    try builder.each(select + builder.whereClause(condition)) { statement in
      try context.connection.checkForStop()
      let row = Row(statement)
      let addend: Addend = measure.addend(of: row)
      // Decoding throws the error that names the row.
      if case .misfit = addend { _ = try coding.decode(row.values, as: M.self) }
      rows.add(addend)
    }
    var sum: RunningSum = measure.zero
    sum.add(rows, sign: 1)
    return try measure.value(of: sum) as? V ?? .zero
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
