/// The rows that one snapshot's cells refer to, as of its commit, in bounded memory.
final class ParentCache: Sendable {
  private struct ParentKey: Hashable {
    let type: ObjectIdentifier
    let id: RowID
  }

  private struct CachedParents {
    /// The cursors as of which the rows were read.
    var cursors: [String: Int64] = [:]
    /// Nil for a row that is missing.
    var rows: RecentValues<ParentKey, (any Model)?> = .init(count: 1024, bytes: 8 << 20)
  }

  private let rows: RowCache
  private let rowErrors: RowErrors
  private let viewReads: ViewReads
  private let state: Locked<CachedParents> = .init(CachedParents())

  init(of rows: RowCache, rowErrors: RowErrors, viewReads: ViewReads) {
    self.viewReads = viewReads
    self.rows = rows
    self.rowErrors = rowErrors
  }

  /// The referenced rows, without any that are missing. If one is not cached, this also reads the
  /// other parents of the page that was read last, since the next cells will ask for them.
  func resolve<T: Model>(_ references: [Reference<T>]) -> [T] {
    let ids: [RowID] = references.compactMap { try? RowID($0.id, of: T.self) }
    let cursors: [String: Int64] = rows.past.bookmark.cursors
    return state.withLock { state in
      if state.cursors != cursors { state = CachedParents(cursors: cursors) }
      var known: [RowID: (any Model)?] = [:]
      for id in ids { known[id] = state.rows[ParentKey(type: ObjectIdentifier(T.self), id: id)] }
      let missing: [RowID] = ids.filter { known[$0] == nil }
      do {
        if !missing.isEmpty { known.merge(try read(T.self, ids: missing, into: &state)) { $1 } }
      } catch {
        rowErrors.recordMiss(error)
      }
      return ids.compactMap { known[$0].flatMap { $0 as? T } }
    }
  }

  private func read<T: Model>(_: T.Type, ids: [RowID], into state: inout CachedParents) throws
    -> [RowID: (any Model)?]
  {
    let model: ModelTable = try rows.past.catalog.model(T.self)
    let target: Table = model.table
    viewReads.resolvedModels.withLock { _ = $0.insert(target.name) }
    let type = ObjectIdentifier(T.self)
    let nearby: [RowID] = rows.nearbyIDs(in: target).prefix(256)
      .filter { state.rows[ParentKey(type: type, id: $0)] == nil }
    var found: [RowID: (any Model)?] = [:]
    for (id, values) in try rows.past.values(withIDs: ids, nearby: nearby, in: target) {
      var parent: T?
      do {
        parent = try values.map { try model.coding.decode($0, as: T.self) }
      } catch {
        rowErrors.record(error, row: nil)
      }
      found.updateValue(parent, forKey: id)
      state.rows.store(parent, for: ParentKey(type: type, id: id), bytes: values?.size ?? 0)
    }
    return found
  }
}
