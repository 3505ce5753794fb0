import Foundation
import Roster

/// The folders as the sidebar shows them: nested, and without those that hold nothing.
@MainActor public final class FolderTree {
  /// `Folder.all`, and in a second section the tree's visible rows.
  public let rows: JoinedDataSource<Folder>
  private let tree: ExpandedOutline<Folder>
  private let library: Library

  init(_ library: Library) {
    self.library = library
    let outline = OutlineDataSource(Folder.self, in: library.models, parent: \.parent)
    outline.filter = .having(\Entry.folder) || .having(\Folder.parent)
    tree = ExpandedOutline(outline)
    rows = JoinedDataSource([ArrayDataSource([Folder.all]), tree])
  }

  /// Nil for `Folder.all`.
  public func depth(of folder: Folder) -> Int? { tree.depth(of: folder.id) }
  public func isOpen(_ folder: Folder) -> Bool { tree.expanded.contains(folder.id) }
  public func toggle(_ id: Folder.ID) { tree.expanded.formSymmetricDifference([id]) }

  /// Moves a dropped folder. Just below an open folder, it goes inside that.
  public func move(_ id: Folder.ID, to destination: IndexPath) async {
    guard id != Folder.all.id else { return }
    let line: Int = destination[0] == 0 ? 0 : destination[1]
    do {
      try await library.change("Move Folder") { _ in try await tree.move(id, to: [0, line]) }
    } catch {
      library.report(error)
    }
  }
}
