import Foundation
import RosterStore

/// Hides a record or a chunk from the server. FILE-FORMAT.md describes the bytes.
struct Cipher: Sendable {
  /// The most that sealing adds to a payload, apart from its name.
  static let overhead: Int = Primitives.nonceSize + Primitives.tagSize + 10
  private static let aliasSize: Int = 16

  /// It shows whether two devices have the same key, and tells nothing else of it.
  let keyCheck: String
  private let sealingKey: SyncKey
  private let namingKey: SyncKey

  init(_ key: SyncKey) throws {
    func derived(_ purpose: String) throws -> [UInt8] {
      try Primitives.derive(from: key.bytes, info: Array("Roster 1 \(purpose)".utf8))
    }
    keyCheck = Cipher.hexadecimal(try derived("check")[...])
    sealingKey = try SyncKey(data: Data(derived("seal")))
    namingKey = try SyncKey(data: Data(derived("name")))
  }

  /// The name that the server gets in place of this one.
  func alias(of name: String) throws -> String {
    let code: [UInt8] = try Primitives.hmacSHA256(of: Array(name.utf8), key: namingKey.bytes)
    return Cipher.hexadecimal(code.prefix(Cipher.aliasSize))
  }

  /// Whether some key could have made this name. A row's own name has a slash.
  static func isAlias(_ name: String) -> Bool {
    name.utf8.count == 2 * aliasSize && name.allSatisfy(\.isHexDigit)
  }

  /// Seals a payload together with its true name. The result opens only under this alias.
  func seal(_ payload: some Collection<UInt8>, named name: String, as alias: String) throws -> Data
  {
    var packer = Packer()
    packer.put(name)
    return try Primitives.seal(
      packer.bytes + payload, key: sealingKey.bytes, nonce: .random(count: Primitives.nonceSize),
      associated: Array(alias.utf8))
  }

  /// Nil if it has been altered, was sealed with another key, or belongs under another alias.
  func open(_ sealed: Data, as alias: String) -> (name: String, payload: ArraySlice<UInt8>)? {
    guard let plain = Primitives.open(sealed, key: sealingKey.bytes, associated: Array(alias.utf8))
    else { return nil }
    var unpacker = Unpacker(plain)
    return (try? unpacker.text()).map { ($0, unpacker.rest) }
  }

  private static func hexadecimal(_ bytes: ArraySlice<UInt8>) -> String {
    let digits: [UInt8] = Array("0123456789abcdef".utf8)
    var text: [UInt8] = []
    text.reserveCapacity(2 * bytes.count)
    for byte in bytes {
      text.append(digits[Int(byte >> 4)])
      text.append(digits[Int(byte & 0x0F)])
    }
    return String(decoding: text, as: UTF8.self)
  }
}
