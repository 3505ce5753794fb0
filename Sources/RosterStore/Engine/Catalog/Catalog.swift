/// What a program declares: its models' tables, the names of its migrations, and its features.
final class Catalog: Sendable {
  let models: [ModelTable]
  /// The tables of `models`, in their order.
  let tables: [Table]
  let migrationNames: [String]
  let features: [any Feature.Type]
  let options: StoreOptions
  let standIns: StandIns = .init()
  /// The number of the last history entry for which an upgrade filled in nested values, as this
  /// program found it on opening. Nil until `checkNestedTypes` has recorded it.
  let lastFill: Locked<Int64?> = .init(nil)
  private let mergeRules: [String: MergeRules]
  private let byType: [ObjectIdentifier: ModelTable]

  init(
    models types: [any Model.Type], migrationNames: [String], features: [any Feature.Type],
    options: StoreOptions
  ) throws {
    var seenNames: Set<String> = []
    if let name = migrationNames.first(where: { !seenNames.insert($0).inserted }) {
      throw RosterError(.misuse, "Two migrations are named \"\(name)\". Give each its own name.")
    }
    models = try Catalog.declare(types, with: features)
    tables = models.map(\.table)
    byType = Dictionary(uniqueKeysWithValues: models.map { (ObjectIdentifier($0.coding.type), $0) })
    mergeRules = Dictionary(
      uniqueKeysWithValues: try models.map {
        ($0.name, try MergeRules(of: $0.coding, computed: $0.table.computed))
      })
    self.migrationNames = migrationNames
    self.features = features
    self.options = options
  }

  var onlyReads: Bool { options.onlyReads }

  /// Throws if the program does not list the model.
  func model(_ type: any Model.Type) throws -> ModelTable {
    guard let model = byType[ObjectIdentifier(type)] else {
      throw RosterError(unregistered: type.modelName)
    }
    return model
  }

  /// None for a model that the program does not list.
  func mergeRules(of model: String) -> MergeRules { mergeRules[model] ?? MergeRules() }

  /// The layouts that the file records, by model name. They may differ from those of `models`.
  func layouts(on connection: Connection) throws -> [String: TableLayout] {
    try TableLayout.all(on: connection, with: features.compactMap { $0.layoutPartType })
  }

  /// Makes an instance of each feature, for a file that has these tables.
  func features(among tables: [String: Table], on connection: Connection) throws -> [any Feature] {
    try features.map { try $0.init(tables: tables, on: connection) }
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
    var seenTypes: Set<ObjectIdentifier> = []
    let plain: [ModelTable] = try types.filter { seenTypes.insert(ObjectIdentifier($0)).inserted }
      .map { try plainTable($0) }
    try TableLayout.check(names: plain.map(\.name), of: "The models")
    let parts: [[String: any LayoutPart]] = try features.map { try $0.layoutParts(for: plain) }
    return plain.map { model in
      var layout: TableLayout = model.layout
      layout.parts = LayoutParts(parts.compactMap { $0[model.name] })
      return layout.parts.all.isEmpty ? model : ModelTable(layout, coding: model.coding)
    }
  }
}
