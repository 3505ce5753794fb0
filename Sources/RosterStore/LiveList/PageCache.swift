/// Decodes one snapshot's rows a page at a time, as of its commit, into a bounded cache.
final class PageCache<M: Model>: Sendable {
  private final class Page {
    var rows: [M] = []
    /// A bit for each row.
    var blanks: UInt64 = 0
    /// Kept only where there are references to resolve.
    var values: [[SQLValue]] = []
  }

  private struct State {
    var shown: LimitedOrder
    var cursors: [String: Int64]
    var pages: [Int: Page] = [:]
    var ages: [Int] = []
    var lastRead: Int = 0
    var resolved: [ObjectIdentifier: [SQLValue: (any Model)?]] = [:]
  }

  private static var pageSize: Int { 16 }
  private static var mostPages: Int { 64 }
  private static var mostResolved: Int { 2048 }

  private let store: StoreHandle
  private let plan: ListPlan
  private let rowErrors: RowErrors
  private let state: Locked<State>

  init(_ list: ListState<M>, store: StoreHandle, rowErrors: RowErrors) {
    self.store = store
    self.rowErrors = rowErrors
    plan = list.plan
    state = Locked(State(shown: list.shown, cursors: list.cursors))
  }

  /// Moves on to a later commit at which the list looks the same, so that the log can be trimmed.
  func advance(to list: ListState<M>) {
    state.withLock { state in
      if state.cursors != list.cursors { state.resolved = [:] }
      (state.shown, state.cursors) = (list.shown, list.cursors)
    }
  }

  func row(at position: Int) -> (element: M, isBlank: Bool) {
    let (number, offset): (Int, Int) = position.quotientAndRemainder(dividingBy: Self.pageSize)
    let cached: Page? = state.withLock { state in
      state.lastRead = number
      return state.pages[number]
    }
    let page: Page = cached ?? read(page: number)
    return (page.rows[offset], page.blanks >> offset & 1 == 1)
  }

  /// The referenced rows. A miss reads all that the latest page refers to, which serves a screen.
  func resolve<T: Model>(_ references: [Reference<T>]) -> [T] {
    let ids: [SQLValue] = references.compactMap { try? T.storedID($0.id) }
    var known: [SQLValue: (any Model)?] = state.withLock {
      $0.resolved[ObjectIdentifier(T.self)] ?? [:]
    }
    if ids.contains(where: { known[$0] == nil }) {
      if known.count > Self.mostResolved { known = [:] }
      do {
        known.merge(try read(T.self, ids: ids, besides: known)) { $1 }
        state.withLock { $0.resolved[ObjectIdentifier(T.self)] = known }
      } catch {
        rowErrors.recordMiss(error)
      }
    }
    return ids.compactMap { known[$0].flatMap { $0 as? T } }
  }

  private func read(page number: Int) -> Page {
    let (shown, cursor) = state.withLock { ($0.shown, $0.cursors[plan.table.name]) }
    let start: Int = number * Self.pageSize
    let entries: [(row: Int64, id: RowID)] = (start..<min(start + Self.pageSize, shown.count))
      .map(shown.entry)
    let values: [[SQLValue]?]
    do {
      values = try store.database.readers.peek {
        try $0.log(of: plan.table).values(ofRows: entries.map(\.row), asOf: cursor ?? 0)
      }
    } catch {
      // Not cached: the next try may do better.
      rowErrors.recordMiss(error)
      return page(of: entries, values: entries.map { _ in nil })
    }
    let page: Page = page(of: entries, values: values)
    state.withLock { state in
      if state.pages.updateValue(page, forKey: number) == nil { state.ages.append(number) }
      if state.ages.count > Self.mostPages { state.pages[state.ages.removeFirst()] = nil }
    }
    return page
  }

  private func read<T: Model>(_: T.Type, ids: [SQLValue], besides known: [SQLValue: (any Model)?])
    throws -> [(SQLValue, (any Model)?)]
  {
    let target: Table = try store.database.catalog.table(T.self)
    let (page, cursor) = state.withLock { ($0.pages[$0.lastRead], $0.cursors[target.name]) }
    let nearby: [SQLValue] = (page?.values ?? []).flatMap {
      plan.table.ids(in: target, referredToBy: $0)
    }
    let wanted = Set<SQLValue>((ids + nearby.prefix(256)).filter { known[$0] == nil })
    let found: [SQLValue: [SQLValue]] = try store.database.readers.peek {
      try $0.log(of: target).values(withIDs: wanted, asOf: cursor)
    }
    return wanted.map { id in
      do {
        return (id, try found[id].map { try target.listedCoding().decode($0, as: T.self) })
      } catch {
        rowErrors.record(error, row: nil)
        return (id, nil)
      }
    }
  }

  private func page(of entries: [(row: Int64, id: RowID)], values: [[SQLValue]?]) -> Page {
    RowDecoder.reusing(for: plan.coding.fields) { page(of: entries, values: values, decoder: $0) }
  }

  private func page(
    of entries: [(row: Int64, id: RowID)], values: [[SQLValue]?], decoder: RowDecoder
  ) -> Page {
    let coding: ModelCoding = plan.coding
    let page = Page()
    var rows: [M] = []
    rows.reserveCapacity(entries.count)
    for index in entries.indices {
      let (row, id): (Int64, RowID) = entries[index]
      // A deleted row's key may have gone to another.
      if let values = values[index], plan.id(of: values, row: row) == id {
        do {
          decoder.values = values
          rows.append(try coding.decode(with: decoder))
          continue
        } catch {
          rowErrors.record(error, row: row)
        }
      }
      rows.append(coding.blank(id: id.stored))
      page.blanks |= 1 << index
    }
    page.rows = rows
    if !plan.table.references.isEmpty { page.values = values.compactMap { $0 } }
    return page
  }

}
