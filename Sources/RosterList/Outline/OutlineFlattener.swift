import Foundation

/// Keeps a `FlatOutline` in step with the open levels of a tree, and notes which rows it touches.
///
/// Each level changes by itself. So a row that moves may be in two levels for a moment, and values
/// in memory may share an id for good. It is shown in the level that had it first, and hidden in the
/// other until that one lets it go.
@MainActor final class OutlineFlattener<Row: Identifiable & Sendable> {
  private typealias LevelKey = FlatOutline<Row>.LevelKey

  private struct HiddenRow: Hashable {
    let id: Row.ID
    let level: LevelKey
  }

  /// With more rows than this placed, a batch becomes a reload.
  private static var mostPlaced: Int { 2_000 }

  private(set) var flat: FlatOutline<Row> = .init()
  /// Called after a level has changed, with whether a row has left it.
  var didChange: (_ hasLostRow: Bool) -> Void = { _ in }
  var expanded: Set<Row.ID> = [] {
    didSet {
      for id in expanded.symmetricDifference(oldValue) where flat.homes[id] != nil {
        touched.updated.insert(id)
        openOrClose(id)
      }
      admitArrivals()
    }
  }

  private var touched: TouchedRows<Row> = .init()
  private var open: [LevelKey: (source: OutlineDataSource<Row>, observation: ListObservation)] = [:]
  private var hidden: Set<HiddenRow> = []
  /// Rows that have a line in their level, and have yet to be given a home or be hidden.
  private var arrivals: [(level: LevelKey, positions: Range<Int>)] = []

  init(_ top: OutlineDataSource<Row>) {
    show(top, as: .top, depth: 0)
    admitArrivals()
    touched = TouchedRows()
  }

  var isLoading: Bool { open.values.contains(where: \.source.isLoading) }

  /// The rows that were touched since the last call.
  func takeTouchedRows() -> TouchedRows<Row> {
    defer { touched = TouchedRows() }
    return touched
  }

  // MARK: Following a level

  private func receive(_ changes: ListChanges, in key: LevelKey) {
    guard let new: ListSnapshot<Row> = open[key]?.source.snapshot,
      let (old, oldLineCount) = flat.levels[key].map({ ($0.rows, $0.lineCount) })
    else { return }
    let isAllNew: Bool = changes.isReload || changes.changesSections
    let deleted: [Int] =
      isAllNew ? Array(old.indices) : changes.deletedRows.compactMap(old.position)
    let inserted: [Int] = changes.insertedRows.compactMap(new.position)
    var moved: [Int: Int] = [:]
    for move in changes.movedRows where !isAllNew {
      guard let from: Int = old.position(of: move.from) else { continue }
      moved[from] = new.position(of: move.to)
      noteMove(of: old.id(at: move.from))
    }
    remove(deleted.map { (old.storage.id(at: $0), key) })
    flat.levels.update(key) { level in
      level.rows = new
      if isAllNew { level.layout = LevelLayout() }
      level.layout.apply(deleted: deleted, inserted: inserted, moved: moved)
    }
    flat.addLines((flat.levels[key]?.lineCount ?? 0) - oldLineCount, above: key)

    arrivals += isAllNew ? [(key, new.indices)] : inserted.map { (key, $0..<$0 + 1) }
    for id in changes.updatedRows.map(new.id) where !isAllNew && flat.homes[id] == key {
      touched.updated.insert(id)
      // The edit may have made a leaf of a folder, or a folder of a leaf.
      if expanded.contains(id) { openOrClose(id) }
    }
    admitArrivals()
    didChange(!deleted.isEmpty)
  }

  /// Notes that a row has moved within its level, and so have the rows below it.
  private func noteMove(of id: Row.ID) {
    var ids: [Row.ID] = [id]
    var seen: Set<Row.ID> = []
    while !touched.isReload, let id = ids.popLast() {
      guard seen.insert(id).inserted else { continue }
      notePlaced(id)
      guard let rows: ListSnapshot<Row> = flat.levels[.below(id)]?.rows else { continue }
      ids += rows.indices.map(rows.storage.id(at:))
    }
  }

  private func notePlaced(_ id: Row.ID, isUpdated: Bool = false) {
    guard !touched.isReload else { return }
    touched.placed.insert(id)
    if isUpdated { touched.updated.insert(id) }
    touched.isReload = touched.placed.count > Self.mostPlaced
  }

  // MARK: Adding rows

  private func show(_ source: OutlineDataSource<Row>, as key: LevelKey, depth: Int) {
    let rows: ListSnapshot<Row> = source.snapshot
    open[key] = (source, source.observe { [weak self] in self?.receive($0, in: key) })
    flat.levels[key] = FlatOutline<Row>.ShownLevel(rows: rows, depth: depth)
    flat.addLines(rows.count, above: key)
    arrivals.append((key, rows.indices))
  }

  /// Gives each arrival a home, and opens it if it is expanded. That brings further arrivals.
  private func admitArrivals() {
    repeat {
      while let (key, positions) = arrivals.popLast() {
        guard let rows: ListSnapshot<Row> = flat.levels[key]?.rows else { continue }
        for position in positions { admit(rows.storage.id(at: position), at: position, in: key) }
      }
      for row in hidden where flat.homes[row.id] == nil {
        hidden.remove(row)
        guard let position: Int = flat.levels[row.level]?.position(of: row.id) else { continue }
        flat.addLines(1, at: position, in: row.level)
        admit(row.id, at: position, in: row.level)
      }
    } while !arrivals.isEmpty
  }

  private func admit(_ id: Row.ID, at position: Int, in key: LevelKey) {
    guard flat.homes[id] == nil else {
      hidden.insert(HiddenRow(id: id, level: key))
      return flat.addLines(-1, at: position, in: key)
    }
    flat.homes[id] = key
    notePlaced(id, isUpdated: true)
    if expanded.contains(id) { openOrClose(id) }
  }

  /// Shows the level below a shown row if it is expanded and has one, and otherwise none.
  private func openOrClose(_ id: Row.ID) {
    let key: LevelKey = .below(id)
    let wanted: OutlineDataSource<Row>? =
      expanded.contains(id) ? flat.homes[id].flatMap { open[$0]?.source.children(of: id) } : nil
    guard wanted !== open[key]?.source else { return }
    flat.addLines(-(flat.levels[key]?.lineCount ?? 0), above: key)
    remove(close(key))
    if let wanted, let depth: Int = flat.depth(of: id) { show(wanted, as: key, depth: depth + 1) }
  }

  // MARK: Removing rows

  /// Forgets these rows, and all that are shown below them. The caller counts their lines off.
  private func remove(_ rows: [(id: Row.ID, level: LevelKey)]) {
    var rows: [(id: Row.ID, level: LevelKey)] = rows
    while let (id, key) = rows.popLast() {
      guard flat.homes[id] == key else {
        hidden.remove(HiddenRow(id: id, level: key))
        continue
      }
      flat.homes[id] = nil
      notePlaced(id)
      rows += close(.below(id))
    }
  }

  /// Forgets a level if it is open, and returns its rows.
  private func close(_ key: LevelKey) -> [(id: Row.ID, level: LevelKey)] {
    guard open.removeValue(forKey: key) != nil, let rows: ListSnapshot<Row> = flat.levels[key]?.rows
    else { return [] }
    flat.levels[key] = nil
    arrivals.removeAll { $0.level == key }
    return rows.indices.map { (rows.storage.id(at: $0), key) }
  }
}
