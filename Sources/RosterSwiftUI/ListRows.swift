#if canImport(SwiftUI)
  import Foundation
  import Roster
  import SwiftUI

  /// The sections and rows of a data source, for the inside of a `List`.
  ///
  /// SwiftUI gets every id without a row being decoded; a row is read when its view is drawn.
  public struct ListRows<Element: Identifiable & Sendable, Content: View>: View {
    private let source: any DataSource<Element>
    private let onDelete: (@MainActor (Element) -> Void)?
    private let content: @MainActor (Element) -> Content
    private var header: @MainActor (ListSection<Element>) -> AnyView? = {
      $0.title.isEmpty ? nil : AnyView(Text(verbatim: $0.title))
    }
    private var mover: RowMover<Element>?
    private var limitStep: Int = 0
    @State private var dragging: ReordererKeeper<Element> = .init()
    /// Counts the drops that moved no row. Changing it makes SwiftUI draw the list again.
    @State private var strayDrops: Int = 0

    /// Shows `content` for each row. `onDelete` turns on swipe to delete.
    public init(
      _ source: some DataSource<Element>, onDelete: (@MainActor (Element) -> Void)? = nil,
      @ViewBuilder content: @escaping @MainActor (Element) -> Content
    ) {
      self.source = source
      self.onDelete = onDelete
      self.content = content
    }

    /// Shows your own header for each section.
    public func sectionHeader(
      @ViewBuilder _ header: @escaping @MainActor (ListSection<Element>) -> some View
    ) -> Self {
      var rows: Self = self
      rows.header = { AnyView(header($0)) }
      return rows
    }

    /// Lets the user drag rows, as in `.onMove(list.move)`. The row stays where it was dropped, and
    /// goes back if `mover` throws.
    ///
    /// Headers are then shown as rows, because SwiftUI cannot move a row out of its `Section`.
    /// They cannot be selected, and a row is still selected by its element's id.
    public func onMove(_ mover: @escaping RowMover<Element>) -> Self {
      var rows: Self = self
      rows.mover = mover
      return rows
    }

    /// Raises a fetched list's `limit` by `step` whenever the user scrolls near to it.
    public func growingLimit(by step: Int) -> Self where Element: Model {
      var rows: Self = self
      rows.limitStep = step
      return rows
    }

    /// A `Section` for each section of the snapshot.
    public var body: some View {
      if let mover {
        movableRows(of: dragging.reorderer(for: source), mover)
      } else {
        sections(of: source.snapshot)
      }
    }

    private func sections(of snapshot: ListSnapshot<Element>) -> some View {
      ForEach(Self.keys(snapshot.sections.indices) { snapshot.sections[$0].id }) { section in
        let ids: ListSection<Element>.IDs = snapshot.sections[section.index].ids
        Section {
          ForEach(Self.keys(ids.indices) { ids[$0] }) {
            row(at: [section.index, $0.index], of: snapshot)
          }
          .onDelete(perform: deleting { snapshot.element(at: [section.index, $0]) })
        } header: {
          header(snapshot.sections[section.index])
        }
      }
    }

    private func movableRows(of reorderer: Reorderer<Element>, _ mover: @escaping RowMover<Element>)
      -> some View
    {
      let list = FlatList(reorderer.snapshot)
      // Reading the count here makes the body depend on it.
      let strays: Int = strayDrops
      return ForEach(Self.keys(list.indices) { EntryID(at: $0, in: list) }) { key in
        // The stacks tell `List` that each entry is exactly one view, so it need not evaluate every
        // entry to count them.
        switch list[key.index] {
        case .header(let section):
          // `List` refuses a drop on a row that cannot move. So headers stay movable, except one at
          // the very top.
          HStack { header(list.snapshot.sections[section]).font(.headline) }
            .moveDisabled(key.index == 0)
            .deleteDisabled(true)
            .selectionDisabled()
        case .row(let indexPath):
          // Without the tag, a selection would have to be of the private `EntryID`.
          HStack { row(at: indexPath, of: list.snapshot) }
            .tag(list.snapshot.id(at: indexPath))
        }
      }
      .onDelete(perform: deleting(list.element(at:)))
      .onMove { positions, gap in
        let ids: [Element.ID] = positions.compactMap(list.element(at:)).map(\.id)
        // The user has dragged a header. Drawing the list again puts it back.
        if ids.isEmpty { strayDrops = strays + 1 }
        reorderer.move(ids, above: gap, in: list, with: mover)
      }
    }

    private func row(at indexPath: IndexPath, of snapshot: ListSnapshot<Element>) -> some View {
      LazyRow(snapshot: snapshot, indexPath: indexPath, onDelete: onDelete, content: content)
        .onAppear {
          [source, limitStep] in
          (source as? any GrowingList)?.raiseLimit(by: limitStep, ifNear: indexPath)
        }
    }

    private func deleting(_ element: @escaping (Int) -> Element?) -> ((IndexSet) -> Void)? {
      guard let onDelete else { return nil }
      return { offsets in for swiped in offsets.compactMap(element) { onDelete(swiped) } }
    }

    private nonisolated static func keys<ID: Hashable>(
      _ indices: Range<Int>, id: @escaping @Sendable (Int) -> ID
    ) -> LazyMapSequence<Range<Int>, IndexedID<ID>> {
      indices.lazy.map { IndexedID(id: id($0), index: $0) }
    }
  }

  /// Lets `ListRows` raise a `FetchedDataSource`'s limit without knowing its model type.
  @MainActor private protocol GrowingList {
    func raiseLimit(by step: Int, ifNear indexPath: IndexPath)
  }

  extension FetchedDataSource: GrowingList {}

  /// Keeps one `Reorderer` while SwiftUI makes the view again, so that a dropped row stays in
  /// place.
  @MainActor private final class ReordererKeeper<Element: Identifiable & Sendable> {
    private var kept: Reorderer<Element>?

    nonisolated init() {}

    func reorderer(for source: any DataSource<Element>) -> Reorderer<Element> {
      if let kept, kept.source === source { return kept }
      let reorderer = Reorderer(source)
      kept = reorderer
      return reorderer
    }
  }

  /// The identity of a header or a row, in a list that shows both as rows.
  private enum EntryID<Element: Identifiable & Sendable>: Hashable {
    case header(String)
    case row(Element.ID)

    init(at position: Int, in list: FlatList<Element>) {
      switch list[position] {
      case .header(let section): self = .header(list.snapshot.sections[section].id)
      case .row(let indexPath): self = .row(list.snapshot.id(at: indexPath))
      }
    }
  }

  /// An id for `ForEach`, with the index at which to read its row or section.
  private struct IndexedID<ID: Hashable>: Identifiable {
    let id: ID
    let index: Int
  }

  /// A row that reads its element only when SwiftUI draws it.
  private struct LazyRow<Element: Identifiable & Sendable, Content: View>: View {
    let snapshot: ListSnapshot<Element>
    let indexPath: IndexPath
    let onDelete: (@MainActor (Element) -> Void)?
    let content: @MainActor (Element) -> Content

    // Keep `if` out of this body, or `List` runs it for every row just to count the views.
    var body: some View {
      let element: Element? = snapshot.element(at: indexPath)
      return content(snapshot[indexPath]).disabled(element == nil).swipeActions {
        // Use a button with no role. SwiftUI's own delete button, like any with a destructive role,
        // removes the row at once, and then puts it back until the write has ended.
        if let onDelete, let element {
          Button("Delete", systemImage: "trash") { onDelete(element) }.tint(.red)
        }
      }
    }
  }
#endif
