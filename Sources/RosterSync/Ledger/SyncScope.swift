import RosterStore

/// Which of a store's synced models one synchronizer takes care of.
struct SyncScope: Sendable {
  let enrolment: SyncEnrolment
  /// The keys of the models that the store syncs, and the synchronizer does not name. It neither
  /// sends nor merges their records, and keeps those that come for one that does.
  private let leftOut: Set<String>
  /// The end of a `WHERE` clause, which passes over the rows of those models.
  let sqlAndIsInScope: String

  init(of models: [String], in enrolment: SyncEnrolment) {
    self.enrolment = enrolment
    leftOut = Set(enrolment.names.filter { !models.contains($0.value) }.keys)
    sqlAndIsInScope = leftOut.sorted().map {
      "AND NOT (name >= \(($0 + "/").literal) AND name < \(($0 + "0").literal))"
    }.joined(separator: " ")
  }

  /// The keys of the models that the synchronizer names.
  var keys: Set<String> { Set(enrolment.names.keys).subtracting(leftOut) }

  func leavesOut(_ name: String) -> Bool {
    !leftOut.isEmpty && leftOut.contains(name.modelAndID.model)
  }

  /// Whether a migration has dropped the row's model. Older apps may go on syncing it.
  func hasDropped(_ name: String) -> Bool {
    let dropped: Set<String> = enrolment.history.droppedKeys
    return !dropped.isEmpty && dropped.contains(name.modelAndID.model)
  }

  func key(of model: String) -> String? { enrolment.names.first { $0.value == model }?.key }
}
