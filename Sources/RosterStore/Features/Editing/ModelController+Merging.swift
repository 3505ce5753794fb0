extension ModelController {
  /// Merges what differs from `original` into the stored row, and returns the result.
  ///
  /// Use it to save a row that you read a while ago, without undoing what has been written since:
  ///
  /// ```swift
  /// var edited = kettle
  /// edited.price = 25
  /// try await models.save(edited, changedFrom: kettle)
  /// ```
  ///
  /// Where both have changed one property, texts, collections and structs merge. Of two plain
  /// values, yours stands.
  ///
  /// - Throws: `notFound` if the row has been deleted. `invalidValue` if the two have different
  ///   ids. The errors of `save`.
  @discardableResult
  public func save<M: Model>(_ row: M, changedFrom original: M) async throws -> M {
    try await writeOnce { try $0.save(row, changedFrom: original) }
  }
}

extension StoreTransaction {
  /// Merges what differs from `original` into the stored row, and returns the result. A missing row
  /// is an error.
  @discardableResult
  public func save<M: Model>(_ row: M, changedFrom original: M) throws -> M {
    let merge = try DraftMerge(of: M.self, in: context().catalog)
    let edits: [Int: Drafts.PropertyEdit] = try merge.edits(from: original, to: row)
    return try update(M.self, id: original.id) { $0 = try merge.merging(edits, into: $0) }
  }
}
