/// An `EditingContext`'s unsaved changes: one for each row, in the order in which the rows were
/// first touched.
///
/// A second change to a row is folded into the first:
///
///     The row has      After an add    After a delete
///     no change        add             delete
///     add              add             no change
///     any other        replace         delete
///
/// Saving, in `write(in:)`, has three stages, which repeat until no change is left:
///
/// 1. Try each change by itself, deletes last.
/// 2. Keep those that a unique key or a delete rule refused, as another change may clear the way.
/// 3. Write the kept edits and replacements together, in case they exchange unique keys.
struct Drafts: Sendable {
  /// Names a row of any model.
  struct DraftKey: Hashable, @unchecked Sendable {
    let type: any Model.Type
    let id: AnyHashable

    init<M: Model>(_ type: M.Type, id: M.ID) {
      self.type = type
      self.id = id
    }

    static func == (left: DraftKey, right: DraftKey) -> Bool {
      left.type == right.type && left.id == right.id
    }
    func hash(into hasher: inout Hasher) { hasher.combine(id) }
  }

  /// One property's change. `old` is the value that the user started from.
  struct PropertyEdit {
    let old: SQLValue
    let new: SQLValue
  }

  enum DraftChange {
    case add(any Model)
    /// An add of a row that had been edited or deleted here, and so takes the stored row's place.
    case replace(any Model)
    /// The changed properties, by column.
    case edit([Int: PropertyEdit])
    case delete
  }

  private var changes: [DraftKey: (place: Int, change: DraftChange)] = [:]
  /// Counts up, to give each newly touched row a place after all others.
  private var places: Int = 0

  var isEmpty: Bool { changes.isEmpty }
  var hasDeletes: Bool { changes.values.contains { $0.change.isDelete } }

  private var ordered: [(key: DraftKey, change: DraftChange)] {
    changes.sorted { $0.value.place < $1.value.place }.map { ($0.key, $0.value.change) }
  }

  subscript(key: DraftKey) -> DraftChange? {
    get { changes[key]?.change }
    set {
      places += 1
      changes[key] = newValue.map { (changes[key]?.place ?? places, $0) }
    }
  }

  mutating func add(_ model: any Model, at key: DraftKey) {
    switch self[key] {
    case nil, .add: self[key] = .add(model)
    case .replace, .edit, .delete: self[key] = .replace(model)
    }
  }

  mutating func delete(_ key: DraftKey) {
    if case .add = self[key] { self[key] = nil } else { self[key] = .delete }
  }

  /// Takes in the adds and deletes that were made during a save of these changes that has failed.
  /// `later` has no edits, since `EditingContext.update` waits for the save to end.
  mutating func append(_ later: Drafts) {
    for (key, change) in later.ordered {
      if change.isDelete { delete(key) } else if let model = change.model { add(model, at: key) }
    }
  }

  /// Writes every change, or throws if a round of tries gets none of the remaining ones written.
  ///
  /// Deletes go last, so that a cascade spares a row which an edit has moved to another parent.
  func write(in transaction: StoreTransaction) throws {
    let all: [(key: DraftKey, change: DraftChange)] = ordered
    var waiting: [(key: DraftKey, change: DraftChange)] =
      all.filter { !$0.change.isDelete } + all.filter(\.change.isDelete)
    while !waiting.isEmpty {
      let count: Int = waiting.count
      var obstacle: RosterError?
      waiting = try waiting.filter { key, change in
        do {
          try change.write(key.type, id: key.id, in: transaction)
          return false
        } catch let error as RosterError where [.duplicate, .deleteDenied].contains(error.code) {
          obstacle = obstacle ?? error
          return true
        }
      }
      guard let obstacle else { return }
      do {
        try Drafts.writeTogether(waiting.filter(\.change.rewritesRow), in: transaction)
        waiting.removeAll(where: \.change.rewritesRow)
      } catch let error as RosterError where error.code == .duplicate {
        // The key is still taken, and only a delete that is waiting could free it.
        guard waiting.contains(where: \.change.isDelete) else { throw error }
      }
      guard waiting.count < count else { throw obstacle }
    }
  }

  /// Writes rows as if at once, so that they can take each other's unique keys, as when two rows
  /// swap their names.
  private static func writeTogether(
    _ rewrites: [(key: DraftKey, change: DraftChange)], in transaction: StoreTransaction
  ) throws {
    guard let type = rewrites.first?.key.type else { return }
    try transaction.writing(type, manyRows: true) { writer, _ in
      try writer.replace(
        rewrites.compactMap { try $1.rowChange($0.type, id: $0.id, in: transaction) })
    }
  }
}

extension Drafts.DraftChange {
  var isDelete: Bool { if case .delete = self { true } else { false } }

  var rewritesRow: Bool {
    switch self {
    case .edit, .replace: true
    case .add, .delete: false
    }
  }

  /// The whole row, where the change holds one.
  var model: (any Model)? {
    switch self {
    case .add(let model), .replace(let model): model
    case .edit, .delete: nil
    }
  }

  var edits: [Int: Drafts.PropertyEdit] { if case .edit(let edits) = self { edits } else { [:] } }

  /// The row as this change would leave it. Nil if it is deleted, or if an edited row has gone.
  func applied<M: Model>(to stored: M?, in catalog: Catalog) throws -> M? {
    guard case .edit(let edits) = self, let stored else { return model as? M }
    return try DraftMerge(of: M.self, in: catalog).merging(edits, into: stored)
  }

  /// What an edit or a replacement would write to the stored row, for `writeTogether`. Nil if there
  /// is nothing left to write.
  fileprivate func rowChange<M: Model>(_: M.Type, id: AnyHashable, in transaction: StoreTransaction)
    throws -> RowChange?
  {
    try transaction.writing(M.self) { writer, target in
      guard let id = id.base as? M.ID,
        let row = try writer.reader.row(withID: RowID(id, of: M.self), in: target.table)
      else {
        // The stored row has gone, so there is nothing to rewrite. A replacement is written as an
        // add, which throws `duplicate` if its key is still taken.
        try write(M.self, id: id, in: transaction)
        return nil
      }
      return try writer.change(of: row, in: target) { (stored: inout M) in
        stored = try applied(to: stored, in: writer.reader.catalog) ?? stored
      }.change
    }
  }

  fileprivate func write<M: Model>(_: M.Type, id: AnyHashable, in transaction: StoreTransaction)
    throws
  {
    guard let id = id.base as? M.ID else { return }
    switch self {
    case .add(let model): try transaction.add(model)
    case .replace(let model): try transaction.save(model)
    case .delete: try transaction.delete(M.self, id: id)
    case .edit:
      let catalog: Catalog = try transaction.context().catalog
      try transaction.update(M.self, id: id) { $0 = try applied(to: $0, in: catalog) ?? $0 }
    }
  }
}
