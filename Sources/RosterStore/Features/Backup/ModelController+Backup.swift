import Foundation

extension ModelController {
  /// Writes a consistent copy of the store, which can stay in use meanwhile.
  ///
  /// ```swift
  /// try await models.backUp(to: url)
  /// ```
  ///
  /// The copy is one file, and is itself a store. It has no unused space, and nothing is left in it
  /// of deleted or replaced values. Missing folders are made. A file that is already there is
  /// replaced only by a complete copy. Assets that are not on this device yet are fetched first.
  ///
  /// - Throws: `cannotOpen` if `url` cannot be written. `misuse` if it is the store's own file, or
  ///   if this store has never had a row and the copy would replace a store that has some. `notFetched`
  ///   if a row's asset cannot be fetched.
  public func backUp(to url: URL) async throws {
    for feature in database.catalog.features { try await feature.willBackUp(database) }
    try await database.onReadingThread { [database] in try database.backUp(to: url) }
  }
}

extension Database {
  fileprivate func backUp(to url: URL) throws {
    // As a read, so that closing or suspending the store waits for it.
    try readers.peek { context in
      try refuseToBlank(url, from: context)
      let draft = try DraftFile(for: url, from: file)
      defer { withExtendedLifetime(draft) {} }
      let target: URL = draft.target
      do {
        try writeCopy(to: draft.path)
      } catch let error as RosterError {
        // Name the backup in the error. The app knows nothing of the draft, and it is the backup's
        // disk that is full, though SQLite names the store.
        let description: String = error.description.replacing(draft.path, with: url.path)
        throw RosterError(
          error.code,
          error.code == .diskFull
            ? description.replacing(file.url.path, with: url.path) : description)
      }
      // If the target has a WAL or a journal beside it, SQLite would replay that into the new file.
      // So a database that is open, or was not closed, is overwritten through SQLite instead.
      let hasLog: Bool = ["-wal", "-journal"].contains {
        FileManager.default.fileExists(atPath: target.path + $0)
      }
      if hasLog, let existing = try? Connection(path: target.path),
        (try? existing.integer("PRAGMA schema_version")) != nil
      {
        try draft.protectTarget()
        try existing.replaceContents(with: Connection(path: draft.path))
        // Empty the WAL, which may still hold the target's old contents.
        existing.lockWait = 1
        _ = try? existing.emptyWAL()
        return
      }
      // The target is not a readable database, so the files beside it are of no use.
      if hasLog { for suffix in DraftFile.logSuffixes { unlink(target.path + suffix) } }
      try draft.moveIntoPlace()
    }
  }

  /// Throws if a store that has never had a row would be backed up over one that has rows.
  ///
  /// Opening a mistyped path makes a new, empty store, and its backup would erase the real one.
  private func refuseToBlank(_ url: URL, from context: ReadContext) throws {
    let heads: [String: Int64] = try context.heads(of: context.tables.keys)
    // A log to which nothing was ever written has its head at the start of its generation.
    let isUnwritten: Bool = heads.values.allSatisfy {
      $0.isMultiple(of: 1 << LogEntryKind.generationShift)
    }
    guard isUnwritten, try !context.hasRows(in: context.tables.values) else { return }
    do {
      let target: ReadContext = try file.readAnyStore(at: url)
      guard try target.hasRows(in: target.tables.values) else { return }
    } catch let error as RosterError where ![.damaged, .newerStore, .busy].contains(error.code) {
      // There is no store to lose. One that is damaged, newer or busy may have rows, and is kept.
      return
    }
    throw RosterError(
      .misuse,
      """
      \(file.url.path) is a new store that has never had a row, and backing it up would erase the \
      rows in \(url.path). Check its path, or remove that file first.
      """)
  }

  private func writeCopy(to path: String) throws {
    let copy = ReadContext(try Connection(path: path), catalog: try catalog.withoutModels())
    // A connection of its own, as `VACUUM` cannot run inside a transaction.
    try file.connect().connection.run("VACUUM INTO ?", [.text(path)])
    // Out of WAL mode, the copy can be read where nothing can be written, as in an app's bundle.
    try copy.connection.execute(
      "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    try copy.connection.transaction(writing: true) {
      // Format 2 keeps copies of values among its facts, even deleted ones. Upgrading drops them.
      if try FileFormat.version(of: copy.connection) == 2 {
        try FileFormat.upgrade(on: copy.connection, catalog: catalog)
      }
      try copy.begin()
      for feature in copy.features { try feature.check(backup: copy) }
      try WriteContext(copy).forgetOldValues()
    }
    try copy.connection.vacuum()
  }
}
