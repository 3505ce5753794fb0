import Foundation

#if canImport(CryptoKit)
  import CryptoKit
#else
  import RosterLibcrypto
#endif

/// The system's cryptography: CryptoKit, or else OpenSSL's libcrypto.
enum Primitives {
  static let nonceSize: Int = 12
  static let tagSize: Int = 16
}

#if canImport(CryptoKit)
  extension Primitives {
    static func hmacSHA256(of message: [UInt8], key: [UInt8]) throws -> [UInt8] {
      Array(HMAC<SHA256>.authenticationCode(for: message, using: SymmetricKey(data: key)))
    }

    /// 32 bytes from HKDF with SHA-256 and no salt.
    static func derive(from key: [UInt8], info: [UInt8]) throws -> [UInt8] {
      HKDF<SHA256>.deriveKey(
        inputKeyMaterial: SymmetricKey(data: key), info: info, outputByteCount: 32
      ).withUnsafeBytes { Array($0) }
    }

    /// ChaCha20-Poly1305. Returns the nonce, the ciphertext and the tag.
    static func seal(_ plain: [UInt8], key: [UInt8], nonce: [UInt8], associated: [UInt8]) throws
      -> Data
    {
      let box: ChaChaPoly.SealedBox = try ChaChaPoly.seal(
        plain, using: SymmetricKey(data: key), nonce: ChaChaPoly.Nonce(data: nonce),
        authenticating: associated)
      return box.combined
    }

    /// Nil unless `seal` made this, with the same key and associated data.
    static func open(_ sealed: Data, key: [UInt8], associated: [UInt8]) -> [UInt8]? {
      try? Array(
        ChaChaPoly.open(
          ChaChaPoly.SealedBox(combined: sealed), using: SymmetricKey(data: key),
          authenticating: associated))
    }
  }
#else
  extension Primitives {
    static func hmacSHA256(of message: [UInt8], key: [UInt8]) throws -> [UInt8] {
      var output = [UInt8](repeating: 0, count: 32)
      try check(roster_hmac_sha256(key, Int32(key.count), message, message.count, &output))
      return output
    }

    /// 32 bytes from HKDF with SHA-256 and no salt.
    static func derive(from key: [UInt8], info: [UInt8]) throws -> [UInt8] {
      var output = [UInt8](repeating: 0, count: 32)
      try check(roster_hkdf_sha256(key, Int32(key.count), info, Int32(info.count), &output, 32))
      return output
    }

    /// ChaCha20-Poly1305. Returns the nonce, the ciphertext and the tag.
    static func seal(_ plain: [UInt8], key: [UInt8], nonce: [UInt8], associated: [UInt8]) throws
      -> Data
    {
      var ciphertext = [UInt8](repeating: 0, count: plain.count)
      var tag = [UInt8](repeating: 0, count: tagSize)
      try check(
        roster_chachapoly(
          true, key, nonce, associated, Int32(associated.count), plain, Int32(plain.count),
          &ciphertext, &tag))
      return Data(nonce + ciphertext + tag)
    }

    /// Nil unless `seal` made this, with the same key and associated data.
    static func open(_ sealed: Data, key: [UInt8], associated: [UInt8]) -> [UInt8]? {
      guard let count = Int32(exactly: sealed.count - nonceSize - tagSize), count >= 0 else {
        return nil
      }
      let bytes = [UInt8](sealed)
      let nonce = Array(bytes.prefix(nonceSize))
      let ciphertext = Array(bytes.dropFirst(nonceSize).dropLast(tagSize))
      var tag = Array(bytes.suffix(tagSize))
      var plain = [UInt8](repeating: 0, count: ciphertext.count)
      let isGenuine: Bool = roster_chachapoly(
        false, key, nonce, associated, Int32(associated.count), ciphertext, count, &plain, &tag)
      return isGenuine ? plain : nil
    }

    private static func check(_ succeeded: Bool) throws {
      guard !succeeded else { return }
      throw SyncError(
        .unavailable, "This system's libcrypto cannot do ChaCha20-Poly1305, HKDF or HMAC.")
    }
  }
#endif
