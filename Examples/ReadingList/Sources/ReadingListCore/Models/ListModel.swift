import Foundation
import Observation
import Roster

/// The folders, and the entries of one or all of them: every one, the unread, or the queue.
@MainActor @Observable public final class ListModel {
  public enum Tab: String, CaseIterable, Sendable {
    case all = "All"
    case unread = "Unread"
    case queue = "Queue"
  }

  public let library: Library
  /// What the list view shows.
  public let entries: SwitchingDataSource<Entry>
  public let folders: FolderTree
  private let grouped: FetchedDataSource<Entry>
  private let queue: FetchedDataSource<Entry>
  private var moveFailure: (any Error)?

  public var tab: Tab = .all { didSet { query() } }
  public var folder: Folder.ID = Folder.all.id { didSet { query() } }
  public var searchTerm: String = "" { didSet { search() } }

  init(_ library: Library) {
    self.library = library
    let models: ModelController = library.models
    grouped = FetchedDataSource(Entry.self, in: models)
    grouped.measured = [\.minutes]
    queue = FetchedDataSource(
      Entry.self, in: models, where: Tab.queue.filter, sort: [.ascending(\.place), .relevance])
    queue.allowsGrouping = false
    entries = SwitchingDataSource(grouped)
    folders = FolderTree(library)
  }

  /// Nil unless the user may drag the rows.
  public var mover: RowMover<Entry>? {
    guard tab == .queue else { return nil }
    return { [self] id, destination in
      moveFailure = nil
      do {
        try await library.change("Move") { _ in try await queue.move(id, to: destination) }
      } catch {
        moveFailure = error
      }
    }
  }

  /// A folder's name, with the number of its listed entries and the time that they take.
  public func header(of section: ListSection<Entry>) -> String {
    section.title.isEmpty ? "" : "\(section.title) · \(grouped.total(for: section).summary)"
  }

  /// What to show while there are no rows.
  public var status: Status? {
    guard current.count == 0 else { return nil }
    if let error: any Error = current.error {
      return Status(.failed, "Cannot Show the List", "\(error)")
    }
    if current.isLoading { return Status(.loading(nil), "Loading") }
    if let sync = library.sync, sync.lastSynced == nil, sync.error == nil {
      return Status(.loading(nil), "Fetching Your List")
    }
    if isSearching {
      return Status(.noResults, "No Results", "Nothing here matches “\(searchTerm)”.")
    }
    return switch tab {
    case .all: Status(.empty, "Nothing to Read", "Add an entry with the + button.")
    case .unread: Status(.empty, "All Caught Up", "You have read everything here.")
    case .queue: Status(.empty, "Nothing Queued", "Open an entry, and add it to the queue.")
    }
  }

  /// The number of rows, or what has gone wrong.
  public var footer: String {
    if let error: any Error = current.error ?? moveFailure { return "\(error)" }
    if current.isLoading, current.count == 0 { return "Loading…" }
    return current.count == 1 ? "1 entry" : "\(current.count.formatted()) entries"
  }

  private var current: FetchedDataSource<Entry> { tab == .queue ? queue : grouped }

  private var isSearching: Bool { !searchTerm.allSatisfy(\.isWhitespace) }

  /// The best hits come first, whatever their folders.
  private func search() {
    current.searchTerm = searchTerm
    grouped.allowsGrouping = !isSearching
  }

  private func query() {
    var filter: Filter<Entry>? = tab.filter
    if folder != Folder.all.id {
      let inFolder: Filter<Entry> = .related(\.folder, to: Reference(id: folder))
      filter = filter.map { $0 && inFolder } ?? inFolder
    }
    current.filter = filter
    search()
    if entries.current !== current { entries.current = current }
    moveFailure = nil
    library.notice = nil
  }
}

extension ListModel.Tab {
  fileprivate var filter: Filter<Entry>? {
    switch self {
    case .all: nil
    case .unread: Filter(#Predicate { !$0.isRead })
    case .queue: Filter(#Predicate { $0.place != nil })
    }
  }
}
