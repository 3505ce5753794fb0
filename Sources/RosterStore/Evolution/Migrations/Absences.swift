/// The models and properties that migrations have asked for and the store lacks.
///
/// That is harmless if the user skipped the version that added one, but loses data if the name is
/// mistyped. `check` tells the two apart by whether anything else knows the name.
struct Absences {
  var transformed: Set<String> = []
  var fetched: Set<String> = []
  var didDrop: Bool = false
  /// By model, the properties that an `Old` declares and the store lacked.
  var readProperties: [String: Set<String>] = [:]
  /// The steps of the migrations that have run in this upgrade.
  var steps: [MigrationStep] = []

  /// Throws for a name that nothing else knows. `stored` are the models that the store has now, and
  /// `earlier` the migrations that it had had before.
  func check(listed: [TableLayout], stored: [String: TableLayout], earlier: [Migration]) throws {
    try checkModels(listed: listed.map(\.name))
    for (model, properties) in readProperties.sorted(by: { $0.key < $1.key }) {
      let names: [String] = allNames(of: model)
      // The properties of a model that has been dropped may have gone to any other.
      let current: TableLayout? = names.last.flatMap { stored[$0] }
      func isHeir(_ model: String) -> Bool { current == nil || names.contains(model) }
      let unknown: String? = properties.sorted().first { property in
        !listed.contains { isHeir($0.name) && $0[property] != nil }
          && !steps.contains { $0.names(property, where: isHeir) }
          && !earlier.flatMap(Migrator.steps(of:)).contains { $0.names(property) { _ in true } }
      }
      guard let unknown else { continue }
      let choices: String? = current?.columns.map(\.name).joined(separator: ", ")
      throw RosterError(
        .notFound,
        """
        A migration reads \(model).\(unknown), which neither the store, the program nor any rename, \
        drop or New knows. The store has been left as it was. Check the name\
        \(choices.map { ": the store has \($0)" } ?? ""). If only some versions had it, write: \
        try migrator.drop(property: \(unknown.debugDescription), in: \(model.debugDescription))
        """)
    }
  }

  /// A model's name, and then those that renames have given it.
  private func allNames(of model: String) -> [String] {
    var names: [String] = [model]
    for case .rename(let old, let new) in steps where old.property == nil && old.model == names.last
    {
      names.append(new)
    }
    return names
  }

  /// Throws for an absent model that the program does not list, and that no rename or drop names. A
  /// fetch that found no model counts only if something was dropped, as it does no harm otherwise.
  private func checkModels(listed: [String]) throws {
    var unknown: Set<String> = (didDrop ? transformed.union(fetched) : transformed).subtracting(
      listed)
    for step in steps {
      switch step {
      case .rename(let old, let new): unknown.subtract([old.model, old.renamed(new).model])
      case .drop(let name): unknown.remove(name.model)
      case .transform, .add, .fetch, .execute: break
      }
    }
    guard let name = unknown.min() else { return }
    throw RosterError(
      .notFound,
      """
      A migration reads the model "\(name)", which neither the store, the program nor any rename or \
      drop knows. The store has been left as it was. Check the name: the program has \(listed.joined(separator: ", ")).
      """)
  }
}

extension MigrationStep {
  /// Whether it names this property, of one of the models that pass a test.
  fileprivate func names(_ property: String, where isMeant: (String) -> Bool) -> Bool {
    switch self {
    case .rename(let old, let new):
      isMeant(old.model) && old.property != nil && [old.own, new].contains(property)
    case .drop(let name): isMeant(name.model) && name.property == property
    case .fetch: false
    case .transform(_, let type, let model), .add(let type, let model):
      isMeant(model) && (try? ModelCoding(type))?.fields.contains { $0.name == property } == true
    case .execute(let sql):
      sql.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.contains { $0 == property }
    }
  }
}
