private final class CachedRow {
  let number: Int64
  /// A `Decoded` model. Nil for a row that cannot be read.
  let element: AnyObject?
  /// The row's values, with NULL in every column that is not a reference. Empty if the table has no
  /// references.
  let references: [SQLValue]

  /// For a row that cannot be decoded, a model with those of its values that can.
  let readablePart: (any Model)?

  init(
    _ number: Int64, element: AnyObject? = nil, references: [SQLValue] = [],
    readablePart: (any Model)? = nil
  ) {
    self.readablePart = readablePart
    self.number = number
    self.element = element
    self.references = references
  }
}

/// Boxes a model, so that the cache need not be generic, which would slow every step of it.
private final class Decoded<M: Model> {
  let model: M

  init(_ model: M) { self.model = model }
}

/// One snapshot's rows, read a page at a time as of its commit, in bounded memory.
final class RowCache: Sendable {
  private typealias Decode = (ModelCoding, RowDecoder) throws -> AnyObject

  private struct CachedRows {
    var shown: LimitedOrder
    /// By position.
    var rows: RecentValues<Int, CachedRow> = .init(count: 512, bytes: 8 << 20)
    var lastRead: Int = 0

    func page(holding position: Int) -> Range<Int> {
      let start: Int = position / RowCache.pageSize * RowCache.pageSize
      return start..<min(start + RowCache.pageSize, shown.count)
    }
  }

  private static let pageSize: Int = 16

  let past: PastReader
  private let plan: ListPlan
  private let rowErrors: RowErrors
  private let viewReads: ViewReads
  private let state: Locked<CachedRows>

  init(_ rows: any HeldList, past: PastReader, rowErrors: RowErrors, viewReads: ViewReads) {
    self.past = past
    self.rowErrors = rowErrors
    self.viewReads = viewReads
    plan = rows.plan
    state = Locked(CachedRows(shown: rows.shown))
  }

  /// Moves on to a later commit at which the list looks the same, so that the log can be trimmed.
  func advance(to rows: any HeldList, cursors: [String: Int64]) {
    state.withLock { state in
      state.shown = rows.shown
      past.bookmark.move(to: cursors, ownerIDs: rows.plan.ownerIDs)
    }
  }

  /// The model at a position. Nil if it cannot be read.
  func row<M: Model>(at position: Int, as _: M.Type) -> M? {
    let element: AnyObject? = element(at: position) { Decoded<M>(try $0.decode(with: $1)) }
    return element.map { unsafeDowncast($0, to: Decoded<M>.self).model }
  }

  /// What can be shown of a row for which `row(at:as:)` has just given nil.
  func readablePart(at position: Int) -> (any Model)? {
    state.withLock { $0.rows[position]?.readablePart }
  }

  /// The ids of the rows in `target` that the most recently read page refers to.
  func nearbyIDs(in target: Table) -> [RowID] {
    state.withLock { state in
      state.page(holding: state.lastRead).compactMap { state.rows[$0]?.references }
        .filter { !$0.isEmpty }.flatMap { plan.table.ids(in: target, referredToBy: $0) }
    }
  }

  private func element(at position: Int, decode: Decode) -> AnyObject? {
    // `advance` takes the same lock, so the integer keys and the cursor are from one commit.
    let row: CachedRow? = state.withLock { state in
      state.lastRead = position
      if state.rows[position] == nil { readPage(around: position, into: &state, decode: decode) }
      return state.rows[position]
    }
    if let row, !row.references.isEmpty {
      viewReads.lateRows.withLock { $0.store(row.references, for: row.number) }
    }
    return row?.element
  }

  /// Reads one row, and as much of its page as is quick to read.
  private func readPage(around wanted: Int, into state: inout CachedRows, decode: Decode) {
    let page: Range<Int> = state.page(holding: wanted)
    let nearestFirst: [Int] =
      Array(wanted..<page.upperBound) + (page.lowerBound..<wanted).reversed()
    let positions: [Int] = nearestFirst.filter { state.rows[$0] == nil }
    let entries: [(row: Int64, id: RowID)] = positions.map(state.shown.entry)
    do {
      let values: [[SQLValue]?] = try past.values(ofRows: entries.map(\.row), in: plan.table)
      RowDecoder.reusing(for: plan.coding.fields) { decoder in
        // The wanted row is stored last, so that the others cannot push it out.
        for index in values.indices.reversed() {
          let row: CachedRow = row(entries[index], values: values[index], decoder, decode)
          state.rows.store(row, for: positions[index], bytes: values[index]?.size ?? 0)
        }
      }
    } catch {
      // Not cached: the next try may do better.
      rowErrors.recordMiss(error)
    }
  }

  private func row(
    _ entry: (row: Int64, id: RowID), values: [SQLValue]?, _ decoder: RowDecoder, _ decode: Decode
  ) -> CachedRow {
    // Check the id too, because SQLite may have given a deleted row's integer key to a new row.
    guard let values, plan.id(of: values, row: entry.row) == entry.id else {
      return CachedRow(entry.row)
    }
    let columns: [Int] = plan.table.references
    let references: [SQLValue] =
      columns.isEmpty ? [] : values.indices.map { columns.contains($0) ? values[$0] : .null }
    do {
      decoder.values = values
      return CachedRow(entry.row, element: try decode(plan.coding, decoder), references: references)
    } catch {
      rowErrors.record(error, row: entry.row)
      return CachedRow(
        entry.row, references: references, readablePart: plan.coding.decodeLeniently(values))
    }
  }
}
