import Observation

/// One row, new or stored, that a form is editing. Nothing is written until `save()`.
///
/// ```swift
/// let draft = RowDraft(editing: soup, in: models)
/// draft.value.name = "Pea soup"
/// if draft.hasChanges { try await draft.save() }
/// ```
///
/// In SwiftUI, bind a control to a property of `value`, as in `$draft.value.name`. The properties
/// that the user has not touched follow the store, so a form must show `value` as it changes.
///
/// - Throws: `save()` throws what the controller's `add` or `update` does, such as `duplicate`,
///   `missingReference`, or `notFound` if the row has been deleted meanwhile.
@MainActor @Observable public final class RowDraft<M: Model> {
  /// The row as the form shows it.
  public var value: M

  /// What each property of `value` started from.
  private var base: M
  /// The row as the store last had it. Nil until it has been added.
  private var stored: M?
  private let controller: ModelController
  private let turns: Turns = .init()
  /// While a save runs, what it writes.
  @ObservationIgnored private var saving: M?
  /// Goes up as a save begins and as it ends, so it is odd while one runs.
  @ObservationIgnored private var saveEvents: Int = 0
  @ObservationIgnored private var follower: Task<Void, any Error>?

  /// Starts from a stored row.
  public convenience init(editing row: M, in controller: ModelController) {
    self.init(adding: row, in: controller)
    stored = row
    startFollowing()
  }

  /// Starts from a row that the first save adds.
  public init(adding row: M, in controller: ModelController) {
    value = row
    base = row
    self.controller = controller
  }

  deinit { follower?.cancel() }

  /// Whether a save has anything to do: the row is yet to be added, or a property differs.
  public var hasChanges: Bool {
    // If the values cannot be encoded to compare them, report a change, so that `save()` is called
    // and throws the reason.
    stored == nil || (try? merge().edits(from: base, to: value))?.isEmpty != true
  }

  /// Merges what was changed in this draft into the stored row.
  ///
  /// Afterwards `value` also shows what others have written to the row, and keeps whatever was
  /// typed while the save ran. If this throws, the draft stays as it is.
  public func save() async throws {
    await turns.take()
    defer { turns.end() }
    guard hasChanges else { return }
    let merge: DraftMerge = try merge()
    let row: M = value
    let original: M? = stored == nil ? nil : base
    saving = row
    saveEvents += 1
    defer {
      saving = nil
      saveEvents += 1
    }
    let result: M = try await controller.writeOnce { transaction in
      if let original { return try transaction.save(row, changedFrom: original) }
      try transaction.add(row)
      return try transaction.fetch(M.self, id: row.id) ?? row
    }
    // Find what was typed during the save, to merge it into the stored row. A rollback meanwhile
    // has cleared `saving` and set `value` to `base`, so only what was typed after that is kept.
    let saved: M = saving ?? base
    value = (try? merge.merging(merge.edits(from: saved, to: value), into: result)) ?? value
    base = result
    stored = result
    startFollowing()
  }

  /// Forgets the unsaved changes. A save that has begun still finishes.
  public func rollback() {
    base = stored ?? base
    value = base
    saving = nil
  }

  private func merge() throws -> DraftMerge {
    try DraftMerge(of: M.self, in: controller.database.catalog)
  }

  /// Follows the stored row until the draft is released. A failure only ends the following: a save
  /// reads the row itself, and reports what is wrong.
  private func startFollowing() {
    guard follower == nil else { return }
    let id: M.ID = base.id
    follower = Task { [weak self, controller] in
      let changes: AsyncThrowingStream<[SQLValue]?, any Error> = controller.values { transaction in
        try transaction.reading(M.self) { query in
          try query.context.row(withID: RowID(id, of: M.self), in: query.model.table)?.values
        }
      }
      for try await _ in changes { await self?.catchUp() }
    }
  }

  private func catchUp() async {
    // A row that was read before a save ended may lack what that wrote, so it is read again.
    while !Task.isCancelled {
      let eventsBefore: Int = saveEvents
      let row: M? = try? await controller.fetch(M.self, id: base.id)
      guard saveEvents == eventsBefore, saveEvents.isMultiple(of: 2) else {
        await turns.take()
        turns.end()
        continue
      }
      guard let row, let merge = try? merge() else { return }
      stored = row
      guard let followed = try? merge.following(row, base: base, draft: value),
        (try? merge.edits(from: base, to: followed.base))?.isEmpty != true
      else { return }
      base = followed.base
      value = followed.draft
      return
    }
  }
}
