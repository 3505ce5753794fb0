import Observation

/// Unsaved edits, as behind a form with Save and Cancel.
///
/// Calls take effect in the order in which they were made, even from different tasks.
@MainActor @Observable public final class EditingContext {
  private let controller: ModelController
  private var drafts: Drafts = .init()
  /// The changes that a running save is writing. They return to `drafts` if it fails.
  private var saving: Drafts = .init()
  /// Counts the calls of `rollback()`, so that an `update` can tell that one came while it waited.
  @ObservationIgnored private var rollbacks: Int = 0
  private let turns: Turns = .init()

  /// Starts with no changes.
  public init(_ controller: ModelController) { self.controller = controller }

  /// Whether anything is still to be saved. An edit that has been set back is no change.
  public var hasChanges: Bool { !drafts.isEmpty || !saving.isEmpty }

  /// Adds a row when the context is saved. Added rows may refer to each other, in any order.
  public func add<M: Model>(_ model: M) {
    drafts.add(model, at: Drafts.DraftKey(M.self, id: model.id))
  }

  /// Changes a stored or an added row. A missing id is an error.
  ///
  /// A property that this context has changed already is passed as the context left it. What others
  /// have written to it since is merged in by `fetch` and `save()`.
  public func update<M: Model>(_ type: M.Type, id: M.ID, _ change: (inout M) -> Void) async throws {
    let key = Drafts.DraftKey(type, id: id)
    let rollbacksBefore: Int = rollbacks
    await turns.take()
    defer { turns.end() }
    let stored: M? = try await stored(type, id: id)
    guard rollbacks == rollbacksBefore else { return }
    let merge = try DraftMerge(of: type, in: catalog)
    var edits: [Int: Drafts.PropertyEdit] = drafts[key]?.edits ?? [:]
    let found: M? =
      edits.isEmpty
      ? try edited(stored, at: key)
      : try stored.map { try merge.coding.setting(edits.mapValues(\.new), in: $0) }
    guard let old = found else {
      throw RosterError(.notFound, "There is no \(M.modelName) with id \(id).")
    }
    var new: M = old
    change(&new)
    guard new.id == id else {
      throw RosterError(.invalidValue, "The id of the \(M.modelName) \(id) cannot change.")
    }
    // A change that holds the whole row just takes the new one. Others are kept by property.
    guard drafts[key]?.model == nil else {
      if case .add = drafts[key] { drafts[key] = .add(new) } else { drafts[key] = .replace(new) }
      return
    }
    for (column, step) in try merge.edits(from: old, to: new) {
      edits[column] = Drafts.PropertyEdit(old: edits[column]?.old ?? step.old, new: step.new)
    }
    edits = edits.filter { merge.changes($0.key, by: edits) }
    drafts[key] = edits.isEmpty ? nil : .edit(edits)
  }

  /// Deletes a row, and applies the delete rules, when the context is saved.
  public func delete<M: Model>(_ type: M.Type, id: M.ID) {
    drafts.delete(Drafts.DraftKey(type, id: id))
  }

  /// The row as it would be after saving.
  public func fetch<M: Model>(_ type: M.Type, id: M.ID) async throws -> M? {
    await turns.take()
    defer { turns.end() }
    if drafts.hasDeletes, try !catalog.model(type).table.references.isEmpty {
      // A delete rule may change or delete this row, and only the store can tell. So write the
      // changes, read the row, and roll the write back.
      do {
        try await controller.write { [drafts] transaction -> Void in
          try drafts.write(in: transaction)
          throw Rehearsal(row: try transaction.fetch(type, id: id))
        }
      } catch let rehearsal as Rehearsal<M> {
        return rehearsal.row
      } catch {
        // The changes cannot be saved, which `save()` will report. The form still needs its row.
      }
    }
    return try await edited(stored(type, id: id), at: Drafts.DraftKey(type, id: id))
  }

  /// Merges this context's changes into the store, all or nothing. If it throws, the context keeps
  /// its changes.
  public func save() async throws {
    await turns.take()
    defer { turns.end() }
    guard !drafts.isEmpty else { return }
    swap(&saving, &drafts)
    defer { saving = Drafts() }
    do {
      try await controller.write { [saving] in try saving.write(in: $0) }
    } catch {
      saving.append(drafts)
      drafts = saving
      throw error
    }
  }

  /// Forgets every unsaved change. A save that has begun still finishes.
  public func rollback() {
    rollbacks += 1
    drafts = Drafts()
    saving = Drafts()
  }

  private var catalog: Catalog { controller.database.catalog }

  private func stored<M: Model>(_ type: M.Type, id: M.ID) async throws -> M? {
    // An edit, like a write, must be made even if its task is cancelled. `read` would stop then.
    try await controller.database.onReadingThread { [controller] in
      try controller.readAndWait { try $0.fetch(type, id: id) }
    }
  }

  /// The stored row, with this context's change to it.
  private func edited<M: Model>(_ stored: M?, at key: Drafts.DraftKey) throws -> M? {
    guard let change = drafts[key] else { return stored }
    return try change.applied(to: stored, in: catalog)
  }
}

/// Thrown to roll back a trial write, and to carry out the row that was read inside it.
private struct Rehearsal<M: Model>: Error {
  let row: M?
}
