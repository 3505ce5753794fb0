import Foundation
import Roster

/// A group of entries, which may stand inside another. Its id is its name.
public struct Folder: Model, Equatable, Sortable {
  public var id: String = ""
  public var parent: Reference<Folder>?
  public var total: Int = 0
  public var unread: Int = 0

  public init() {}

  init(name: String) { id = name }

  /// Stands for every folder at once, at the head of the list of folders.
  public static let all: Folder = .init()

  public var name: String { id == Self.all.id ? "All Folders" : id }

  public static var defaultSort: [Sort<Folder>] { [.ascending(\.id)] }

  public static var summaries: [ModelSummary<Folder>] {
    [
      .count(\.total, of: \Entry.folder),
      .count(\.unread, of: \Entry.folder, where: Filter(#Predicate<Entry> { !$0.isRead })),
    ]
  }
}

extension StoreTransaction {
  /// Leaves a folder that exists where it is.
  func addFolderIfMissing(named name: String) throws {
    if try fetch(Folder.self, id: name) == nil { try add(Folder(name: name)) }
  }
}
