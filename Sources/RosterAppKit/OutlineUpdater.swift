#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit
  import RosterList

  /// Applies each level's changes to an outline view.
  ///
  /// A row that changes parent leaves one level and enters another in separate batches, so its
  /// selection and expansion are remembered by id until it is seen again.
  @MainActor final class OutlineUpdater<Element: Identifiable & Sendable> {
    private let view: NSOutlineView
    private let source: OutlineDataSource<Element>
    /// The rows that were expanded when they left the view, to expand again if they reappear.
    private var toExpand: Set<Element.ID> = []
    /// The rows that were selected when they left the view, to select again if they reappear.
    private var toSelect: Set<Element.ID> = []
    /// The selection after the last change. If it differs at the next change, the user has selected
    /// something else, and `toSelect` no longer applies.
    private var lastSelection: [OutlineItem<Element>] = []

    private(set) lazy var root: OutlineItem<Element> = .init(root: source) {
      [weak self] item, changes, rows in
      self?.update(item, changes, to: rows)
    }

    init(_ view: NSOutlineView, showing source: OutlineDataSource<Element>) {
      self.view = view
      self.source = source
    }

    private var selection: [OutlineItem<Element>] {
      view.selectedRowIndexes.compactMap { view.item(atRow: $0) as? OutlineItem<Element> }
    }

    private func update(
      _ parent: OutlineItem<Element>, _ changes: ListChanges, to rows: FlatList<Element>
    ) {
      let selected: [OutlineItem<Element>] = selection
      if !selected.elementsEqual(lastSelection, by: ===) { toSelect = [] }
      let steps: [ListStep] = changes.steps(from: parent.rows, to: rows)
      let removed: [OutlineItem<Element>] = steps.flatMap { step -> [OutlineItem<Element>] in
        guard case .remove(let range) = step else { return [] }
        return range.compactMap(parent.existingChild(at:))
      }
      for item in removed.flatMap({ $0.subtree }) where view.isItemExpanded(item) {
        if let id: Element.ID = item.id { toExpand.insert(id) }
      }

      let target: OutlineItem<Element>? = parent === root ? nil : parent
      if changes.isWorthAnimating, view.window != nil, showsChildren(of: parent) {
        view.beginUpdates()
        parent.rows = rows
        for step in steps { apply(step, in: target) }
        view.endUpdates()
        for case .refresh(let position) in steps {
          guard let item: OutlineItem<Element> = parent.existingChild(at: position) else {
            continue
          }
          view.reloadItem(item, reloadChildren: !item.isLoaded)
        }
      } else {
        parent.rows = rows
        view.reloadItem(target, reloadChildren: true)
      }
      for item in removed { item.discardIfGone() }
      restore(selected)
    }

    private func apply(_ step: ListStep, in parent: OutlineItem<Element>?) {
      switch step {
      case .remove(let range):
        view.removeItems(
          at: IndexSet(integersIn: range), inParent: parent, withAnimation: .effectFade)
      case .move(let from, let to):
        view.moveItem(at: from, inParent: parent, to: to, inParent: parent)
      case .insert(let range):
        view.insertItems(
          at: IndexSet(integersIn: range), inParent: parent, withAnimation: .effectFade)
      case .refresh: break
      }
    }

    /// Selects `selected` again, and expands or selects the remembered rows that have reappeared.
    private func restore(_ selected: [OutlineItem<Element>]) {
      toSelect.formUnion(selected.filter { view.row(forItem: $0) < 0 }.compactMap { $0.id })
      var found: [OutlineItem<Element>] = []
      var open: [OutlineItem<Element>] = toExpand.isEmpty && toSelect.isEmpty ? [] : [root]
      while let parent: OutlineItem<Element> = open.popLast() {
        for item in take(&toExpand, from: parent) { view.expandItem(item) }
        found += take(&toSelect, from: parent)
        open += parent.items.values.filter { $0.isLoaded && showsChildren(of: $0) }
      }
      let rows = IndexSet((selected + found).map { view.row(forItem: $0) }.filter { $0 >= 0 })
      if rows != view.selectedRowIndexes {
        view.selectRowIndexes(rows, byExtendingSelection: false)
      }
      lastSelection = selection
    }

    /// Removes the ids of `parent`'s children from `ids`, and returns those children.
    private func take(_ ids: inout Set<Element.ID>, from parent: OutlineItem<Element>)
      -> [OutlineItem<Element>]
    {
      let items: [OutlineItem<Element>] = ids.compactMap { parent.child(withID: $0) }
      ids.subtract(items.compactMap { $0.id })
      return items
    }

    private func showsChildren(of item: OutlineItem<Element>) -> Bool {
      item === root || (view.row(forItem: item) >= 0 && view.isItemExpanded(item))
    }
  }
#endif
