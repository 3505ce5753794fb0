import Foundation

extension StoreTransaction {
  /// How many rows there are.
  public func total<M: Model>(_ type: M.Type, where filter: Filter<M>? = nil) throws -> Int {
    try reading(type) { session, table in
      let builder: SQLBuilder = SQLBuilder(table, in: session)
      let sql: String =
        try "SELECT count(*) FROM \(builder.root.from)" + builder.whereClause(filter?.condition)
      return try builder.withStatement(sql) { try $0.step() ? Int($0.integer(0)) : 0 }
    }
  }

  /// How many rows meet the predicate.
  public func total<M: Model>(_ type: M.Type, where predicate: Predicate<M>) throws -> Int {
    try total(type, where: Filter(predicate))
  }

  /// The row with this id, if there is one.
  public func fetch<M: Model>(_ type: M.Type, id: M.ID) throws -> M? {
    try reading(type) { session, table in
      try session.row(withID: M.storedID(id), in: table).map {
        try table.listedShape().decode($0.values)
      }
    }
  }

  /// Rows in order. Without `sort`: the model's default, or else by integer id, or else as added.
  public func fetch<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) throws -> [M] {
    guard offset >= 0, limit ?? 0 >= 0 else {
      throw RosterError(.invalidQuery, "A fetch's limit and offset cannot be negative.")
    }
    return try reading(type) { session, table in
      let shape: Shape = try table.listedShape()
      let ordering: Ordering = try Ordering(sort ?? M.ownSort, in: session)
      guard ordering.runsInSQL else {
        return try ordering.sorted(where: filter?.condition, in: session, keep: \.number)
          .dropFirst(offset).prefix(limit ?? .max)
          .compactMap { try session.values(ofRow: $0, in: table).map { try shape.decode($0) } }
      }
      return try session.models(
        in: ordering, where: filter?.condition, limit: limit, offset: offset)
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
