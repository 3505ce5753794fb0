extension StoreTransaction {
  /// Adds up a property over the rows. A sum of `Decimal` values is exact, and one that is too
  /// large for its type throws `invalidValue`.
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

  /// The value that sorts first among those that are not nil.
  public func minimum<M: Model, V>(of property: KeyPath<M, V?>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.ascending(property), where: filter)?[keyPath: property] }

  /// The value that sorts last, or nil if there are no rows.
  public func maximum<M: Model, V>(of property: KeyPath<M, V>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.descending(property), where: filter)?[keyPath: property] }

  /// The value that sorts last among those that are not nil.
  public func maximum<M: Model, V>(of property: KeyPath<M, V?>, where filter: Filter<M>? = nil)
    throws -> V?
  { try first(.descending(property), where: filter)?[keyPath: property] }

  /// The first row in this sort, among those whose sorted property is not nil.
  private func first<M>(_ sort: Sort<M>, where filter: Filter<M>?) throws -> M? {
    guard let property: Property = sort.property else { return nil }
    let column: Int? = try reading(M.self) {
      $0.coding.column(for: property.keyPath, use: .query)
    }
    // SQL can test a column for nil. Any other property has to be tested in Swift.
    let hasValue = Filter<M>(
      column.map { !.compare(.column($0), .equal, .value(.null)) }
        ?? .row { $0[keyPath: property.keyPath].flatMap(unwrapped) != nil })
    let filter: Filter<M> = filter.map { $0 && hasValue } ?? hasValue
    return try fetch(M.self, where: filter, sort: [sort], limit: 1).first
  }
}
