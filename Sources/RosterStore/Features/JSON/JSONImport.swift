import Foundation

/// The models that a JSON file holds, each with its place there, which an error names.
struct JSONImport<M: Model>: Sendable {
  private typealias NamedModel = (item: JSONFile.ItemName, model: M)

  private let file: JSONFile
  private let path: String?
  private let decoder: JSONDecoder?
  private let entries: [NamedModel]

  /// The rules by which a model is read. `decoder` is the app's own, if it has passed one.
  static func rules(for decoder: JSONDecoder?) -> FillingDecoder.Rules {
    FillingDecoder.Rules(
      initialValue: M.initialValue(of:), matchesLoosely: true, takesEmptyTextForNil: true,
      entersDictionaries: decoder == nil)
  }

  init(_ file: JSONFile, at path: String?, for target: ModelTable, decoder: JSONDecoder?) throws {
    let table: Table = target.table
    self.file = file
    self.path = path
    self.decoder = decoder
    entries = try file.read(with: decoder ?? .readingISODates) { root in
      let items = JSONItems(file: file, root: root, properties: table.columns.map(\.name))
      return try JSONImport.entries(items, at: path, for: target, decoder: decoder)
    }
    var places: [M.ID: JSONFile.ItemName] = [:]
    for (item, model) in entries {
      guard let first = places.updateValue(item, forKey: model.id) else { continue }
      let cause: String =
        model.id == M().id ? "both lack an id, or have the id" : "both have the id"
      throw file.failure(
        "it is a duplicate of \(first): \(cause) \"\(model.id)\".", code: .duplicate, item: item,
        key: [AnyKey(stringValue: table.layout.id)])
    }
  }

  /// Returns how many there were. Without `checksReferences`, that is left to the write's end.
  func save(in target: ModelTable, with writer: WriteContext, checksReferences: Bool) throws -> Int
  {
    let table: Table = target.table
    var references: [(item: JSONFile.ItemName, pending: WriteContext.PendingReference)] = []
    for (item, model) in try entriesOverStoredRows(of: target, in: writer.reader) {
      let known: Int = writer.pendingReferences.count
      do {
        try releasingTemporaries { try writer.save(model, in: target) }
      } catch let error as RosterError {
        throw file.failure(error.description, code: error.code, item: item)
      }
      if checksReferences { references += writer.pendingReferences[known...].map { (item, $0) } }
    }
    for (item, reference) in references {
      let parent: Table = try writer.reader.target(of: reference.column, in: table)
      guard try !writer.reader.hasRow(withID: reference.id, in: parent) else { continue }
      throw file.failure(
        """
        the \(parent.name) with id \(reference.id.label) is not stored. Import that first, or \
        both inside one `write`.
        """, code: .missingReference, item: item,
        key: [AnyKey(stringValue: table.columns[reference.column].name)])
    }
    return entries.count
  }

  /// Reads each item whose row is stored again, so that a missing key keeps that row's value.
  private func entriesOverStoredRows(of target: ModelTable, in context: ReadContext) throws
    -> [NamedModel]
  {
    let table: Table = target.table
    let replacesRows: Bool = try entries.contains {
      try context.hasRow(withID: RowID($0.model.id, of: M.self), in: table)
    }
    guard replacesRows else { return entries }
    return try file.read(with: decoder ?? .readingISODates) { root in
      var reader = TolerantReader(JSONImport.rules(for: decoder))
      var merged: [NamedModel] = []
      try JSONItems(file: file, root: root, properties: table.columns.map(\.name)).visit(at: path) {
        item, value in
        var model: M = entries[merged.count].model
        // The save refuses a row that cannot be read.
        if let row = try context.row(withID: RowID(model.id, of: M.self), in: table),
          let stored: M = try? target.coding.decode(row.values)
        {
          model = try JSONImport.model(from: value, over: stored, as: item, in: file, with: &reader)
        }
        merged.append((item, model))
      }
      return merged
    }
  }

  private static func model(
    from value: any Decoder, over initial: M?, as item: JSONFile.ItemName, in file: JSONFile,
    with reader: inout TolerantReader
  ) throws -> M {
    do {
      return try reader.decode(M.self, from: value, initialValue: initial)
    } catch let fault as FillingDecoder.Fault {
      throw file.failure(fault, in: item, depth: value.codingPath.count)
    }
  }

  private static func entries(
    _ items: JSONItems, at path: String?, for table: ModelTable, decoder: JSONDecoder?
  ) throws -> [NamedModel] {
    var reader = TolerantReader(rules(for: decoder))
    var entries: [NamedModel] = []
    var strangeKeys: [String] = []
    try items.visit(at: path) { item, value in
      guard let keys = value.objectKeys else {
        throw items.file.failure("it is not an object.", item: item)
      }
      var initial: M?
      if case .key(let key) = item, !keys.map(\.looseKey).contains(table.layout.id.looseKey) {
        guard let model = model(withID: key, in: table, decoder: decoder) else {
          throw items.file.failure(
            "it has no \"\(table.layout.id)\", and its key cannot serve as one.\(items.hint)",
            item: item)
        }
        initial = model
      }
      let model: M = try model(from: value, over: initial, as: item, in: items.file, with: &reader)
      entries.append((item, model))
      if strangeKeys.isEmpty { strangeKeys = keys }
    }
    guard reader.hasReadKey || strangeKeys.isEmpty else {
      throw items.file.failure(
        """
        no key matches a property of \(table.name). It has \(Array(strangeKeys.sorted().prefix(12))), \
        and the properties are \(items.properties).\(items.hint)
        """)
    }
    return entries
  }

  /// An `init()` value with the id that a key spells, or nil if it spells none.
  private static func model(withID key: String, in target: ModelTable, decoder: JSONDecoder?) -> M?
  {
    let coding: ModelCoding = target.coding
    if target.table.hasIntegerID {
      return Int64(key).flatMap { try? coding.setting([coding.id: .integer($0)], in: M()) }
    }
    // Any other strategy may have changed the key's spelling.
    guard case .useDefaultKeys = decoder?.keyDecodingStrategy ?? .useDefaultKeys else { return nil }
    return try? coding.setting([coding.id: .text(key)], in: M())
  }
}
