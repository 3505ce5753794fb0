import Foundation
import Observation
import Roster

/// A form over a draft: nothing is stored before Save, which merges what was changed.
@MainActor @Observable public final class EditorModel {
  /// One line of the form.
  public enum Field: String, CaseIterable, Sendable {
    case title = "Title"
    case folder = "Folder"
    case address = "Address"
    case minutes = "Minutes"
    case notes = "Notes"

    var property: WritableKeyPath<Entry, String> {
      switch self {
      case .title: \.title
      case .folder: \.folderName
      case .address: \.address
      case .minutes: \.minutesText
      case .notes: \.notes
      }
    }
  }

  public let heading: String
  /// Why the last save failed.
  public private(set) var problem: String?
  private let library: Library
  private let draft: RowDraft<Entry>
  private var isSaving: Bool = false

  /// Edits `entry`, or a new one if it is nil.
  init(_ entry: Entry?, in library: Library) {
    heading = entry == nil ? "New Entry" : "Edit Entry"
    let models: ModelController = library.models
    draft = entry.map { RowDraft(editing: $0, in: models) } ?? RowDraft(adding: Entry(), in: models)
    self.library = library
  }

  public subscript(field: Field) -> String {
    get { draft.value[keyPath: field.property] }
    set { draft.value[keyPath: field.property] = newValue.trimmingCharacters(in: .whitespaces) }
  }

  /// What a field is to show, or nil if what it shows already means the same.
  public func text(of field: Field, unless shown: String) -> String? {
    [shown, shown.trimmingCharacters(in: .whitespaces)].contains(self[field]) ? nil : self[field]
  }

  public var canSave: Bool { !isSaving && !self[.title].isEmpty && !self[.folder].isEmpty }

  /// The entry as stored, or nil if it was not, and `problem` then says why.
  func save() async -> Entry? {
    guard canSave else { return nil }
    isSaving = true
    defer { isSaving = false }
    do {
      try await library.change(heading) { models in
        try await models.write { [name = self[.folder]] in try $0.addFolderIfMissing(named: name) }
        try await draft.save()
      }
      return draft.value
    } catch {
      problem = "\(error)"
      return nil
    }
  }
}

extension Entry {
  fileprivate var folderName: String {
    get { folder.id }
    set { folder = Reference(id: newValue) }
  }

  fileprivate var minutesText: String {
    get { minutes == 0 ? "" : String(minutes) }
    set { minutes = Int(newValue.filter(\.isNumber).prefix(4)) ?? 0 }
  }
}
