import Foundation

extension StoreFile {
  /// A backup is prepared for restoring in a file whose name starts with the store's name and this
  /// suffix.
  static let restoreSuffix: String = "-restore-"

  /// Removes the store's files. This controller must have no connection left.
  func erase() throws {
    let claim = FileClaim(path: realPath, forWriting: true)
    guard claim != nil || errno == ENOENT else { throw cannotErase(realPath) }
    defer { withExtendedLifetime(claim) {} }
    // A controller that has just been released may still be closing.
    guard keepTrying(for: 1, { claim?.takeAlone() ?? true }) else {
      throw RosterError(
        .busy, "\(url.path) cannot be erased while another controller or program has it open.")
    }
    let real = URL(filePath: realPath)
    let folder: URL = real.deletingLastPathComponent()
    let drafts: [String] =
      ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? [])
      .filter { $0.hasPrefix(real.lastPathComponent + StoreFile.restoreSuffix) }
      .map { folder.appending(path: $0).path }
    let suffixes: [String] = DraftFile.logSuffixes + catalog.features.flatMap { $0.fileSuffixes }
    // The store goes last, and then any link to it.
    let beside: [String] = suffixes.map { realPath + $0 }
    for path in drafts + beside + [realPath, url.path] where unlink(path) != 0 && errno != ENOENT {
      throw cannotErase(path)
    }
  }

  private func cannotErase(_ path: String) -> RosterError {
    RosterError(.readOnly, "\(path) cannot be erased (\(String(cString: strerror(errno)))).")
  }
}
