import Foundation
import Observation
import Roster

/// One entry, kept current whoever changes it.
@MainActor @Observable public final class DetailModel {
  public let conflict: ConflictModel
  public let picture: PictureModel
  private let library: Library
  private let row: FetchedRow<Entry>
  /// What the list showed, which stands in until the row has loaded.
  private let opened: Entry
  var failure: (any Error)?

  init(_ entry: Entry, in library: Library) {
    row = FetchedRow(Entry.self, id: entry.id, in: library.models)
    opened = entry
    conflict = ConflictModel(of: entry.id, in: library)
    picture = PictureModel(of: row, id: entry.id, in: library)
    self.library = library
  }

  public var entry: Entry { row.value ?? opened }

  /// Why the last read or write failed.
  public var problem: String? { (failure ?? row.error).map { "\($0)" } }

  var isDeleted: Bool { row.value == nil && !row.isLoading && row.error == nil }

  public func toggleRead() { update("Mark") { $0.isRead.toggle() } }

  /// Puts the entry at the end of the queue, or takes it out.
  public func toggleQueued() { update("Queue") { $0.place = $0.place == nil ? SortRank() : nil } }

  private func update(_ name: String, _ edit: @escaping @Sendable (inout Entry) -> Void) {
    failure = nil
    Task {
      do {
        try await library.change(name) { try await $0.update(Entry.self, id: opened.id, edit) }
      } catch {
        failure = error
      }
    }
  }
}
