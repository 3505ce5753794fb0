/// What an app's migrations have done to one model, as far as sync is concerned.
package struct ModelHistory: Sendable {
  /// One migration that touches the model.
  package struct Stage: Sendable {
    /// A digest of the migration's name, by which a record says that it has had it.
    package let id: Int64
    /// Whether an app that lacks it can no longer share the rows that have had it.
    package let doesMoreThanFill: Bool
    let migration: Migration
    /// The model's name as the migration begins.
    let model: String
  }

  /// See `SyncedModel.key`.
  let key: String
  package let stages: [Stage]

  /// Follows a model back from the end of these migrations, or from one of the last one's steps.
  init(of model: String, in migrations: some BidirectionalCollection<MigrationSteps>) {
    var name: String = model
    var stages: [Stage] = []
    var birth: String = ""
    for migration in migrations.reversed() where birth.isEmpty {
      var own: [MigrationStep] = []
      for step in migration.steps.reversed() where birth.isEmpty {
        if case .rename(let old, name) = step, old.property == nil {
          name = old.model
          own.append(step)
        } else if step.frees(name) {
          // Another model had this name before, and its records keep it.
          birth = "~\(migration.id)"
        } else if step.changedModel == name {
          own.append(step)
        }
      }
      guard !own.isEmpty, birth.isEmpty else { continue }
      stages.append(
        Stage(
          id: migration.id, doesMoreThanFill: !own.allSatisfy(\.onlyFills),
          migration: migration.migration, model: name))
    }
    key = name.replacing("/", with: "~") + birth
    self.stages = stages.reversed()
  }
}

/// A migration, with the steps that a dry run shows.
struct MigrationSteps {
  let migration: Migration
  var steps: [MigrationStep]

  init(_ migration: Migration) {
    self.migration = migration
    steps = Migrator.steps(of: migration)
  }

  var id: Int64 { Int64(checksum(of: ArraySlice(migration.name.utf8)) >> 30) }
}

/// The histories of all of a store's synced models, in one program.
package struct SyncHistory: Sendable {
  /// By the model's present name.
  let models: [String: ModelHistory]
  /// The keys of the models that migrations have dropped.
  package let droppedKeys: Set<String>
  /// Whether it matters which migrations a record from db2a876 has had, and the app does not say.
  package let lacksMarker: Bool

  init(of names: some Sequence<String>, by upgrader: Upgrader?) {
    let later: [MigrationSteps] = (upgrader?.migrations ?? []).dropFirst(upgrader?.markerPlace ?? 0)
      .map(MigrationSteps.init)
    models = Dictionary(uniqueKeysWithValues: names.map { ($0, ModelHistory(of: $0, in: later)) })
    var dropped: Set<String> = []
    for (index, migration) in later.enumerated() {
      for case (let place, .drop(let name)) in migration.steps.enumerated()
      where name.property == nil {
        var begun: MigrationSteps = migration
        begun.steps.removeSubrange(place...)
        dropped.insert(ModelHistory(of: name.model, in: later[..<index] + [begun]).key)
      }
    }
    droppedKeys = dropped
    let usesSQL: Bool = later.flatMap(\.steps).contains {
      if case .execute = $0 { true } else { false }
    }
    let touchesOne: Bool = models.contains { !$1.stages.isEmpty || $1.key != $0 }
    lacksMarker = upgrader?.markerPlace == nil && (usesSQL || touchesOne)
  }
}

extension MigrationStep {
  /// The model whose rows it changes, by the name that it has before the step.
  var changedModel: String? {
    switch self {
    case .rename(let name, _), .drop(let name): name.model
    case .transform(_, _, let model), .add(_, let model): model
    case .fetch, .execute: nil
    }
  }

  /// Whether it could be taken for one row alone.
  var isRowByRow: Bool {
    switch self {
    case .rename, .drop, .transform: true
    case .fetch, .add, .execute: false
    }
  }

  /// The properties that it reads or writes.
  var properties: [String] {
    switch self {
    case .rename(let name, _), .drop(let name): [name.property].compactMap { $0 }
    case .transform(let old, let new, _):
      MigrationStep.properties(of: old) + MigrationStep.properties(of: new)
    case .add, .fetch, .execute: []
    }
  }

  fileprivate func frees(_ model: String) -> Bool {
    switch self {
    case .rename(let name, _), .drop(let name): name.property == nil && name.model == model
    default: false
    }
  }

  /// Whether it is a transform that writes none of the properties that it reads.
  fileprivate var onlyFills: Bool {
    guard case .transform(let old, let new, _) = self else { return false }
    return Set(MigrationStep.properties(of: old)).isDisjoint(
      with: MigrationStep.properties(of: new))
  }

  /// Without the id.
  private static func properties(of type: any Model.Type) -> [String] {
    guard let coding = try? ModelCoding(type) else { return [] }
    return coding.fields.indices.filter { $0 != coding.id }.map { coding.fields[$0].name }
  }
}

extension Migration {
  /// Stands after the migrations that an app had shipped while it synced with db2a876. It changes
  /// nothing.
  ///
  /// Records from then do not say which migrations they have had. With this, they count as having
  /// had those before it, and none after.
  public static var earlierSync: Migration { .marker }
}
