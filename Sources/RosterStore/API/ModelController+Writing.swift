import Foundation

extension ModelController {
  /// Stores a new row. An id that is already stored is an error.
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

  /// Adds, or replaces the whole row. Writes nothing, and wakes no list, where nothing differs.
  /// Refuses to replace a row that cannot be decoded.
  public func save<M: Model>(_ model: M) async throws { try await writeOnce { try $0.save(model) } }

  /// Saves each model, all or none.
  public func save<M: Model>(contentsOf models: some Sequence<M> & Sendable) async throws {
    try await writeOnce { try $0.save(contentsOf: models) }
  }

  /// Adds each model, unless a row has the same `key`, which is the id or one of `uniqueKeys`.
  /// Then `merge` takes what it wants of the incoming model into the stored one. All or none.
  public func upsert<M: Model>(
    contentsOf models: some Sequence<M> & Sendable, by key: [PartialKeyPath<M>],
    merge: @Sendable (_ stored: inout M, _ incoming: M) throws -> Void
  ) async throws {
    let key = Unchecked<[PartialKeyPath<M>]>(key)
    try await writeOnce { try $0.upsert(contentsOf: models, by: key.value, merge: merge) }
  }

  /// Reads, changes and writes one row in one transaction. A missing id is an error.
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

  /// Deletes a row, under the delete rules. Returns whether there was such a row.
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

  /// Deletes the rows that the filter takes. Returns how many that was, cascades aside.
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
