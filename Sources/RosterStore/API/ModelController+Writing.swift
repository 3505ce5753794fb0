import Foundation

extension ModelController {
  /// Stores a new row.
  ///
  /// ```swift
  /// let kettle = Product(name: "Kettle", price: 30)
  /// try await models.add(kettle)
  /// ```
  ///
  /// - Throws: `duplicate` if another row has the same id or unique key. `missingReference` if the
  ///   row refers to one that is not stored. `invalidValue` or `limitExceeded` if a value cannot be
  ///   stored or is too large. Any error from the model's `validate()`.
  public func add<M: Model>(_ model: M) async throws { try await writeOnce { try $0.add(model) } }

  /// Stores new rows, all or none.
  public func add<M: Model>(contentsOf models: some Sequence<M> & Sendable) async throws {
    try await writeOnce { try $0.add(contentsOf: models) }
  }

  /// Makes a value with `init()`, lets `configure` change it, and stores it as a new row.
  @discardableResult
  public func add<M: Model>(_ type: M.Type, _ configure: @Sendable (inout M) -> Void = { _ in })
    async throws -> M
  {
    try await writeOnce { try $0.add(type, configure) }
  }

  /// Adds a row, or replaces the whole of the stored row that has its id.
  ///
  /// ```swift
  /// var edited = kettle
  /// edited.price = 25
  /// try await models.save(edited)
  /// ```
  ///
  /// If nothing differs from the stored row, nothing is written and no list is woken.
  ///
  /// - Throws: `duplicate` if another row has the same unique key. `undecodable` if the stored row
  ///   does not fit the model, since replacing it could lose data. `missingReference`,
  ///   `invalidValue`, `limitExceeded` and errors from `validate()`, as `add` does.
  public func save<M: Model>(_ model: M) async throws { try await writeOnce { try $0.save(model) } }

  /// Saves each model, all or none.
  public func save<M: Model>(contentsOf models: some Sequence<M> & Sendable) async throws {
    try await writeOnce { try $0.save(contentsOf: models) }
  }

  /// Adds each model, or merges it into the stored row that has the same `key`. All or none.
  ///
  /// ```swift
  /// try await models.upsert(contentsOf: downloaded, by: [\.code]) { stored, incoming in
  ///   stored.name = incoming.name
  ///   stored.price = incoming.price
  /// }
  /// ```
  ///
  /// - Throws: `invalidQuery` unless `key` is the id or one of the model's `uniqueKeys`, or
  ///   `invalidModel` if it names a property that is not stored. `invalidValue` if `merge` changes
  ///   the id. Any error from `merge`, and those of `add` and `save`.
  public func upsert<M: Model>(
    contentsOf models: some Sequence<M> & Sendable, by key: [PartialKeyPath<M>],
    merge: @Sendable (_ stored: inout M, _ incoming: M) throws -> Void
  ) async throws {
    let key = Unchecked<[PartialKeyPath<M>]>(key)
    try await writeOnce { try $0.upsert(contentsOf: models, by: key.value, merge: merge) }
  }

  /// Reads, changes and writes one row in one transaction, and returns the changed row.
  ///
  /// ```swift
  /// try await models.update(Product.self, id: kettle.id) { $0.isFavorite = true }
  /// ```
  ///
  /// - Throws: `notFound` if no row has this id. `invalidValue` if `change` changes the id. Any
  ///   error from `change`, and those of `save`.
  @discardableResult
  public func update<M: Model>(
    _ type: M.Type, id: M.ID, _ change: @Sendable (inout M) throws -> Void
  ) async throws -> M { try await writeOnce { try $0.update(type, id: id, change) } }

  /// Changes each row that passes the filter. Returns how many rows ended up different.
  @discardableResult
  public func update<M: Model>(
    _ type: M.Type, where filter: Filter<M>, _ change: @Sendable (inout M) throws -> Void
  ) async throws -> Int { try await writeOnce { try $0.update(type, where: filter, change) } }

  /// Changes each row that meets the predicate. Returns how many rows ended up different.
  @discardableResult
  public func update<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, _ change: @Sendable (inout M) throws -> Void
  ) async throws -> Int { try await update(type, where: Filter(predicate), change) }

  /// Deletes a row, and applies the delete rules of the rows that refer to it. Returns whether
  /// there was such a row.
  ///
  /// ```swift
  /// try await models.delete(Product.self, id: kettle.id)
  /// ```
  ///
  /// - Throws: `deleteDenied` if a delete rule or a required reference forbids it.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, id: M.ID) async throws -> Bool {
    try await writeOnce { try $0.delete(type, id: id) }
  }

  /// Deletes the row with this model's id, and applies the delete rules. Returns whether there was
  /// such a row.
  @discardableResult
  public func delete<M: Model>(_ model: M) async throws -> Bool {
    try await delete(M.self, id: model.id)
  }

  /// Deletes the rows that pass a filter, all or none, and applies the delete rules. Returns how
  /// many rows passed, not counting those that a cascade deleted.
  ///
  /// ```swift
  /// let free = Filter<Product>(#Predicate { $0.price == 0 })
  /// let removed = try await models.delete(Product.self, where: free)
  /// ```
  ///
  /// - Throws: `deleteDenied` if a delete rule or a required reference forbids it. `undecodable` if
  ///   the filter has to run in Swift, and a row does not fit the model.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, where filter: Filter<M>) async throws -> Int {
    try await writeOnce { try $0.delete(type, where: filter) }
  }

  /// Deletes the rows that meet the predicate, and applies the delete rules. Returns how many rows
  /// met it, not counting those that a cascade deleted.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, where predicate: Predicate<M>) async throws -> Int {
    try await delete(type, where: Filter(predicate))
  }
}
