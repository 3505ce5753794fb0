import Observation

/// One row, new or stored, that a form is editing. Nothing is written until `save()`.
///
/// ```swift
/// let draft = RowDraft(editing: soup, in: models)
/// draft.value.name = "Pea soup"
/// if draft.hasChanges { try await draft.save() }
/// ```
///
/// In SwiftUI, bind a control to a property of `value`, as in `$draft.value.name`.
///
/// - Throws: `save()` throws what the controller's `add` or `update` does, such as `duplicate`,
///   `missingReference`, or `notFound` if the row has been deleted meanwhile.
@MainActor @Observable public final class RowDraft<M: Model> {
  /// The row as the form shows it.
  public var value: M

  /// What `value` began as, or was last saved as.
  private var base: M
  private var isStored: Bool
  private let controller: ModelController
  private let turns: Turns = .init()
  /// While a save runs, what it writes.
  @ObservationIgnored private var saving: M?

  /// Starts from a stored row.
  public convenience init(editing row: M, in controller: ModelController) {
    self.init(row, isStored: true, in: controller)
  }

  /// Starts from a row that the first save adds.
  public convenience init(adding row: M, in controller: ModelController) {
    self.init(row, isStored: false, in: controller)
  }

  private init(_ row: M, isStored: Bool, in controller: ModelController) {
    value = row
    base = row
    self.isStored = isStored
    self.controller = controller
  }

  /// Whether a save has anything to do: the row is yet to be added, or a property differs.
  public var hasChanges: Bool {
    // If the values cannot be encoded to compare them, report a change, so that `save()` is called
    // and throws the reason.
    !isStored || (try? coding().edits(from: base, to: value))?.isEmpty != true
  }

  /// Writes only the properties that were changed in this draft.
  ///
  /// Afterwards `value` also shows what others have written to the row, and keeps whatever was
  /// typed while the save ran. If this throws, the draft stays as it is.
  public func save() async throws {
    await turns.take()
    defer { turns.end() }
    guard hasChanges else { return }
    let coding: ModelCoding = try coding()
    let row: M = value
    // Nil for a row that has yet to be added.
    let changes: [Int: SQLValue]? =
      isStored ? try coding.edits(from: base, to: row).mapValues(\.new) : nil
    let id: M.ID = isStored ? base.id : row.id
    saving = row
    defer { saving = nil }
    let stored: M = try await controller.writeOnce { transaction in
      guard let changes else {
        try transaction.add(row)
        return try transaction.fetch(M.self, id: id) ?? row
      }
      return try transaction.update(M.self, id: id) { $0 = try coding.setting(changes, in: $0) }
    }
    // Find what was typed during the save, to apply it to the stored row. A rollback meanwhile has
    // cleared `saving` and set `value` to `base`, so only what was typed after that is kept.
    let saved: M = saving ?? base
    let typedSince: [Int: SQLValue]? = try? coding.edits(from: saved, to: value).mapValues(\.new)
    base = stored
    isStored = true
    value = typedSince.flatMap { try? coding.setting($0, in: stored) } ?? value
  }

  /// Forgets the unsaved changes. A save that has begun still finishes.
  public func rollback() {
    value = base
    saving = nil
  }

  private func coding() throws -> ModelCoding {
    try controller.database.catalog.model(M.self).coding
  }
}
