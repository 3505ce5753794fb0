import Foundation
import Testing

@testable import RosterSync

struct PrimitiveTests {
  private func hex(_ bytes: some Sequence<UInt8>) -> String {
    bytes.map { String(format: "%02x", $0) }.joined()
  }

  /// RFC 8439, section 2.8.2.
  @Test func chaCha20Poly1305() throws {
    let plain = Array(
      """
      Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, \
      sunscreen would be it.
      """.utf8)
    let key = [UInt8](0x80...0x9F)
    let nonce: [UInt8] = [7, 0, 0, 0] + Array(0x40...0x47)
    let associated = [UInt8](0x50...0x53) + Array(0xC0...0xC7)
    let sealed = try Primitives.seal(plain, key: key, nonce: nonce, associated: associated)
    #expect(hex(sealed.prefix(28)) == hex(nonce) + "d31a8d34648e60db7b86afbc53ef7ec2")
    #expect(hex(sealed.suffix(16)) == "1ae10b594f09e26a7e902ecbd0600691")
    #expect(Primitives.open(sealed, key: key, associated: associated) == plain)
    #expect(Primitives.open(sealed, key: key, associated: [0]) == nil)
    for index in sealed.indices {
      var altered = sealed
      altered[index] ^= 1
      #expect(Primitives.open(altered, key: key, associated: associated) == nil)
      #expect(Primitives.open(sealed.prefix(index), key: key, associated: associated) == nil)
    }
  }

  /// RFC 4231, test case 2.
  @Test func hmac() throws {
    let code = try Primitives.hmacSHA256(
      of: Array("what do ya want for nothing?".utf8), key: Array("Jefe".utf8))
    #expect(hex(code) == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843")
  }

  /// RFC 5869, test case 3.
  @Test func hkdf() throws {
    let derived = try Primitives.derive(from: Array(repeating: 0x0B, count: 22), info: [])
    #expect(hex(derived) == "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d")
  }

  @Test func aKeyIsRandomAndShowsNothing() throws {
    let key = SyncKey()
    #expect(try key != SyncKey() && SyncKey(data: key.data) == key && key.data.count == 32)
    #expect(throws: RosterError.self) { try SyncKey(data: key.data.dropLast()) }
    var dumped = ""
    dump(key, to: &dumped)
    #expect(!"\(key) \(String(reflecting: [key])) \(dumped)".contains { $0.isNumber })

    let cipher = try Cipher(key)
    #expect(try cipher.seal([1], named: "a", as: "b") != cipher.seal([1], named: "a", as: "b"))
  }
}
