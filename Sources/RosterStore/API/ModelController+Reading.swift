import Foundation

extension ModelController {
  /// How many rows there are.
  public func total<M: Model>(_ type: M.Type, where filter: Filter<M>? = nil) async throws -> Int {
    try await read { try $0.total(type, where: filter) }
  }

  /// How many rows meet the predicate.
  public func total<M: Model>(_ type: M.Type, where predicate: Predicate<M>) async throws -> Int {
    try await total(type, where: Filter(predicate))
  }

  /// The row with this id, if there is one.
  public func fetch<M: Model>(_ type: M.Type, id: M.ID) async throws -> M? {
    try await read { try $0.fetch(type, id: id) }
  }

  /// The row referred to, if there is one.
  public func fetch<M>(_ reference: Reference<M>) async throws -> M? {
    try await fetch(M.self, id: reference.id)
  }

  /// The rows referred to, in the order given, without any that are missing.
  public func fetch<M>(_ references: some Collection<Reference<M>> & Sendable) async throws -> [M] {
    try await read { try $0.fetch(references) }
  }

  /// Rows in order. Without `sort`: the model's default, or else by integer id, or else as added.
  public func fetch<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) async throws -> [M] {
    try await read { try $0.fetch(type, where: filter, sort: sort, limit: limit, offset: offset) }
  }

  /// The rows that meet the predicate, in order.
  public func fetch<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) async throws -> [M] {
    try await fetch(type, where: Filter(predicate), sort: sort, limit: limit, offset: offset)
  }

  /// The sum of a property: exact for Decimal, and an error where an integer would overflow.
  public func sum<M: Model, V: AdditiveArithmetic & Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V { try await read { try $0.sum(of: property, where: filter) } }

  /// The sum of a property's values that are not nil.
  public func sum<M: Model, V: AdditiveArithmetic & Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V { try await read { try $0.sum(of: property, where: filter) } }

  /// The value that sorts first, or nil if there are no rows.
  public func minimum<M: Model, V: Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await read { try $0.minimum(of: property, where: filter) } }

  /// The value that sorts first among those that are not nil.
  public func minimum<M: Model, V: Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await read { try $0.minimum(of: property, where: filter) } }

  /// The value that sorts last, or nil if there are no rows.
  public func maximum<M: Model, V: Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await read { try $0.maximum(of: property, where: filter) } }

  /// The value that sorts last among those that are not nil.
  public func maximum<M: Model, V: Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await read { try $0.maximum(of: property, where: filter) } }
}
