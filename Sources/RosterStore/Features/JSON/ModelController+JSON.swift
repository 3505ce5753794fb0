import Foundation

extension ModelController {
  /// Saves the objects in a JSON file, all or none, and returns how many there were.
  ///
  /// ```swift
  /// try await models.importJSON(Message.self, from: url, at: "data.items")
  /// ```
  ///
  /// The file holds an array of objects, an object of objects by id, or one object. Pass `path` if
  /// they stand under a key. Keys match properties whatever their case or underscores. Where a key
  /// is missing, a stored row keeps its value, and a new row takes that of `init()`. Dates are read
  /// as ISO 8601, unless you pass a `decoder` of your own.
  ///
  /// - Throws: `notFound` if there is no such file or `path`. `cannotOpen` if the file cannot be
  ///   read, and `limitExceeded` if it is too large. `invalidValue` if it is not JSON, or does not
  ///   fit the model. `duplicate` if two objects have the same id. The errors of `save`.
  @discardableResult
  public func importJSON<M: Model>(
    _ type: M.Type, from url: URL, at path: String? = nil, decoder: JSONDecoder? = nil
  ) async throws -> Int {
    try await importJSON(type, at: path, decoder: decoder) { try JSONFile(url: url) }
  }

  /// Saves the objects in JSON that you have in memory, such as a server's reply, by the same rules.
  @discardableResult
  public func importJSON<M: Model>(
    _ type: M.Type, from data: Data, at path: String? = nil, decoder: JSONDecoder? = nil
  ) async throws -> Int {
    try await importJSON(type, at: path, decoder: decoder) { try JSONFile(data: data) }
  }

  /// Writes rows as a JSON array, and returns how many there were. `importJSON` reads the file back
  /// as equal rows.
  ///
  /// ```swift
  /// try await models.exportJSON(Message.self, to: url)
  /// ```
  ///
  /// Missing folders are made. A file that is already there is replaced only by a complete one.
  ///
  /// - Throws: `cannotOpen` if `url` cannot be written, and `misuse` if it is the store's own file.
  ///   `undecodable` if a row does not fit the model. `invalidValue` if the model's own `Codable`
  ///   would not read a row back as it is.
  @discardableResult
  public func exportJSON<M: Model>(_ type: M.Type, where filter: Filter<M>? = nil, to url: URL)
    async throws -> Int
  {
    try await read { [database] transaction in
      try transaction.reading(type) { query in
        let draft = try DraftFile(for: url, from: database.file)
        let count: Int = try JSONExport<M>(query).write(where: filter, to: draft)
        try draft.moveIntoPlace()
        return count
      }
    }
  }

  private func importJSON<M: Model>(
    _ type: M.Type, at path: String?, decoder: JSONDecoder?,
    from file: @escaping @Sendable () throws -> JSONFile
  ) async throws -> Int {
    let target: ModelTable = try database.catalog.model(type)
    let items: JSONImport<M> = try await database.onReadingThread {
      try JSONImport(file(), at: path, for: target, decoder: decoder)
    }
    return try await writeOnce { transaction in
      try transaction.writing(type) { try items.save(in: $1, with: $0, checksReferences: true) }
    }
  }
}

extension StoreTransaction {
  /// Saves the objects in a JSON file, as the controller does. They may refer to rows that are saved
  /// later in the same write, such as those of another file.
  @discardableResult
  public func importJSON<M: Model>(
    _ type: M.Type, from url: URL, at path: String? = nil, decoder: JSONDecoder? = nil
  ) throws -> Int { try importJSON(type, from: JSONFile(url: url), at: path, decoder: decoder) }

  /// Saves the objects in JSON that you have in memory, by the same rules.
  @discardableResult
  public func importJSON<M: Model>(
    _ type: M.Type, from data: Data, at path: String? = nil, decoder: JSONDecoder? = nil
  ) throws -> Int { try importJSON(type, from: JSONFile(data: data), at: path, decoder: decoder) }

  private func importJSON<M: Model>(
    _ type: M.Type, from file: JSONFile, at path: String?, decoder: JSONDecoder?
  ) throws -> Int {
    try writing(type, manyRows: true) { writer, target in
      try JSONImport<M>(file, at: path, for: target, decoder: decoder)
        .save(in: target, with: writer, checksReferences: false)
    }
  }
}
