import Foundation
import RosterStore

/// The secret with which a user's devices encrypt all that they sync: 32 random bytes.
///
/// Keep it in the keychain, and give each of the user's devices the same one. Without it, nobody can
/// read what is on the server, and it cannot be recovered.
public struct SyncKey: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
  static let size: Int = 32

  let bytes: [UInt8]

  /// Makes a new random key.
  public init() { bytes = .random(count: SyncKey.size) }

  /// The key whose `data` this is. Throws `invalidValue` unless it has 32 bytes.
  public init(data: Data) throws {
    guard data.count == SyncKey.size else {
      throw RosterError(
        .invalidValue, "A sync key has \(SyncKey.size) bytes, and this has \(data.count).")
    }
    bytes = Array(data)
  }

  /// The key's bytes, to put in the keychain.
  public var data: Data { Data(bytes) }
  /// Shows nothing of the key, so that it cannot get into a log.
  public var description: String { "SyncKey" }
  /// Shows nothing of the key either.
  public var customMirror: Mirror { Mirror(self, children: []) }
}

extension [UInt8] {
  /// From the system's generator, which is fit for keys.
  static func random(count: Int) -> [UInt8] {
    let words: [UInt64] = (0..<(count + 7) / 8).map { _ in .random(in: .min ... .max) }
    return words.withUnsafeBytes { [UInt8]($0.prefix(count)) }
  }
}
