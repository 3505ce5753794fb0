import Foundation

extension ModelController {
  /// Writes a consistent copy while the store is in use. The copy is one file, and a store itself.
  ///
  /// Missing folders are made. A file that is already there is replaced only by a complete copy.
  public func backUp(to url: URL) async throws {
    try await database.onReadingThread { [database] in try database.backUp(to: url) }
  }
}

extension Database {
  fileprivate func backUp(to url: URL) throws {
    try readers.peek { context in
      let target: URL = try StoreLocation.file(url).prepare().resolvingSymlinksInPath()
      let own: String = file.url.resolvingSymlinksInPath().path
      guard
        !["", "-wal", "-shm", "-journal"].contains(where: { isSameFile(own + $0, target.path) })
      else {
        throw RosterError(.misuse, "\(url.path) is the store's own file. Back up to another place.")
      }
      // SQLite would replay a log that stands beside the new file into it. So a database that is
      // open, or was not closed, is replaced through SQLite, in a transaction.
      let hasLog: Bool = ["-wal", "-journal"].contains {
        FileManager.default.fileExists(atPath: target.path + $0)
      }
      if hasLog, let existing = try? Connection(path: target.path),
        (try? existing.integer("PRAGMA schema_version")) != nil
      {
        return try existing.replaceContents(with: context.connection)
      }
      let draft: String = target.deletingLastPathComponent().path + "/.roster-\(UUID())"
      defer { for suffix in ["", "-wal", "-shm", "-journal"] { unlink(draft + suffix) } }
      do {
        try copy(context.connection, to: draft, permissionsOf: own)
      } catch let error as RosterError {
        throw RosterError(error.code, error.description.replacing(draft, with: url.path))
      }
      if hasLog { for suffix in ["-wal", "-shm", "-journal"] { unlink(target.path + suffix) } }
      guard rename(draft, target.path) == 0 else {
        throw RosterError(
          .cannotOpen, "\(url.path) cannot be written (\(String(cString: strerror(errno)))).")
      }
      // The new name must survive power loss too.
      let folder: Int32 = open(target.deletingLastPathComponent().path, O_RDONLY)
      fsync(folder)
      close(folder)
    }
  }

  private func copy(_ source: Connection, to path: String, permissionsOf original: String) throws {
    let copy = try Connection(path: path, creates: true)
    var status: stat = stat()
    if stat(original, &status) == 0 { chmod(path, status.st_mode & 0o666 | 0o600) }
    try copy.execute("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    try copy.replaceContents(with: source)
    // Out of WAL mode, the copy can be read where nothing can be written, as in an app's bundle.
    try copy.execute("PRAGMA journal_mode = DELETE")
  }

  private func isSameFile(_ first: String, _ second: String) -> Bool {
    var (left, right) = (stat(), stat())
    return first == second
      || stat(first, &left) == 0 && stat(second, &right) == 0
        && (left.st_dev, left.st_ino) == (right.st_dev, right.st_ino)
  }
}
