import Foundation

extension ModelController {
  /// Saves a JSON array of objects, all or nothing, and returns how many there were.
  ///
  /// Keys match whatever their case or underscores, and a missing key takes its value from
  /// `init()`. Dates are read as ISO 8601, unless you pass a `decoder` of your own.
  @discardableResult
  public func importJSON<M: Model>(_ type: M.Type, from url: URL, decoder: JSONDecoder? = nil)
    async throws -> Int
  {
    let file = JSONFile(url: url)
    let table: Table = try database.catalog.table(type)
    let models: [M] = try await database.onReadingThread {
      try file.models(for: table, decoder: decoder)
    }
    try await writeOnce { try file.save(models, in: $0) }
    return models.count
  }
}

extension JSONFile {
  fileprivate func models<M: Model>(for table: Table, decoder: JSONDecoder?) throws -> [M] {
    let rules = FillingDecoder.Rules(
      initialValue: M.initialValue(of:), matchesLoosely: true, entersDictionaries: decoder == nil)
    let models: [M] = try read(with: decoder ?? .readingISODates) { root in
      guard var items = try? root.unkeyedContainer() else {
        throw failure("it must hold an array of objects, as in [{…}, {…}].")
      }
      var models: [M] = []
      var hasMatch = false
      var strangeKeys: [String] = []
      while !items.isAtEnd {
        let item = FillingDecoder(try items.superDecoder(), rules: rules)
        guard let object = try? item.base.container(keyedBy: AnyKey.self) else {
          throw failure("it is not an object.", item: models.count)
        }
        models.append(try item.decode(M.self))
        hasMatch = hasMatch || item.hasReadKey
        if strangeKeys.isEmpty { strangeKeys = object.allKeys.map(\.stringValue) }
      }
      guard hasMatch || strangeKeys.isEmpty else {
        throw failure(
          """
          no key matches a property of \(table.name). It has \(Array(strangeKeys.sorted().prefix(12))), \
          and the properties are \(table.columns.map(\.name)).
          """)
      }
      return models
    }
    var places: [M.ID: Int] = [:]
    for (index, model) in models.enumerated() {
      guard let first = places.updateValue(index, forKey: model.id) else { continue }
      let cause: String =
        model.id == M().id ? "both lack an id, or have the id" : "both have the id"
      throw failure(
        "it is a duplicate of \(JSONFile.label(ofItem: first)): \(cause) \"\(model.id)\".",
        code: .duplicate, item: index, key: [AnyKey(stringValue: table.layout.id)])
    }
    return models
  }

  fileprivate func save<M: Model>(_ models: [M], in transaction: StoreTransaction) throws {
    try transaction.writing(M.self) { writer, table in
      // The item that made each of the pending references.
      var items: [Int] = []
      for (index, model) in models.enumerated() {
        do {
          try transaction.save(model)
        } catch let error as RosterError {
          throw failure(error.description, code: error.code, item: index)
        }
        items += repeatElement(index, count: writer.pendingReferences.count - items.count)
      }
      for (item, reference) in zip(items, writer.pendingReferences) {
        let target: Table = try writer.reader.target(of: reference.column, in: table)
        guard try !writer.reader.hasRow(withID: reference.id, in: target) else { continue }
        throw failure(
          "the \(target.name) with id \(reference.id.label) is not stored. Import that first.",
          code: .missingReference, item: item,
          key: [AnyKey(stringValue: table.columns[reference.column].name)])
      }
    }
  }
}
