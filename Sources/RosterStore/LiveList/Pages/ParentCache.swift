/// The rows that one snapshot's cells refer to, as of its commit, in bounded memory.
final class ParentCache: Sendable {
  private struct Key: Hashable {
    let type: ObjectIdentifier
    let id: SQLValue
  }

  private struct State {
    /// The cursors as of which the rows were read.
    var cursors: [String: Int64] = [:]
    /// Nil for a row that is missing.
    var rows: RecentValues<Key, (any Model)?> = .init(count: 1024, bytes: 8 << 20)
  }

  private let rows: RowCache
  private let rowErrors: RowErrors
  private let state: Locked<State> = .init(State())

  init(of rows: RowCache, rowErrors: RowErrors) {
    self.rows = rows
    self.rowErrors = rowErrors
  }

  /// The referenced rows. A miss reads all that the latest page refers to, which serves a screen.
  func resolve<T: Model>(_ references: [Reference<T>]) -> [T] {
    let ids: [SQLValue] = references.compactMap { try? T.storedID($0.id) }
    let cursors: [String: Int64] = rows.past.bookmark.cursors
    return state.withLock { state in
      if state.cursors != cursors { state = State(cursors: cursors) }
      var known: [SQLValue: (any Model)?] = [:]
      for id in ids { known[id] = state.rows[Key(type: ObjectIdentifier(T.self), id: id)] }
      let missing: [SQLValue] = ids.filter { known[$0] == nil }
      do {
        if !missing.isEmpty { known.merge(try read(T.self, ids: missing, into: &state)) { $1 } }
      } catch {
        rowErrors.recordMiss(error)
      }
      return ids.compactMap { known[$0].flatMap { $0 as? T } }
    }
  }

  private func read<T: Model>(_: T.Type, ids: [SQLValue], into state: inout State) throws
    -> [SQLValue: (any Model)?]
  {
    let target: Table = try rows.past.catalog.table(T.self)
    let type = ObjectIdentifier(T.self)
    let nearby: [SQLValue] = rows.nearbyIDs(in: target).prefix(256)
      .filter { state.rows[Key(type: type, id: $0)] == nil }
    var found: [SQLValue: (any Model)?] = [:]
    for (id, values) in try rows.past.values(withIDs: ids, nearby: nearby, in: target) {
      var parent: T?
      do {
        parent = try values.map { try target.listedCoding().decode($0, as: T.self) }
      } catch {
        rowErrors.record(error, row: nil)
      }
      found.updateValue(parent, forKey: id)
      state.rows.store(parent, for: Key(type: type, id: id), bytes: values?.size ?? 0)
    }
    return found
  }
}
