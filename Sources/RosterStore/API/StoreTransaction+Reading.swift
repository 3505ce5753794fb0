import Foundation

extension StoreTransaction {
  /// How many rows there are.
  public func total<M: Model>(_ type: M.Type, where filter: Filter<M>? = nil) throws -> Int {
    try reading(type) { query in
      Int(
        try query.keys.aggregate(where: query.condition(of: filter)) { _ in "count(*)" }.integer
          ?? 0)
    }
  }

  /// How many rows meet the predicate.
  public func total<M: Model>(_ type: M.Type, where predicate: Predicate<M>) throws -> Int {
    try total(type, where: Filter(predicate))
  }

  /// The row with this id, if there is one.
  public func fetch<M: Model>(_ type: M.Type, id: M.ID) throws -> M? {
    try reading(type) { query in
      let row: Row? = try query.context.row(withID: RowID(id, of: type), in: query.table)
      return try row.map { try query.coding.decode($0.values) }
    }
  }

  /// The row referred to, if there is one.
  public func fetch<M>(_ reference: Reference<M>) throws -> M? {
    try fetch(M.self, id: reference.id)
  }

  /// The rows referred to, in the order given, without any that are missing.
  public func fetch<M>(_ references: some Collection<Reference<M>>) throws -> [M] {
    try references.compactMap { try fetch(M.self, id: $0.id) }
  }

  /// Returns the rows that pass a filter, in order.
  ///
  /// Without `sort`, rows come in the model's default sort. If it has none, they come by id where
  /// that is an integer, and otherwise in the order in which they were added.
  public func fetch<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) throws -> [M] {
    guard offset >= 0, limit ?? 0 >= 0 else {
      throw RosterError(.invalidQuery, "A fetch's limit and offset cannot be negative.")
    }
    return try reading(type) { query in
      let sort = try TableSort(sort ?? M.ownSort, filters: [filter], in: query.context)
      return try query.models(
        by: sort, where: query.condition(of: filter), limit: limit, offset: offset)
    }
  }

  /// The rows that meet the predicate, in order.
  public func fetch<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) throws -> [M] {
    try fetch(type, where: Filter(predicate), sort: sort, limit: limit, offset: offset)
  }
}
