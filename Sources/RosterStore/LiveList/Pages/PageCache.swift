/// The references of the rows that a list's views have lately read, by integer key.
typealias LatelyRead = Locked<RecentValues<Int64, [SQLValue]>>

/// Decodes one snapshot's rows a page at a time, as of its commit, into a bounded cache.
final class PageCache<M: Model>: Sendable {
  private final class CachedRow: Sendable {
    let number: Int64
    let element: M
    let isBlank: Bool
    /// Its values, with nil for all but the references. Empty if it has none.
    let references: [SQLValue]

    init(_ number: Int64, element: M, isBlank: Bool, references: [SQLValue] = []) {
      self.number = number
      self.element = element
      self.isBlank = isBlank
      self.references = references
    }
  }

  private struct ParentKey: Hashable {
    let type: ObjectIdentifier
    let id: SQLValue
  }

  private struct State {
    var shown: LimitedOrder
    /// By position.
    var rows: RecentValues<Int, CachedRow> = .init(count: 512, bytes: 8 << 20)
    var lastRead: Int = 0
    /// Nil for a row that is missing.
    var parents: RecentValues<ParentKey, (any Model)?> = PageCache.noParents
    /// The cursors as of which `parents` were read.
    var parentCursors: [String: Int64] = [:]
  }

  private static var pageSize: Int { 16 }
  private static var noParents: RecentValues<ParentKey, (any Model)?> {
    .init(count: 1024, bytes: 8 << 20)
  }

  private let past: PastReader
  private let plan: ListPlan
  private let rowErrors: RowErrors
  private let latelyRead: LatelyRead
  private let state: Locked<State>

  init(_ list: ListState<M>, store: StoreHandle, rowErrors: RowErrors, latelyRead: LatelyRead) {
    self.rowErrors = rowErrors
    self.latelyRead = latelyRead
    past = PastReader(Bookmark(list.cursors, ownerIDs: list.plan.ownerIDs), store: store)
    plan = list.plan
    state = Locked(State(shown: list.shown))
  }

  /// The commit that the rows are read as of.
  var bookmark: Bookmark { past.bookmark }

  /// Moves on to a later commit at which the list looks the same, so that the log can be trimmed.
  func advance(to list: ListState<M>) {
    state.withLock { state in
      state.shown = list.shown
      bookmark.move(to: list.cursors, ownerIDs: list.plan.ownerIDs)
    }
  }

  func row(at position: Int) -> (element: M, isBlank: Bool) {
    let cached: CachedRow? = state.withLock { state in
      state.lastRead = position
      return state.rows[position]
    }
    let row: CachedRow = cached ?? readPage(around: position)
    if !row.references.isEmpty {
      latelyRead.withLock { $0.store(row.references, for: row.number) }
    }
    return (row.element, row.isBlank)
  }

  /// The referenced rows. A miss reads all that the latest page refers to, which serves a screen.
  func resolve<T: Model>(_ references: [Reference<T>]) -> [T] {
    let ids: [SQLValue] = references.compactMap { try? T.storedID($0.id) }
    let cursors: [String: Int64] = bookmark.cursors
    var known: [SQLValue: (any Model)?] = [:]
    state.withLock { state in
      if state.parentCursors != cursors {
        (state.parents, state.parentCursors) = (Self.noParents, cursors)
      }
      for id in ids { known[id] = state.parents[ParentKey(type: ObjectIdentifier(T.self), id: id)] }
    }
    let missing: [SQLValue] = ids.filter { known[$0] == nil }
    do {
      if !missing.isEmpty { known.merge(try read(T.self, ids: missing)) { $1 } }
    } catch {
      rowErrors.recordMiss(error)
    }
    return ids.compactMap { known[$0].flatMap { $0 as? T } }
  }

  private func page(holding position: Int, of count: Int) -> Range<Int> {
    let start: Int = position / Self.pageSize * Self.pageSize
    return start..<min(start + Self.pageSize, count)
  }

  /// Reads one row, and as much of its page as is quick to read.
  private func readPage(around wanted: Int) -> CachedRow {
    // Under one lock with `advance`, so that the keys and the cursor belong together.
    state.withLock { state in
      let page: Range<Int> = page(holding: wanted, of: state.shown.count)
      let others: [Int] =
        Array(wanted + 1..<page.upperBound) + (page.lowerBound..<wanted).reversed()
      let positions: [Int] = [wanted] + others.filter { state.rows[$0] == nil }
      let entries: [(row: Int64, id: RowID)] = positions.map(state.shown.entry)
      let values: [[SQLValue]?]
      do {
        values = try past.values(ofRows: entries.map(\.row), in: plan.table)
      } catch {
        // Not cached: the next try may do better.
        rowErrors.recordMiss(error)
        return blank(entries[0])
      }
      let rows: [CachedRow] = RowDecoder.reusing(for: plan.coding.fields) { decoder in
        zip(entries, values).map { decode($0, values: $1, with: decoder) }
      }
      for index in rows.indices {
        state.rows.store(rows[index], for: positions[index], bytes: values[index]?.size ?? 0)
      }
      return rows[0]
    }
  }

  private func decode(
    _ entry: (row: Int64, id: RowID), values: [SQLValue]?, with decoder: RowDecoder
  )
    -> CachedRow
  {
    // A deleted row's key may have gone to another.
    guard let values, plan.id(of: values, row: entry.row) == entry.id else { return blank(entry) }
    let columns: [Int] = plan.table.references
    let references: [SQLValue] =
      columns.isEmpty ? [] : values.indices.map { columns.contains($0) ? values[$0] : .null }
    do {
      decoder.values = values
      let element: M = try plan.coding.decode(with: decoder)
      return CachedRow(entry.row, element: element, isBlank: false, references: references)
    } catch {
      rowErrors.record(error, row: entry.row)
      return blank(entry)
    }
  }

  private func blank(_ entry: (row: Int64, id: RowID)) -> CachedRow {
    CachedRow(entry.row, element: plan.coding.blank(id: entry.id.stored), isBlank: true)
  }

  private func read<T: Model>(_: T.Type, ids: [SQLValue]) throws -> [SQLValue: (any Model)?] {
    let target: Table = try past.catalog.table(T.self)
    let type = ObjectIdentifier(T.self)
    let nearby: [SQLValue] = state.withLock { state in
      page(holding: state.lastRead, of: state.shown.count)
        .compactMap { state.rows[$0]?.references }.filter { !$0.isEmpty }
        .flatMap { plan.table.ids(in: target, referredToBy: $0) }.prefix(256)
        .filter { state.parents[ParentKey(type: type, id: $0)] == nil }
    }
    var found: [SQLValue: (any Model)?] = [:]
    for (id, values) in try past.values(withIDs: ids, nearby: nearby, in: target) {
      var parent: T?
      do {
        parent = try values.map { try target.listedCoding().decode($0, as: T.self) }
      } catch {
        rowErrors.record(error, row: nil)
      }
      found.updateValue(parent, forKey: id)
      state.withLock {
        $0.parents.store(parent, for: ParentKey(type: type, id: id), bytes: values?.size ?? 0)
      }
    }
    return found
  }
}
