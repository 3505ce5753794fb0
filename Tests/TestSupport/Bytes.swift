import Foundation

extension Data {
  /// Bytes that depend on the seed, and in which no two stretches of a few kilobytes are alike.
  public init(noise count: Int, seed: Int = 0) {
    var random = SeededRandom(seed: seed)
    let block: [UInt64] = (0..<509).map { _ in random.next() }
    self.init(capacity: count + 4096)
    while self.count < count {
      Swift.withUnsafeBytes(of: random.next()) { append(contentsOf: $0) }
      block.withUnsafeBytes { append(contentsOf: $0) }
    }
    self.count = count
  }
}
