import Foundation

/// Imports one JSON file in two stages.
///
/// 1. `init` decodes every item, and refuses duplicate ids. It does not need the store.
/// 2. `save` runs inside a write. If some of the rows are stored already, it decodes their items
///    again over the stored values. Then it saves each model.
///
/// Each model is kept with its item's place in the file, for errors to name.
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

  /// Saves the models, and returns how many there were.
  ///
  /// With `checksReferences`, a missing reference throws here, with an error that names the item.
  /// Otherwise references are checked when the write ends, as usual.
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

  /// The models to save. An item whose row is already stored is decoded again over that row, so
  /// that a missing key keeps the stored value.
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
        // A stored row that cannot be decoded is skipped here. Saving over it will throw.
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
    // The keys of the first item that has any, for the error if none matches a property.
    var strangeKeys: [String] = []
    try items.visit(at: path) { item, value in
      guard let keys = value.objectKeys else {
        throw items.file.failure("it is not an object.", item: item)
      }
      var initial: M?
      // In an object of objects, an item that has no id takes it from its key.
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

  /// An `init()` value whose id is `key`. Nil if the key cannot serve as this model's id.
  private static func model(withID key: String, in target: ModelTable, decoder: JSONDecoder?) -> M?
  {
    let coding: ModelCoding = target.coding
    if target.table.hasIntegerID {
      return Int64(key).flatMap { try? coding.setting([coding.id: .integer($0)], in: M()) }
    }
    // Any other key strategy may have changed the key's spelling, which would give a wrong id.
    guard case .useDefaultKeys = decoder?.keyDecodingStrategy ?? .useDefaultKeys else { return nil }
    return try? coding.setting([coding.id: .text(key)], in: M())
  }
}
