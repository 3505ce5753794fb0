import Foundation

/// A temporary file that is written on its target's disk and then renamed, so that the target is
/// replaced whole or not at all. Releasing this object deletes the file, unless it has been moved
/// into place.
final class DraftFile {
  /// What SQLite adds to a database's name for the files that it keeps beside it.
  static let logSuffixes: [String] = ["-wal", "-shm", "-journal"]

  /// A sandboxed app may write the file that the save panel gave it, but nothing beside that.
  #if canImport(Darwin)
    static let mayBeSandboxed: Bool = true
  #else
    static let mayBeSandboxed: Bool = false
  #endif

  let path: String
  /// The target, with links followed.
  let target: URL
  private let url: URL
  private let descriptor: Int32
  private let mode: mode_t
  /// The folder that the system has made for it, if any.
  private var ownFolder: URL?

  /// Makes an empty, hidden draft. It gives others no permission that either the store or the file
  /// that it replaces denies them.
  convenience init(for url: URL, from store: StoreFile, isSandboxed: Bool = mayBeSandboxed) throws {
    let target: URL = try StoreLocation.file(url).prepare().resolvingSymlinksInPath()
    guard !store.isOwnFile(target.path) else {
      throw RosterError(.misuse, "\(url.path) is the store's own file. Choose another place.")
    }
    var status = stat()
    var mode: mode_t = stat(store.realPath, &status) == 0 ? status.st_mode & 0o666 : 0
    if stat(target.path, &status) == 0 {
      guard status.st_mode & S_IFMT == S_IFREG else {
        throw RosterError(.cannotOpen, "\(url.path) cannot be written: it is a folder or a device.")
      }
      mode &= status.st_mode
    }
    let ownFolder: URL? = try isSandboxed ? DraftFile.makeFolder(toReplace: target) : nil
    let path: String = (ownFolder ?? target.deletingLastPathComponent()).path + "/.roster-\(UUID())"
    try self.init(for: url, path: path, mode: mode | 0o600)
    self.ownFolder = ownFolder
  }

  private static func makeFolder(toReplace target: URL) throws -> URL {
    do {
      return try FileManager.default.url(
        for: .itemReplacementDirectory, in: .userDomainMask, appropriateFor: target, create: true)
    } catch {
      throw RosterError(
        .cannotOpen, "\(target.path) cannot be written (\(error.localizedDescription)).")
    }
  }

  init(for url: URL, path: String, mode: mode_t) throws {
    self.url = url
    self.path = path
    self.mode = mode
    target = url.resolvingSymlinksInPath()
    descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw DraftFile.lastError(writing: url) }
    fchmod(descriptor, mode)
  }

  /// Gives the draft's permissions to a database that is to be overwritten in place.
  func protectTarget() throws {
    for suffix in [""] + DraftFile.logSuffixes where chmod(target.path + suffix, mode) != 0 {
      guard errno == ENOENT else { throw DraftFile.lastError(writing: url) }
    }
  }

  deinit {
    close(descriptor)
    for suffix in [""] + DraftFile.logSuffixes { unlink(path + suffix) }
    if let ownFolder { rmdir(ownFolder.path) }
  }

  func append(_ data: Data) throws {
    var rest: Data = data
    while !rest.isEmpty {
      let count: Int = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { throw DraftFile.lastError(writing: url) }
      rest = rest.dropFirst(max(count, 0))
    }
  }

  /// Renames the draft to the target. It syncs the contents before the rename, so that a crash
  /// cannot leave a partial target, and syncs the folder afterwards.
  func moveIntoPlace() throws {
    guard fsync(descriptor) == 0, rename(path, target.path) == 0 else {
      throw DraftFile.lastError(writing: url)
    }
    let folder: Int32 = open(target.deletingLastPathComponent().path, O_RDONLY)
    fsync(folder)
    close(folder)
  }

  private static func lastError(writing url: URL) -> RosterError {
    let number: Int32 = errno
    let codes: [Int32: RosterError.Code] = [
      ENOSPC: .diskFull, EDQUOT: .diskFull, EFBIG: .diskFull, EIO: .inputOutput,
    ]
    return RosterError(
      codes[number] ?? .cannotOpen,
      "\(url.path) cannot be written (\(String(cString: strerror(number)))).")
  }
}

/// A store in a draft, open and ready to be copied over another.
final class StagedStore {
  /// Nil once it has been closed, which has to happen before the draft's files go.
  private var context: ReadContext?
  private let draft: DraftFile

  init(context: ReadContext, draft: DraftFile) {
    self.context = context
    self.draft = draft
  }

  deinit { context = nil }

  func read(_ body: (ReadContext) throws -> Void) rethrows { try context.map(body) }

  func copy(over target: Connection) throws {
    try read { try target.replaceContents(with: $0.connection) }
  }
}
