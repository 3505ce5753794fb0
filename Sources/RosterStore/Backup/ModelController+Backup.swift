import Foundation

extension ModelController {
  /// Writes a consistent copy while the store is in use. The copy is one file, and a store itself.
  /// It holds no unused space, and nothing of a value that has been deleted or replaced.
  ///
  /// Missing folders are made. A file that is already there is replaced only by a complete copy.
  public func backUp(to url: URL) async throws {
    try await database.onReadingThread { [database] in try database.backUp(to: url) }
  }
}

extension Database {
  fileprivate func backUp(to url: URL) throws {
    // As a read, so that closing or suspending the store waits for it.
    try readers.peek { _ in
      let target: URL = try StoreLocation.file(url).prepare().resolvingSymlinksInPath()
      let own: String = file.url.resolvingSymlinksInPath().path
      guard
        !["", "-wal", "-shm", "-journal"].contains(where: { isSameFile(own + $0, target.path) })
      else {
        throw RosterError(.misuse, "\(url.path) is the store's own file. Back up to another place.")
      }
      let draft: String = target.deletingLastPathComponent().path + "/.roster-\(UUID())"
      defer { for suffix in ["", "-wal", "-shm", "-journal"] { unlink(draft + suffix) } }
      do {
        try writeCopy(to: draft, permissionsOf: own)
      } catch let error as RosterError {
        let description: String = error.description.replacing(draft, with: url.path)
        throw RosterError(
          error.code,
          error.code == .diskFull
            ? description.replacing(file.url.path, with: url.path) : description)
      }
      // SQLite would replay a log that stands beside the new file into it. So a database that is
      // open, or was not closed, is replaced through SQLite, in a transaction.
      let hasLog: Bool = ["-wal", "-journal"].contains {
        FileManager.default.fileExists(atPath: target.path + $0)
      }
      if hasLog, let existing = try? Connection(path: target.path),
        (try? existing.integer("PRAGMA schema_version")) != nil
      {
        try existing.replaceContents(with: Connection(path: draft))
        // What it held before would stay in its log's file.
        existing.lockWait = 1
        _ = try? existing.emptyWAL()
        return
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

  private func writeCopy(to path: String, permissionsOf original: String) throws {
    let copy = ReadContext(try Connection(path: path, creates: true), catalog: catalog)
    var status = stat()
    if stat(original, &status) == 0 { chmod(path, status.st_mode & 0o666 | 0o600) }
    // A connection of its own, as `VACUUM` cannot run inside a transaction.
    try file.connect().connection.run("VACUUM INTO ?", [.text(path)])
    // Out of WAL mode, the copy can be read where nothing can be written, as in an app's bundle.
    try copy.connection.execute(
      "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    try copy.connection.transaction(writing: true) {
      try copy.begin()
      try WriteContext(copy, observers: []).forgetOldValues()
    }
    try copy.connection.vacuum()
  }

  private func isSameFile(_ first: String, _ second: String) -> Bool {
    var (left, right) = (stat(), stat())
    return first == second
      || stat(first, &left) == 0 && stat(second, &right) == 0
        && (left.st_dev, left.st_ino) == (right.st_dev, right.st_ino)
  }
}
