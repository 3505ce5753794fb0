import Foundation
import Observation
import Roster
import RosterSync

/// The newest version of one entry that gave way to another device's, and what to do about it.
@MainActor @Observable public final class ConflictModel {
  private let library: Library
  private var conflict: SyncConflict<Entry>?
  private var tracker: Tracker?

  init(of id: Entry.ID, in library: Library) {
    self.library = library
    tracker = Tracker { [weak self] in
      guard let sync = library.sync, sync.conflictCount > 0 else {
        self?.conflict = nil
        return
      }
      Task {
        do {
          self?.conflict = try await sync.conflicts(of: Entry.self).first { $0.overruled.id == id }
        } catch {
          library.report(error)
        }
      }
    }
  }

  /// Nil while there is no conflict.
  public var text: String? {
    guard let conflict else { return nil }
    let lines: [String] = conflict.properties.map { conflict.overruled.describe($0) }
    return (["This was changed on two devices. The other version has:"] + lines)
      .joined(separator: "\n")
  }

  public func keep() { resolve { _ in } }

  public func useTheOther() {
    resolve { [library] conflict in
      try await library.change("Use the Other") { models in
        try await models.update(Entry.self, id: conflict.overruled.id) { entry in
          for property in conflict.properties { entry.take(property, from: conflict.overruled) }
        }
      }
    }
  }

  private func resolve(_ work: @escaping @MainActor (SyncConflict<Entry>) async throws -> Void) {
    guard let conflict else { return }
    library.attempt { [library] in
      try await work(conflict)
      try await library.sync?.dismiss(conflict)
    }
  }
}

extension Entry {
  fileprivate func describe(_ property: String) -> String {
    switch property {
    case "title": "Title: \(title)"
    case "folder": "Folder: \(folder.id)"
    case "address": "Address: \(address)"
    case "minutes": "Minutes: \(minutes)"
    case "notes": "Notes: \(notes)"
    case "isRead": isRead ? "Read" : "Unread"
    case "picture": picture == nil ? "No picture" : "Another picture"
    default: place == nil ? "Not in the queue" : "In the queue"
    }
  }

  fileprivate mutating func take(_ property: String, from other: Entry) {
    switch property {
    case "title": title = other.title
    case "folder": folder = other.folder
    case "address": address = other.address
    case "minutes": minutes = other.minutes
    case "notes": notes = other.notes
    case "isRead": isRead = other.isRead
    case "picture": picture = other.picture
    default: place = other.place
    }
  }
}
