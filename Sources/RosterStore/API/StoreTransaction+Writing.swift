import Foundation

extension StoreTransaction {
  /// Stores a new row. An id that is already stored is an error.
  public func add<M: Model>(_ model: M) throws {
    try writing(M.self) { try $0.add(model, to: $1) }
  }

  /// Stores new rows, all or none.
  public func add<M: Model>(contentsOf models: some Sequence<M>) throws {
    try writing(M.self, manyRows: true) { try $0.insert(contentsOf: models, into: $1) }
  }

  /// Makes a value with `init()`, lets `configure` change it, and stores it as a new row.
  @discardableResult
  public func add<M: Model>(_ type: M.Type, _ configure: (inout M) -> Void = { _ in }) throws -> M {
    var model = M()
    configure(&model)
    try add(model)
    return model
  }

  /// Adds a row, or replaces the whole of the stored row that has its id. If nothing differs,
  /// nothing is written. A stored row that cannot be decoded is not replaced, and this throws.
  public func save<M: Model>(_ model: M) throws {
    try writing(M.self) { try $0.save(model, in: $1) }
  }

  /// Saves each model, all or none.
  public func save<M: Model>(contentsOf models: some Sequence<M>) throws {
    try writing(M.self, manyRows: true) { writer, target in
      for model in models { try releasingTemporaries { try writer.save(model, in: target) } }
    }
  }

  /// Adds each model, or calls `merge` to merge it into the stored row that has the same `key`. The
  /// key must be the id or one of the model's `uniqueKeys`.
  public func upsert<M: Model>(
    contentsOf models: some Sequence<M>, by key: [PartialKeyPath<M>],
    merge: (_ stored: inout M, _ incoming: M) throws -> Void
  ) throws {
    try writing(M.self, manyRows: true) { writer, target in
      let table: Table = target.table
      let coding: ModelCoding = target.coding
      let columns: [Int] = try key.map { try coding.requireColumn(for: $0, as: "An upsert's key") }
      let names = Set<String>(columns.map { table.columns[$0].name })
      guard (table.layout.uniqueKeys + [[table.layout.id]]).contains(where: { Set($0) == names })
      else {
        throw RosterError(
          .invalidQuery, "\(names.sorted()) is neither the id nor in \(table.name).uniqueKeys.")
      }
      let test: String = columns.map { "\(table.sqlColumns[$0]) = ?" }.joined(separator: " AND ")
      let sql = "\(table.sqlSelect) WHERE \(test)"
      func upsert(_ model: M) throws {
        var values: [SQLValue] = try coding.encode(model)
        // Spell the key as the table does, or the lookup could miss its row.
        table.canonicalize(&values)
        table.canonicalizeNested(&values)
        if let found = try writer.connection.row(sql, columns.map { values[$0] }) {
          try writer.standIns.refuse(values, replacing: found.values, in: table)
          _ = try writer.update(found, in: target) { try merge(&$0, model) }
        } else {
          try coding.validate(model)
          try writer.insert(values, into: table)
        }
      }
      for model in models { try releasingTemporaries { try upsert(model) } }
    }
  }

  /// Reads, changes and writes one row. A missing id is an error.
  @discardableResult
  public func update<M: Model>(_ type: M.Type, id: M.ID, _ change: (inout M) throws -> Void) throws
    -> M
  {
    try writing(type) { writer, target in
      guard let row = try writer.reader.row(withID: RowID(id, of: type), in: target.table) else {
        throw RosterError(.notFound, "There is no \(target.name) with id \(id).")
      }
      return try writer.update(row, in: target, change).model
    }
  }

  /// Changes each row that passes the filter. Returns how many rows ended up different.
  @discardableResult
  public func update<M: Model>(
    _ type: M.Type, where filter: Filter<M>, _ change: (inout M) throws -> Void
  ) throws -> Int {
    try writing(type, manyRows: true) { writer, target in
      let query = ModelQuery(model: target, context: writer.reader)
      return try query.rows(where: filter).count { number in
        // The closure may have deleted this row while it was changing an earlier one.
        guard let values = try writer.reader.values(ofRow: number, in: target.table) else {
          return false
        }
        let row = Row(number: number, values: values)
        return try releasingTemporaries { try writer.update(row, in: target, change).differs }
      }
    }
  }

  /// Changes each row that meets the predicate. Returns how many rows ended up different.
  @discardableResult
  public func update<M: Model>(
    _ type: M.Type, where predicate: Predicate<M>, _ change: (inout M) throws -> Void
  ) throws -> Int { try update(type, where: Filter(predicate), change) }

  /// Deletes a row, and applies the delete rules. Returns whether there was such a row.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, id: M.ID) throws -> Bool {
    try delete(type, where: .id(id)) > 0
  }

  /// Deletes the row with this model's id, and applies the delete rules. Returns whether there was
  /// such a row.
  @discardableResult
  public func delete<M: Model>(_ model: M) throws -> Bool { try delete(M.self, id: model.id) }

  /// Deletes the rows that pass the filter, and applies the delete rules. Returns how many rows
  /// passed, not counting those that a cascade deleted.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, where filter: Filter<M>) throws -> Int {
    try writing(type, manyRows: true) { writer, target in
      let rows: [Int64] = try ModelQuery(model: target, context: writer.reader).rows(where: filter)
      try writer.delete(rows, from: target.table)
      return rows.count
    }
  }

  /// Deletes the rows that meet the predicate, and applies the delete rules. Returns how many rows
  /// met it, not counting those that a cascade deleted.
  @discardableResult
  public func delete<M: Model>(_ type: M.Type, where predicate: Predicate<M>) throws -> Int {
    try delete(type, where: Filter(predicate))
  }

  /// For an importer: inserts a row unless its id is stored already, and returns whether it did.
  ///
  /// References are not checked, so the caller must also store the rows that this one refers to. In
  /// return, rows can come in any order without the write keeping a list of references to check.
  package func addIfAbsent(_ values: [SQLValue], to type: any Model.Type) throws -> Bool {
    try writing(type) { writer, target in
      let table: Table = target.table
      guard try !writer.reader.hasRow(withID: table.id(of: values), in: table) else { return false }
      try writer.withoutCheckingReferences { try writer.insert(values, into: table) }
      return true
    }
  }
}
