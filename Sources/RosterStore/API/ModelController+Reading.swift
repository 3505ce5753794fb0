import Foundation

extension ModelController {
  /// Counts the rows, or those that pass a filter.
  ///
  /// ```swift
  /// let favorites = Filter<Product>(#Predicate { $0.isFavorite })
  /// let count = try await models.total(Product.self, where: favorites)
  /// ```
  ///
  /// - Throws: `undecodable` if the filter has to run in Swift, and a row does not fit the model.
  public func total<M: Model>(_ type: M.Type, where filter: Filter<M>? = nil) async throws -> Int {
    try await readAbandonably { try $0.total(type, where: filter) }
  }

  /// How many rows meet the predicate.
  public func total<M: Model>(_ type: M.Type, where predicate: Predicate<M>) async throws -> Int {
    try await total(type, where: Filter(predicate))
  }

  /// Returns the row with this id, or nil if there is none.
  ///
  /// ```swift
  /// let product = try await models.fetch(Product.self, id: kettle.id)
  /// ```
  ///
  /// - Throws: `undecodable` if the stored row does not fit the model.
  public func fetch<M: Model>(_ type: M.Type, id: M.ID) async throws -> M? {
    try await readAbandonably { try $0.fetch(type, id: id) }
  }

  /// The row referred to, if there is one.
  public func fetch<M>(_ reference: Reference<M>) async throws -> M? {
    try await fetch(M.self, id: reference.id)
  }

  /// The rows referred to, in the order given, without any that are missing.
  public func fetch<M>(_ references: some Collection<Reference<M>> & Sendable) async throws -> [M] {
    try await readAbandonably { try $0.fetch(references) }
  }

  /// Returns the rows that pass a filter, in order.
  ///
  /// ```swift
  /// let favorites = Filter<Product>(#Predicate { $0.isFavorite })
  /// let dearest = try await models.fetch(
  ///   Product.self, where: favorites, sort: [.descending(\.price)], limit: 3)
  /// ```
  ///
  /// Without `sort`, rows come in the model's default sort. If it has none, they come by id where
  /// that is an integer, and otherwise in the order in which they were added.
  ///
  /// - Throws: `undecodable` if a row does not fit the model. `invalidQuery` for a negative `limit`
  ///   or `offset`, or for a sort by a property whose type has no order.
  public func fetch<M: Model>(
    _ type: M.Type, where filter: Filter<M>? = nil, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) async throws -> [M] {
    try await readAbandonably {
      try $0.fetch(type, where: filter, sort: sort, limit: limit, offset: offset)
    }
  }

  /// The rows that meet the predicate, in order.
  public func fetch<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, sort: [Sort<M>]? = nil, limit: Int? = nil,
    offset: Int = 0
  ) async throws -> [M] {
    try await fetch(type, where: Filter(predicate), sort: sort, limit: limit, offset: offset)
  }

  /// Adds up a property over the rows. A sum of `Decimal` values is exact.
  ///
  /// ```swift
  /// let worth = try await models.sum(of: \Product.price)
  /// ```
  ///
  /// - Throws: `invalidValue` if the sum is too large for its integer type or for `Decimal`.
  ///   `undecodable` if a row that has to be decoded does not fit the model.
  public func sum<M: Model, V: AdditiveArithmetic & Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V { try await readAbandonably { try $0.sum(of: property, where: filter) } }

  /// The sum of a property's values that are not nil.
  public func sum<M: Model, V: AdditiveArithmetic & Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V { try await readAbandonably { try $0.sum(of: property, where: filter) } }

  /// The value that sorts first, or nil if there are no rows.
  public func minimum<M: Model, V: Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await readAbandonably { try $0.minimum(of: property, where: filter) } }

  /// The value that sorts first among those that are not nil.
  public func minimum<M: Model, V: Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await readAbandonably { try $0.minimum(of: property, where: filter) } }

  /// The value that sorts last, or nil if there are no rows.
  public func maximum<M: Model, V: Sendable>(
    of property: KeyPath<M, V> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await readAbandonably { try $0.maximum(of: property, where: filter) } }

  /// The value that sorts last among those that are not nil.
  public func maximum<M: Model, V: Sendable>(
    of property: KeyPath<M, V?> & Sendable, where filter: Filter<M>? = nil
  ) async throws -> V? { try await readAbandonably { try $0.maximum(of: property, where: filter) } }
}
