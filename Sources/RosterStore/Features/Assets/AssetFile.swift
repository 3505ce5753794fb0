import Foundation

/// A file that is being copied into an asset.
struct AssetFile: Sendable {
  let size: Int
  private let path: String
  private let handle: FileHandle

  init(_ url: URL, for store: StoreFile) throws {
    path = url.path
    guard url.isFileURL else {
      throw RosterError(.cannotOpen, "An asset is read from a file, and this URL is not a file's.")
    }
    guard !store.isOwnFile(path) else {
      throw RosterError(.misuse, "\(path) is the store's own file. To copy it, use backUp(to:).")
    }
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    let descriptor: Int32 = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else {
      let number: Int32 = errno
      throw RosterError(
        number == ENOENT ? .notFound : .cannotOpen,
        "\(path) cannot be read (\(String(cString: strerror(number)))).")
    }
    handle = FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
      throw RosterError(.cannotOpen, "\(path) cannot be read: it is a folder or a device.")
    }
    size = Int(status.st_size)
  }

  /// Call it for each chunk in turn. It asks for a byte past the end, which shows if the file has grown.
  @Sendable func bytes(of chunk: AssetChunk) throws -> [UInt8] {
    try releasingTemporaries {
      let wanted: Int = chunk.end - chunk.start
      let data: Data? = try? handle.read(upToCount: chunk.end == size ? wanted + 1 : wanted)
      guard let data, data.count == wanted else {
        throw RosterError(.inputOutput, "\(path) has changed while it was read, or cannot be read.")
      }
      return Array(data)
    }
  }
}
