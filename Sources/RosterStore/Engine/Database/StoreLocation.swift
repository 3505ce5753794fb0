import Foundation

/// Where a store's file is.
public struct StoreLocation: Sendable {
  private enum Kind {
    case file(URL)
    case named(String)
    case temporary
  }

  private let kind: Kind

  /// At this URL. Missing folders are made, and only its owner can read a new file.
  public static func file(_ url: URL) -> StoreLocation { StoreLocation(kind: .file(url)) }

  /// In the app's own Application Support folder, where only its owner can read it.
  ///
  /// The file is `name` with the extension `.sqlite`, in a folder named after the app's bundle
  /// identifier, or after the process if it has none.
  ///
  /// ```swift
  /// let models = try await ModelController(.named("Recipes"), models: [Recipe.self])
  /// ```
  ///
  /// Opening the store throws a ``RosterError`` with the code `cannotOpen` if `name` is empty, or
  /// contains a slash or a NUL. For a path, use ``file(_:)``.
  public static func named(_ name: String) -> StoreLocation { StoreLocation(kind: .named(name)) }

  /// A private file that goes away with the controller: for tests and previews.
  public static var temporary: StoreLocation { StoreLocation(kind: .temporary) }

  /// Whether the file is removed when the controller closes.
  var isTemporary: Bool { if case .temporary = kind { true } else { false } }

  /// Creates the folder if it is missing, and returns the file's URL.
  func prepare() throws -> URL {
    let url: URL = try url()
    let folder: URL = url.deletingLastPathComponent()
    let isPrivate: Bool = if case .file = kind { false } else { true }
    do {
      try FileManager.default.createDirectory(
        at: folder, withIntermediateDirectories: true,
        attributes: isPrivate ? [.posixPermissions: 0o700] : nil)
    } catch {
      throw RosterError(
        (error as? CocoaError)?.code == .fileWriteOutOfSpace ? .diskFull : .cannotOpen,
        "The folder \(folder.path) cannot be made: \(error.localizedDescription)")
    }
    if isPrivate {
      // The folder and the files may already exist, with wider permissions.
      for path in [folder.path, url.path] + DraftFile.logSuffixes.map({ url.path + $0 }) {
        var status = stat()
        if stat(path, &status) == 0, status.st_mode & 0o077 != 0 {
          chmod(path, status.st_mode & 0o700)
        }
      }
    }
    return url
  }

  /// The file's URL. Nothing is made.
  func url() throws -> URL {
    switch kind {
    case .file(let url):
      guard url.isFileURL else { throw RosterError(.cannotOpen, "\(url) is not a file URL.") }
      return url.absoluteURL
    case .named(let name):
      guard !name.isEmpty, !name.utf8.contains(where: { $0 == 0 || $0 == UInt8(ascii: "/") }) else {
        throw RosterError(.cannotOpen, "\"\(name)\" is not a file name. For a path, use `.file`.")
      }
      // Outside a sandbox, all programs share Application Support.
      let app: String = Bundle.main.bundleIdentifier ?? ProcessInfo.processInfo.processName
      return try FileManager.default.url(
        for: .applicationSupportDirectory, in: .userDomainMask, appropriateFor: nil, create: false
      ).appending(components: app, "\(name).sqlite")
    case .temporary:
      return URL.temporaryDirectory.appending(components: "Roster-\(UUID())", "store.sqlite")
    }
  }
}
