import Foundation

extension ModelController {
  /// Takes the open store back to a backup, or throws and changes nothing.
  ///
  /// ```swift
  /// try await models.restore(from: url)
  /// ```
  ///
  /// The backup's file is only read. If an earlier version of the app made it, its rows are
  /// migrated on the way in. Open lists load again.
  ///
  /// In a synced store, the backup's rows count as edits that are made now, so they return on every
  /// device. Synced rows that are newer than the backup stay, and a newer value that gives way is
  /// kept as a conflict.
  ///
  /// - Throws: `notFound` if there is no such file. `damaged` if the backup is. `notAStore` if it
  ///   is not a store, or has none of this store's models. `misuse` if it is the store's own file.
  ///   What opening it would throw, such as `newerStore` or
  ///   `needsMigration`.
  public func restore(from backup: URL) async throws {
    try await database.onWriter { [file = database.file] writer in
      try writer.replaceStore { live in try file.stage(backup, toReplace: live) }
    }
  }
}

extension StoreFile {
  /// Copies the backup to a draft beside the store, checks it for damage, and upgrades it to this
  /// program's models. The result is ready to take the store's place.
  fileprivate func stage(_ backup: URL, toReplace live: ReadContext) throws -> StagedStore {
    guard !isOwnFile(backup.path) else {
      throw RosterError(.misuse, "\(backup.path) is the store's own file, and no backup of it.")
    }
    let source: ReadContext = try readAnyStore(at: backup)
    let draft = try DraftFile(
      for: URL(filePath: realPath), path: realPath + StoreFile.restoreSuffix + UUID().uuidString,
      mode: 0o600)
    do {
      try Connection(path: draft.path).replaceContents(with: source.connection)
      let copy: ReadContext = try openUpgraded(draft.path)
      // A backup with none of the store's model names may still be its own, if a migration has
      // renamed them. The upgraded copy then has rows in this program's tables.
      let isRelated: Bool = source.tables.keys.contains { live.tables[$0] != nil }
      guard try isRelated || copy.hasRows(in: catalog.tables) else {
        throw RosterError(
          .notAStore,
          "\(backup.path) is the backup of another store: it has none of this one's models.")
      }
      try restartLogs(of: copy, after: live)
      return StagedStore(context: copy, draft: draft)
    } catch let error as RosterError {
      // The app knows nothing of the draft, so name the file that the error is really about.
      let culprit: String = error.code == .diskFull ? url.path : backup.path
      throw RosterError(error.code, error.description.replacing(draft.path, with: culprit))
    }
  }

  private func openUpgraded(_ path: String) throws -> ReadContext {
    guard try Connection(path: path).first("PRAGMA quick_check(1)")?[0] == .text("ok") else {
      throw RosterError(.damaged, "\(path) is truncated or damaged. Use another backup.")
    }
    // A catalog holds state about the one store that it serves, so the copy needs its own.
    let own = try Catalog(
      models: catalog.types, migrationNames: catalog.migrationNames,
      features: catalog.features, options: StoreOptions(durability: .relaxed))
    let file = StoreFile(url: URL(filePath: path), catalog: own, upgrader: upgrader)
    let context: ReadContext = try file.open().context
    try upgrader.upgrade(context)
    try context.connection.transaction(writing: false, context.verify)
    return context
  }

  /// Starts each of the copy's logs in a new generation, far past the cursor of any open list. The
  /// lists then find that they cannot catch up, and load again.
  private func restartLogs(of copy: ReadContext, after live: ReadContext) throws {
    let heads: [String: Int64] = try live.heads(of: live.tables.keys)
    let generation: Int64 = (heads.values.max() ?? 0) >> LogEntryKind.generationShift + 1
    try copy.connection.transaction(writing: true) {
      for table in copy.tables.values {
        try copy.log(of: table).trim(through: .max)
        try table.startLog(generation: generation, on: copy.connection)
      }
    }
  }
}
