import Foundation
import Roster
import RosterSync

/// One version of the random runs' app. It shows its rows as `Notebook`'s, whatever its own types.
struct Release: Sendable {
  struct Overruled {
    let row: String
    let properties: [String]
    let values: [String: String]
    var marks: [Mark] = []
  }

  let models: [any Model.Type]
  let migrations: [Migration]
  let read: @Sendable (StoreTransaction) throws -> Notebook.Contents
  let write: @Sendable (Notebook.Write, StoreTransaction) throws -> Void
  let conflicts: @Sendable @MainActor (Synchronizer) async throws -> [Overruled]

  static let plain = Release(Notebook.Folder.self, Notebook.Note.self)

  /// - Parameter title: What this version calls a note's title.
  init<Folder: Model, Note: Model>(
    _: Folder.Type, _: Note.Type, title: String = "title", migrations: [Migration] = []
  ) where Folder.ID == String, Note.ID == String {
    let cents = Note.self == Notebook.Note.self ? 1 : 100
    @Sendable func shown(_ own: Note) throws -> Notebook.Note {
      var note = try convert(own, over: Notebook.Note(), renaming: title, to: "title")
      note.amount *= cents
      return note
    }
    self.models = [Folder.self, Note.self, Notebook.Tag.self]
    self.migrations = migrations
    read = { store in
      Notebook.Contents(
        folders: try store.fetch(Folder.self).map { try convert($0, over: Notebook.Folder()) },
        notes: try store.fetch(Note.self).map(shown), tags: try store.fetch(Notebook.Tag.self))
    }
    write = { write, store in
      switch write {
      case .saveFolder(let folder): try store.save(convert(folder, over: Folder()))
      case .saveNote(var note):
        note.amount /= cents
        // The first version has no such case.
        if migrations.isEmpty, cents > 1 { note.mood = .calm }
        try store.save(convert(note, over: Note(), renaming: "title", to: title))
      case .saveTag(let tag): try store.save(tag)
      case .deleteFolder(let id): try store.delete(Folder.self, id: id)
      case .deleteNote(let id): try store.delete(Note.self, id: id)
      case .deleteTag(let id): try store.delete(Notebook.Tag.self, id: id)
      }
    }
    conflicts = { sync in
      let notes = try await sync.conflicts(of: Note.self).map {
        Overruled(
          row: $0.overruled.id, properties: $0.properties,
          values: try shown($0.overruled).plainValues, marks: try shown($0.overruled).marks)
      }
      return try await notes
        + sync.conflicts(of: Folder.self).map {
          let folder = try convert($0.overruled, over: Notebook.Folder())
          return Overruled(row: folder.id, properties: [], values: folder.plainValues)
        }
    }
  }

  /// What each device adds as the app first starts.
  func addDefaultRows(to store: ModelController) async throws {
    let note = Notebook.Note(
      id: "n1000", title: "Welcome", likes: 1, folder: Reference(id: "f1000"))
    try await store.write { store in
      try write(.saveFolder(Notebook.Folder(id: "f1000", title: "Inbox")), store)
      try write(.saveNote(note), store)
    }
  }
}

/// Copies the properties that two types share, by way of JSON, so that no code of Roster's takes part.
private func convert<Target: Codable>(
  _ source: some Encodable, over defaults: Target, renaming old: String = "", to new: String = ""
) throws -> Target {
  if let same = source as? Target { return same }
  func object(_ value: some Encodable) throws -> [String: Any] {
    try JSONSerialization.jsonObject(with: JSONEncoder().encode(value)) as? [String: Any] ?? [:]
  }
  var values = try object(source)
  values[new] = values.removeValue(forKey: old)
  let merged = try object(defaults).merging(values) { standIn, own in
    guard let standIn = standIn as? [String: Any], let own = own as? [String: Any] else {
      return own
    }
    return standIn.merging(own) { $1 }
  }
  return try JSONDecoder().decode(Target.self, from: JSONSerialization.data(withJSONObject: merged))
}
