/// What a program declares: its models' tables, the names of its migrations, and its features.
///
/// It lists no model until `examineModels` or `trustLayouts` has been called. After the second, the
/// models are examined one by one as reads use them, and `confirmLayouts` has to precede any write.
final class Catalog: Sendable {
  private struct Listing {
    var models: [ListedModel] = []
    var byType: [ObjectIdentifier: ListedModel] = [:]
    /// Goes up whenever a table is replaced.
    var number: Int = 0
    /// Set while some models have the file's layouts on trust: the `schema_version` that had them.
    var trustedVersion: Int64?
    /// Whether one of those has been found to declare another layout.
    var isMistaken: Bool = false

    mutating func list(_ models: [ListedModel]) {
      self.models = models
      byType = Dictionary(uniqueKeysWithValues: models.map { (ObjectIdentifier($0.type), $0) })
      number += 1
    }
  }

  let types: [any Model.Type]
  let migrationNames: [String]
  let features: [any Feature.Type]
  let options: StoreOptions
  let standIns: StandIns = .init()
  let assetUsers: AssetUsers = .init()
  /// The number of the last history entry for which an upgrade filled in nested values, as this
  /// program found it on opening. Nil until `checkNestedTypes` has recorded it.
  let lastFill: Locked<Int64?> = .init(nil)
  private let listing: Locked<Listing> = .init(Listing())
  /// The layouts that were last read from the file, and their JSON. Each connection reads them.
  private let recorded: Locked<(json: [SQLValue], layouts: [String: TableLayout])> = .init(
    ([], [:]))

  init(
    models types: [any Model.Type], migrationNames: [String], features: [any Feature.Type],
    options: StoreOptions
  ) throws {
    var seenNames: Set<String> = []
    if let name = migrationNames.first(where: { !seenNames.insert($0).inserted }) {
      throw RosterError(.misuse, "Two migrations are named \"\(name)\". Give each its own name.")
    }
    var seenTypes: Set<ObjectIdentifier> = []
    self.types = types.filter { seenTypes.insert(ObjectIdentifier($0)).inserted }
    self.migrationNames = migrationNames
    self.features = features
    self.options = options
  }

  var onlyReads: Bool { options.onlyReads }
  /// The tables of `types`, in their order.
  var tables: [Table] { listing.withLock { $0.models }.map(\.table) }
  /// The same with their codings. It examines every model.
  var models: [ModelTable] { tables.compactMap { try? ModelTable($0) } }

  /// Throws if the program does not list the model.
  func model(_ type: any Model.Type) throws -> ModelTable {
    guard let listed = listing.withLock({ $0.byType[ObjectIdentifier(type)] }) else {
      throw RosterError(unregistered: type.modelName)
    }
    return try ModelTable(listed.table)
  }

  /// None for a model that the program does not list.
  func mergeRules(of model: String) -> MergeRules {
    let listed: ListedModel? = listing.withLock { $0.models.first { $0.table.name == model } }
    return (try? listed?.declaration.mergeRules) ?? MergeRules()
  }

  /// The layouts that the file records, by model name. They may differ from those of `tables`.
  func layouts(on connection: Connection) throws -> [String: TableLayout] {
    let json: [SQLValue] = try TableLayout.recordedJSON(on: connection)
    return try recorded.withLock { recorded in
      guard recorded.json != json else { return recorded.layouts }
      let partTypes: [any LayoutPart.Type] = features.compactMap { $0.layoutPartType }
      recorded = (json, try TableLayout.all(on: connection, with: partTypes))
      return recorded.layouts
    }
  }

  /// Makes an instance of each feature, for a file that has these tables.
  func features(among tables: [String: Table], on connection: Connection) throws -> [any Feature] {
    try features.map { try $0.init(tables: tables, on: connection) }
  }

  // MARK: Listing the models

  /// Changes whenever `tables` does. It is 0 until the models have been listed.
  var listingNumber: Int { listing.withLock { $0.number } }
  var trustedVersion: Int64? { listing.withLock { $0.trustedVersion } }
  /// Whether some model has a layout on trust that it has been found not to declare.
  var isMistaken: Bool { listing.withLock { $0.isMistaken } }

  /// Reads and checks what all the models declare.
  func examineModels() throws {
    let models: [ListedModel] = try Catalog.declare(types, with: features).map {
      ListedModel(try ListedModel.Declaration($0))
    }
    listing.withLock { $0.list(models) }
  }

  /// Lists each model with the layout that the file has for it at this `schema_version`. Returns
  /// false, and lists none, if the file lacks one.
  func trustLayouts(on connection: Connection, at version: Int64) throws -> Bool {
    let layouts: [String: TableLayout] = try layouts(on: connection)
    let models: [ListedModel] = types.compactMap { type in
      layouts[type.modelName].map { layout in
        ListedModel(type, recordedAs: layout) { [types, features] in
          try Catalog.declare(type.withSummarizedModels(among: types), with: features)[0]
        } didDiffer: { [weak self] in
          self?.listing.withLock { $0.isMistaken = true }
        }
      }
    }
    guard models.count == types.count else { return false }
    listing.withLock { listing in
      listing.list(models)
      listing.trustedVersion = version
    }
    return true
  }

  /// Examines the models that have layouts on trust, and gives each the one that it declares.
  /// Returns whether they were all right.
  func confirmLayouts() throws -> Bool {
    let confirmed: [ListedModel] = try listing.withLock { $0.models }.map { listed in
      let declaration: ListedModel.Declaration = try listed.declaration
      return declaration.model.layout == listed.table.layout ? listed : ListedModel(declaration)
    }
    return listing.withLock { listing in
      let wereRight: Bool = !listing.isMistaken
      if !wereRight { listing.list(confirmed) }
      listing.trustedVersion = nil
      listing.isMistaken = false
      return wereRight
    }
  }

  /// Makes each model's layout, and then lets each feature add its part. That takes two steps
  /// because a part may refer to other models.
  private static func declare(_ types: [any Model.Type], with features: [any Feature.Type]) throws
    -> [ModelTable]
  {
    func plainTable<M: Model>(_: M.Type) throws -> ModelTable {
      let coding = try ModelCoding(M.self)
      return ModelTable(try TableLayout(M.self, coding: coding), coding: coding)
    }
    let plain: [ModelTable] = try types.map { try plainTable($0) }
    try TableLayout.check(names: plain.map(\.name), of: "The models")
    let parts: [[String: any LayoutPart]] = try features.map { try $0.layoutParts(for: plain) }
    return plain.map { model in
      var layout: TableLayout = model.layout
      layout.parts = LayoutParts(parts.compactMap { $0[model.name] })
      return layout.parts.all.isEmpty ? model : ModelTable(layout, coding: model.coding)
    }
  }
}

extension Model {
  /// This model, and then those of `types` that its summaries read, however indirectly. Its layout
  /// cannot be made without theirs.
  fileprivate static func withSummarizedModels(among types: [any Model.Type]) -> [any Model.Type] {
    var needed: [any Model.Type] = [self]
    var index = 0
    while index < needed.count {
      for child in needed[index].summarizedModels
      where types.contains(where: { $0 == child }) && !needed.contains(where: { $0 == child }) {
        needed.append(child)
      }
      index += 1
    }
    return needed
  }

  private static var summarizedModels: [any Model.Type] { summaries.map(\.declaration.child) }
}
