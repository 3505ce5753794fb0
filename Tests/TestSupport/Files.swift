import Foundation

/// A folder that goes away with this object.
public final class Scratch: Sendable {
  /// The folder.
  public let url = FileManager.default.temporaryDirectory.appending(path: "roster-test-\(UUID())")

  /// Makes the folder.
  public init() throws {
    try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
  }

  deinit {
    // A released controller may not have closed its files yet. That run's script clears up instead.
    if !isAppleLike { try? FileManager.default.removeItem(at: url) }
  }

  /// A path inside the folder.
  public subscript(name: String) -> URL { url.appending(path: name) }
}

/// The root of the checkout.
public let projectRoot = URL(filePath: #filePath).resolvingSymlinksInPath()
  .deletingLastPathComponent()
  .deletingLastPathComponent().deletingLastPathComponent()

/// A file or folder among the outside test files beside the checkout, or nil where it is absent.
public func sharedData(_ path: String) -> URL? {
  let url = projectRoot.deletingLastPathComponent().appending(path: "shared/data/\(path)")
  return FileManager.default.fileExists(atPath: url.path) ? url : nil
}

/// A file's permission bits.
public func permissions(of url: URL) throws -> Int? {
  try FileManager.default.attributesOfItem(atPath: url.path)[.posixPermissions] as? Int
}

/// Waits for something that announces itself by no event. The suite's time limit ends the wait.
public func eventually(
  isolation: isolated (any Actor)? = #isolation, _ condition: () async throws -> Bool
) async throws {
  while try await !condition() { try await Task.sleep(for: .milliseconds(50)) }
}
