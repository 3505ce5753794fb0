import Foundation
import RosterLibcrypto

// These have CryptoKit's shapes, and libcrypto does their work.

public enum CryptoKitError: Error { case incorrectParameterSize, authenticationFailure }

public struct SymmetricKey: ContiguousBytes, Sendable {
  let bytes: [UInt8]

  public init<D: ContiguousBytes>(data: D) { bytes = data.withUnsafeBytes { Array($0) } }

  public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
    try bytes.withUnsafeBytes(body)
  }
}

public struct HashedAuthenticationCode<H: HashFunction>: Sequence, Sendable {
  let bytes: [UInt8]

  public func makeIterator() -> Array<UInt8>.Iterator { bytes.makeIterator() }
}

public struct HMAC<H: HashFunction> {
  public static func authenticationCode<D: DataProtocol>(for data: D, using key: SymmetricKey)
    -> HashedAuthenticationCode<H>
  {
    var code = [UInt8](repeating: 0, count: 32)
    _ = roster_hmac_sha256(key.bytes, Int32(key.bytes.count), Array(data), data.count, &code)
    return HashedAuthenticationCode(bytes: code)
  }
}

public struct HKDF<H: HashFunction> {
  public static func deriveKey<Info: DataProtocol>(
    inputKeyMaterial key: SymmetricKey, info: Info, outputByteCount count: Int
  ) -> SymmetricKey {
    var output = [UInt8](repeating: 0, count: count)
    _ = roster_hkdf_sha256(
      key.bytes, Int32(key.bytes.count), Array(info), Int32(info.count), &output, count)
    return SymmetricKey(data: output)
  }
}

public enum ChaChaPoly {
  public struct Nonce: Sendable {
    let bytes: [UInt8]

    public init<D: DataProtocol>(data: D) throws {
      guard data.count == 12 else { throw CryptoKitError.incorrectParameterSize }
      bytes = Array(data)
    }
  }

  public struct SealedBox: Sendable {
    public let combined: Data

    public init<D: DataProtocol>(combined: D) throws {
      guard combined.count >= 28 else { throw CryptoKitError.incorrectParameterSize }
      self.combined = Data(combined)
    }
  }

  public static func seal<Plaintext: DataProtocol, AuthenticatedData: DataProtocol>(
    _ message: Plaintext, using key: SymmetricKey, nonce: Nonce? = nil,
    authenticating associated: AuthenticatedData
  ) throws -> SealedBox {
    let nonce: [UInt8] = nonce?.bytes ?? (0..<12).map { _ in .random(in: 0...255) }
    var output = [UInt8](repeating: 0, count: message.count)
    var tag = [UInt8](repeating: 0, count: 16)
    _ = roster_chachapoly(
      true, key.bytes, nonce, Array(associated), Int32(associated.count), Array(message),
      Int32(message.count), &output, &tag)
    return try SealedBox(combined: nonce + output + tag)
  }

  public static func open<AuthenticatedData: DataProtocol>(
    _ box: SealedBox, using key: SymmetricKey, authenticating associated: AuthenticatedData
  ) throws -> Data {
    let input = Array(box.combined.dropFirst(12).dropLast(16))
    var output = [UInt8](repeating: 0, count: input.count)
    var tag = Array(box.combined.suffix(16))
    guard
      roster_chachapoly(
        false, key.bytes, Array(box.combined.prefix(12)), Array(associated),
        Int32(associated.count),
        input, Int32(input.count), &output, &tag)
    else { throw CryptoKitError.authenticationFailure }
    return Data(output)
  }
}
