import RosterZlib
import Testing

@testable import RosterCoreDataImport

@Suite struct InflatingTests {
  private let text = Array((0..<2000).map { "\($0 * $0) " }.joined().utf8)

  /// Raw DEFLATE data: zlib's format without its header and checksum.
  private func deflated(_ bytes: [UInt8], level: Int32 = 6) throws -> [UInt8] {
    var count = compressBound(uLong(bytes.count))
    var output = [UInt8](repeating: 0, count: Int(count))
    try #require(compress2(&output, &count, bytes, uLong(bytes.count), level) == Z_OK)
    return Array(output[2..<Int(count) - 4])
  }

  @Test(arguments: [0, 1, 9] as [Int32]) func dataComesBackWhole(level: Int32) throws {
    for bytes in [[], Array(text.prefix(20)), text] {
      #expect(try CachedProperty.inflate(deflated(bytes, level: level)) == bytes)
    }
  }

  @Test func damagedDataIsRefusedAndCountsAsNoModel() throws {
    for bytes in [[], [0xFF, 0xFF], try deflated(text).dropLast(2)] as [[UInt8]] {
      #expect(throws: (any Error).self) { try CachedProperty.inflate(bytes) }
      #expect(CachedProperty.all(in: .blob(bytes)).isEmpty)
    }
  }

  @Test func outputIsLimitedTo32MiB() throws {
    let most = [UInt8](repeating: 0, count: 32 << 20)
    let (fitting, tooLong) = (try deflated(most), try deflated(most + [0]))
    #expect(try CachedProperty.inflate(fitting).count == most.count)
    #expect(throws: (any Error).self) { try CachedProperty.inflate(tooLong).count }
  }
}
