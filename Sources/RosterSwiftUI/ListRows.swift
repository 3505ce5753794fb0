#if canImport(SwiftUI)
  import Foundation
  import RosterList
  import SwiftUI

  /// The sections and rows of a data source, for the inside of a `List`.
  ///
  /// SwiftUI gets every id without a row being decoded; a row is read when its view is drawn.
  public struct ListRows<Element: Identifiable & Sendable, Content: View>: View {
    private let source: any DataSource<Element>
    private let onDelete: (@MainActor (Element) -> Void)?
    private let content: @MainActor (Element) -> Content

    /// Shows `content` for each row. `onDelete` turns on swipe to delete.
    public init(
      _ source: some DataSource<Element>, onDelete: (@MainActor (Element) -> Void)? = nil,
      @ViewBuilder content: @escaping @MainActor (Element) -> Content
    ) {
      self.source = source
      self.onDelete = onDelete
      self.content = content
    }

    /// A `Section` for each section of the snapshot.
    public var body: some View {
      let snapshot: ListSnapshot<Element> = source.snapshot
      ForEach(Self.keys(snapshot.sections.indices) { snapshot.sections[$0].id }) { key in
        let title: String = snapshot.sections[key.index].title
        Section {
          rows(inSection: key.index, of: snapshot)
        } header: {
          if !title.isEmpty { Text(verbatim: title) }
        }
      }
    }

    private func rows(inSection section: Int, of snapshot: ListSnapshot<Element>) -> some View {
      let ids: ListSection<Element>.IDs = snapshot.sections[section].ids
      var delete: ((IndexSet) -> Void)?
      if let onDelete {
        delete = { rows in
          for element in rows.compactMap({ snapshot.element(at: [section, $0]) }) {
            onDelete(element)
          }
        }
      }
      return ForEach(Self.keys(ids.indices) { ids[$0] }) { key in
        LazyRow(snapshot: snapshot, indexPath: [section, key.index], content: content)
      }
      .onDelete(perform: delete)
    }

    private nonisolated static func keys<ID: Hashable>(
      _ indices: Range<Int>, id: @escaping @Sendable (Int) -> ID
    ) -> LazyMapSequence<Range<Int>, IndexedID<ID>> {
      indices.lazy.map { IndexedID(id: id($0), index: $0) }
    }
  }

  private struct IndexedID<ID: Hashable>: Identifiable {
    let id: ID
    let index: Int
  }

  private struct LazyRow<Element: Identifiable & Sendable, Content: View>: View {
    let snapshot: ListSnapshot<Element>
    let indexPath: IndexPath
    let content: @MainActor (Element) -> Content

    // Keep `if` out of this body, or `List` runs it for every row just to count the views.
    var body: some View {
      content(snapshot[indexPath]).disabled(snapshot.element(at: indexPath) == nil)
    }
  }
#endif
