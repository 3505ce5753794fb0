import Foundation

public protocol HashFunction {}

/// A sequence of bytes, and not a collection.
public struct SHA256Digest: Sequence, Sendable {
  let bytes: [UInt8]

  public func makeIterator() -> Array<UInt8>.Iterator { bytes.makeIterator() }
}

/// Gives 32 bytes that tell inputs apart within one process. It is not SHA-256.
public struct SHA256: HashFunction {
  public static func hash<D: DataProtocol>(data: D) -> SHA256Digest {
    let bytes: [UInt8] = (0..<4).flatMap { part in
      var hasher = Hasher()
      hasher.combine(part)
      hasher.combine(Array(data))
      return withUnsafeBytes(of: hasher.finalize(), Array.init)
    }
    return SHA256Digest(bytes: bytes)
  }
}
