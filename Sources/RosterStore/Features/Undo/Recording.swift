/// What a `Recording` has gathered by the time that it ends.
struct RecordedWrites {
  var differences: RowDifferences = .init()
  /// When the last of the writes committed, which decides the step's place in the history.
  var lastCommit: ContinuousClock.Instant = .now
}

/// Gathers what the writes of one task commit to one store, until it is ended.
final class Recording: WriteFollower {
  /// Identifies the store, as each open store has its own catalog. Writes to others are ignored.
  private let catalog: Catalog
  /// Nil once the recording has ended. A task that was started inside `record` may outlive it, and
  /// still has this recording among its followers.
  private let result: Locked<RecordedWrites?> = .init(RecordedWrites())

  private let file: UndoFile
  private let sizeLimit: Int

  /// A write throws if it would make the recording take more than `sizeLimit` bytes of memory.
  init(of database: Database, file: UndoFile, sizeLimit: Int) {
    catalog = database.catalog
    self.file = file
    self.sizeLimit = sizeLimit
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    guard reader.catalog === catalog, let size = result.withLock({ $0?.differences.size }) else {
      return nil
    }
    return DifferenceRecorder(reader, file: file, after: size, sizeLimit: sizeLimit) {
      [result] differences in
      result.withLock {
        $0?.differences.append(contentsOf: differences)
        $0?.lastCommit = .now
      }
    }
  }

  func end() -> RecordedWrites { result.exchange(nil) ?? RecordedWrites() }
}

/// Notes the changes of one transaction, and hands them over once it has committed.
private final class DifferenceRecorder: RowObserver {
  private let reader: ReadContext
  private let file: UndoFile
  private let sizeLimit: Int
  private let deliver: (RowDifferences) -> Void
  /// The differences so far. Each has the number of its change, so that those which a savepoint
  /// rolls back can be dropped.
  private var noted: [(number: Int, difference: RowDifference)] = []
  private var changeCount: Int = 0
  /// The step's bytes of memory so far, including those of its earlier transactions.
  private var size: Int
  /// The rows that a changed or removed row used to refer to.
  private var formerTargets: Set<RowName> = []
  /// The assets that it used to have.
  private var formerAssets: Set<StoredAsset> = []
  /// By model, the names of the columns that an app's own SQL has added.
  private var appColumns: [String: [String]] = [:]
  /// What those columns hold in the row that is about to be removed.
  private var appValues: [String: SQLValue] = [:]
  /// `noted`, merged into one difference for each row. Filled just before the commit.
  private var all: RowDifferences = .init()

  init(
    _ reader: ReadContext, file: UndoFile, after size: Int, sizeLimit: Int,
    deliver: @escaping (RowDifferences) -> Void
  ) {
    self.reader = reader
    self.file = file
    self.size = size
    self.sizeLimit = sizeLimit
    self.deliver = deliver
  }

  /// Reads the app's own columns of a row before it is removed, since a `RowChange` lacks them.
  func willWrite(_ change: RowChange) throws {
    guard change.new == nil else { return }
    let table: Table = change.table
    let names: [String] = try appColumns[table.name] ?? table.appColumns(on: reader.connection)
    appColumns[table.name] = names
    appValues = [:]
    for name in names {
      let sql = "SELECT \(name.quoted) FROM \(table.sqlName) WHERE \(table.sqlRow) = ?"
      appValues[name] = try reader.connection.first(sql, [.integer(change.row)])?.first
    }
  }

  func didWrite(_ change: RowChange) throws {
    changeCount += 1
    var change: RowChange = change
    let table: Table = change.table
    // An app's own trigger may have filled in the new row. Read it again, or an undo would take
    // that for someone else's edit, and keep the row.
    if change.old == nil, reader.hasAppTriggers {
      change.new = try reader.values(ofRow: change.row, in: table)
    }
    var difference = RowDifference(change)
    guard !difference.isEmpty else { return }
    if change.new == nil { difference.before?.appValues = appValues.mapValues(KeptValue.inMemory) }
    // Memory is quicker than the file, so until the step has taken 4 MiB, only values over 256 KiB
    // go to the file. After that, all over 256 bytes do.
    try difference.file(valuesLargerThan: size < 4 << 20 ? 256 << 10 : 256, in: file)
    noted.append((changeCount, difference))
    size += difference.size
    try checkSize()
    guard change.old != nil else { return }
    for column in table.nestedColumns where change.touches(column) {
      formerAssets.formUnion(StoredAsset.all(in: change.old?[column]))
    }
    for column in table.ownReferences where change.touches(column) {
      let target: Table = try reader.target(of: column, in: table)
      for id in change.targets(in: column).removed {
        formerTargets.insert(RowName(id, in: target))
      }
    }
  }

  func didRollBack(_ count: Int) {
    while let last = noted.last, last.number > changeCount - count {
      size -= noted.removeLast().difference.size
    }
  }

  func willCommit() throws {
    try checkSize()
    for (_, difference) in noted { all.append(difference) }
    if !formerAssets.isEmpty {
      all.assetHolds = [AssetUsers.Hold(of: formerAssets, by: reader.catalog.assetUsers)]
    }
    // Find the references that were dangling even before this write.
    for name in formerTargets where !all.hasRemoved(name) {
      guard let table = reader.tables[name.model], try !reader.hasRow(withID: name.id, in: table)
      else { continue }
      all.missing.insert(name)
    }
  }

  func didCommit() { if !all.isEmpty { deliver(all) } }

  private func checkSize() throws {
    guard size > sizeLimit else { return }
    throw RosterError(
      .limitExceeded,
      """
      This write changes too many rows to be undone: a step may take \(sizeLimit >> 20) MiB of memory. \
      Make it outside `record`.
      """)
  }
}

extension Table {
  /// The columns that hold references, apart from those that Roster computes.
  var ownReferences: [Int] { references.filter { !computed.contains($0) } }

  /// The columns that an app's own SQL has added.
  func appColumns(on connection: Connection) throws -> [String] {
    try connection.columns(of: name).map(\.name).filter {
      layout[$0] == nil && !$0.hasPrefix(TableLayout.prefix)
    }
  }
}
