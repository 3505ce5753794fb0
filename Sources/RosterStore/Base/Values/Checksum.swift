/// A sum that shows an accidental change, and is the same on every machine. FILE-FORMAT.md defines it.
package func checksum(of bytes: ArraySlice<UInt8>, after start: UInt64 = 0) -> UInt64 {
  var sum: UInt64 = start
  func add(_ word: UInt64) {
    sum = (sum ^ word) &* 0x9E37_79B9_7F4A_7C15
    sum ^= sum >> 32
  }
  bytes.withUnsafeBytes { buffer in
    var offset: Int = 0
    while offset + 8 <= buffer.count {
      add(UInt64(littleEndian: buffer.loadUnaligned(fromByteOffset: offset, as: UInt64.self)))
      offset += 8
    }
    for byte in buffer[offset...] { add(UInt64(byte)) }
  }
  add(UInt64(bytes.count))
  return sum
}
