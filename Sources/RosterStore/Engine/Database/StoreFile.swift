import Foundation

/// Opens connections to one store.
struct StoreFile: Sendable {
  let url: URL
  let catalog: Catalog
  let upgrader: any StoreUpgrader
  /// The file's path with symbolic links resolved. SQLite puts the `-wal` file beside this path.
  let realPath: String

  init(url: URL, catalog: Catalog, upgrader: any StoreUpgrader) {
    self.url = url
    self.catalog = catalog
    self.upgrader = upgrader
    realPath = url.resolvingSymlinksInPath().path
  }

  var lockWait: Double { catalog.options.lockWait }
  var walSize: Int { size("-wal") ?? 0 }

  /// Opens another connection to a store that `open` has already checked.
  func connect() throws -> ReadContext {
    let connection = try Connection(path: url.path, frozenAt: frozenAt, lockWait: lockWait)
    connection.leavesLogAlone = catalog.onlyReads
    try connection.claimFile()
    try configure(connection)
    return ReadContext(connection, catalog: catalog)
  }

  /// Whether a connection can serve another transaction. It cannot after a failed rollback, or if
  /// it reads the file without locks and the file may have changed.
  func canReuse(_ context: ReadContext) -> Bool {
    let connection: Connection = context.connection
    return !connection.isInTransaction
      && (connection.frozenAt == nil || connection.frozenAt == frozenAt)
  }

  /// Opens the first connection, and creates or upgrades the store. A file that is not a store is
  /// refused and left untouched. `isUpgraded` is false if the upgrade has been put off.
  func open() throws -> (context: ReadContext, isUpgraded: Bool) {
    let context = ReadContext(try firstConnection(), catalog: catalog)
    let isUpgraded: Bool = try upgrader.prepare(context)
    guard !catalog.onlyReads else { return (context, isUpgraded) }
    try context.connection.transaction(writing: false, context.verify)
    context.connection.setCheckpointOnClose(true)
    return (context, isUpgraded)
  }

  /// Whether a path leads to the store's file, or to one that SQLite keeps beside it.
  func isOwnFile(_ path: String) -> Bool {
    ([""] + DraftFile.logSuffixes).contains { isSameFile(realPath + $0, path) }
  }

  private func firstConnection() throws -> Connection {
    let hadLog: Bool = walSize > 0
    let isNew: Bool = size() == nil
    if catalog.onlyReads, isNew, errno == ENOENT {
      throw RosterError(.notFound, "There is no store at \(url.path). Check the path.")
    }
    // SQLite would take a file of one byte for an empty database, and would delete the WAL of an
    // empty file. Refuse both before it sees them.
    if size() == 1 {
      throw RosterError(.notAStore, "\(url.path) is not a database. Check the path.")
    }
    if hadLog, size() == 0 { throw RosterError(damaged: url.path) }
    let connection = try Connection(
      path: url.path, creates: !catalog.onlyReads, frozenAt: frozenAt, lockWait: lockWait)
    // Only the owner may read a new store. SQLite gives the files beside it the same permissions.
    if isNew { chmod(url.path, 0o600) }
    connection.leavesLogAlone = catalog.onlyReads
    // If the file is refused below, closing must not change it by checkpointing its WAL.
    connection.setCheckpointOnClose(!hadLog)
    try connection.claimFile()
    try connection.transaction(writing: false) {
      let format: Int64 = try FileFormat.version(of: connection)
      if catalog.onlyReads, format == 0 {
        throw RosterError(.notAStore, "\(url.path) is empty, and no store. Check the path.")
      }
      guard format > 0, walSize == 0 else { return }
      // Refuse a truncated file. SQLite would read the missing end of its last page as zeros.
      let page = Int(try connection.integer("PRAGMA page_size") ?? 1)
      guard (size() ?? 0).isMultiple(of: page) else { throw RosterError(damaged: url.path) }
    }
    try configure(connection)
    if !connection.isReadOnly, !catalog.onlyReads {
      try useWriteAheadLog(connection)
      // The shared lock is taken only on a file in WAL mode, which this one may not have been.
      try connection.claimFile()
    }
    return connection
  }

  private func configure(_ connection: Connection) throws {
    let isFull: Bool = catalog.options.durability == .full
    // In KiB. A widget may use little memory.
    let cacheSize: Int = catalog.onlyReads ? 1024 : 8192
    try connection.execute(
      """
      PRAGMA synchronous = \(isFull ? "FULL" : "NORMAL"); PRAGMA fullfsync = \(isFull);
      PRAGMA checkpoint_fullfsync = ON; PRAGMA cache_size = -\(cacheSize);
      PRAGMA journal_size_limit = \(Maintenance.walLimit * Maintenance.pageSize * 5 / 4);
      PRAGMA temp_store = MEMORY; PRAGMA legacy_alter_table = OFF; PRAGMA foreign_keys = OFF;
      PRAGMA secure_delete = ON;
      """)
  }

  // When two processes change the journal mode at once, SQLite reports "busy" without calling the
  // busy handler. So this retries by itself.
  private func useWriteAheadLog(_ connection: Connection) throws {
    let didChange: Bool = try connection.keepTrying {
      do {
        try connection.execute("PRAGMA journal_mode = WAL")
        return true
      } catch let error as RosterError where error.code == .busy {
        return false
      }
    }
    guard didChange else { throw RosterError(busy: url.path) }
  }

  /// The file's modification date if it has to be read without locks, and otherwise nil.
  ///
  /// That is so when the file has no WAL or journal, and this process cannot write the file or its
  /// folder. SQLite then could not make a `-wal` file, or would make a read-only one, which would
  /// keep the store read-only even after its file became writable.
  private var frozenAt: Date? {
    let files: FileManager = .default
    let folder: String = URL(filePath: realPath).deletingLastPathComponent().path
    // A missing file is not writable either, and another process may make it at any moment.
    guard size() != nil,
      !files.isWritableFile(atPath: realPath) || !files.isWritableFile(atPath: folder),
      size("-wal") == nil, size("-journal") == nil
    else { return nil }
    return try? files.attributesOfItem(atPath: realPath)[.modificationDate] as? Date
  }

  private func size(_ suffix: String = "") -> Int? {
    var status: stat = stat()
    return stat(realPath + suffix, &status) == 0 ? Int(status.st_size) : nil
  }
}

private func isSameFile(_ first: String, _ second: String) -> Bool {
  var left = stat()
  var right = stat()
  return first == second
    || stat(first, &left) == 0 && stat(second, &right) == 0
      && (left.st_dev, left.st_ino) == (right.st_dev, right.st_ino)
}
