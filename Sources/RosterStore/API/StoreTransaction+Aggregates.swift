extension StoreTransaction {
  /// The sum of a property: exact for Decimal, and an error where an integer would overflow.
  public func sum<M: Model, V: AdditiveArithmetic>(
    of property: KeyPath<M, V>, where filter: Filter<M>? = nil
  ) throws -> V { try reading(M.self) { try $0.sum(property, where: $0.condition(of: filter)) } }

  /// The sum of a property's values that are not nil.
  public func sum<M: Model, V: AdditiveArithmetic>(
    of property: KeyPath<M, V?>, where filter: Filter<M>? = nil
  ) throws -> V { try reading(M.self) { try $0.sum(property, where: $0.condition(of: filter)) } }

  /// The value that sorts first, or nil if there are no rows.
  public func minimum<M: Model, V>(of property: KeyPath<M, V>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.ascending(property), where: filter)?[keyPath: property] }

  /// The value that sorts first, nil aside.
  public func minimum<M: Model, V>(of property: KeyPath<M, V?>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.ascending(property), where: filter)?[keyPath: property] }

  /// The value that sorts last, or nil if there are no rows.
  public func maximum<M: Model, V>(of property: KeyPath<M, V>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.descending(property), where: filter)?[keyPath: property] }

  /// The value that sorts last, nil aside.
  public func maximum<M: Model, V>(of property: KeyPath<M, V?>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.descending(property), where: filter)?[keyPath: property] }

  private func first<M>(_ sort: Sort<M>, where filter: Filter<M>?) throws -> M? {
    let column: Int? = try reading(M.self) {
      $0.coding.column(for: sort.property.keyPath, use: .query)
    }
    let hasValue = Filter<M>(
      column.map { !.compare(.column($0), .equal, .value(.null)) }
        ?? .row { $0[keyPath: sort.property.keyPath].flatMap(unwrapped) != nil })
    let filter: Filter<M> = filter.map { $0 && hasValue } ?? hasValue
    return try fetch(M.self, where: filter, sort: [sort], limit: 1).first
  }
}
