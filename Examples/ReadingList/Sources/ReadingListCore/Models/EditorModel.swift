import Foundation
import Observation
import Roster

/// A form over an editing context: nothing is stored before Save, and then only what was changed.
@MainActor @Observable public final class EditorModel {
  /// One line of the form.
  public enum Field: String, CaseIterable, Sendable {
    case title = "Title"
    case topic = "Topic"
    case address = "Address"
    case notes = "Notes"

    var property: WritableKeyPath<Entry, String> {
      switch self {
      case .title: \.title
      case .topic: \.topic
      case .address: \.address
      case .notes: \.notes
      }
    }
  }

  public let heading: String
  /// Why the last save failed.
  public private(set) var problem: String?
  private let context: EditingContext
  private let original: Entry
  private var draft: Entry
  private var isSaving: Bool = false

  /// Edits `entry`, or a new one if it is nil.
  init(_ entry: Entry?, in models: ModelController) {
    heading = entry == nil ? "New Entry" : "Edit Entry"
    context = EditingContext(models)
    original = entry ?? Entry()
    draft = original
    if entry == nil { context.add(original) }
  }

  public subscript(field: Field) -> String {
    get { draft[keyPath: field.property] }
    set { draft[keyPath: field.property] = newValue }
  }

  public var canSave: Bool {
    !isSaving && [draft.title, draft.topic].allSatisfy { !$0.allSatisfy(\.isWhitespace) }
  }

  /// The entry as stored, or nil if it was not, and `problem` then says why.
  func save() async -> Entry? {
    guard canSave else { return nil }
    isSaving = true
    defer { isSaving = false }
    do {
      if !draft.address.isEmpty { _ = try URL(address: draft.address) }
      try await context.update(Entry.self, id: draft.id) { entry in
        for field in Field.allCases where self[field] != original[keyPath: field.property] {
          entry[keyPath: field.property] = self[field].trimmingCharacters(in: .whitespaces)
        }
      }
      try await context.save()
      return try await context.fetch(Entry.self, id: draft.id)
    } catch {
      problem = "\(error)"
      return nil
    }
  }
}
