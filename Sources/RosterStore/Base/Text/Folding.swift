/// Folding spells text as a keyboard types it: with no case, accents or width, with plain punctuation
/// and digits, and Korean key by key. `Scripts/text-tables.py` has the rules.
/// Any change here needs a new `TableLayout.currentKeyVersion`.
extension String {
  var folded: String {
    var bytes: [UInt8] = []
    appendFolded(to: &bytes)
    return String(decoding: bytes, as: UTF8.self)
  }

  /// Appends the UTF-8 of `folded`. For each character outside ASCII that changes, `didReplace` is
  /// given its offsets in this text's UTF-8, and those of its replacement in `bytes`.
  @inline(__always)
  func appendFolded(
    to bytes: inout [UInt8], didReplace: (Range<Int>, Range<Int>) -> Void = { _, _ in }
  ) {
    let start: Int = bytes.count
    var text: String = self
    text.withUTF8 { $0.appendFoldingAllButASCII(to: &bytes, didReplace) }
    bytes.withUnsafeMutableBufferPointer { bytes in
      for index in start..<bytes.count {
        let byte: UInt8 = bytes[index]
        // Put ASCII capitals in lower case. The subtraction wraps round for a byte below "A", so
        // one comparison tests for "A" to "Z". A small letter is its capital with the bit 0x20 set.
        bytes[index] = byte &- UInt8(ascii: "A") < 26 ? byte | 0x20 : byte
      }
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Appends this UTF-8 text, with the characters outside ASCII folded.
  ///
  /// Most characters do not change, so runs of them are copied in one step. `copied` is the offset
  /// up to which the text has been appended.
  fileprivate func appendFoldingAllButASCII(
    to bytes: inout [UInt8], _ didReplace: (Range<Int>, Range<Int>) -> Void
  ) {
    var index: Int = endOfASCII(from: 0)
    guard index < count else { return bytes.append(contentsOf: self) }
    let table: ScalarTable = .folding
    var copied = 0
    while index < count {
      let first: Int = index
      if let folded = table.read(self, at: &index) {
        if copied < first { bytes.append(contentsOf: Self(rebasing: self[copied..<first])) }
        let start: Int = bytes.count
        for position in folded {
          UTF8.encode(Unicode.Scalar(table.values[position]) ?? " ") { bytes.append($0) }
        }
        didReplace(first..<index, start..<bytes.count)
        copied = index
      }
      index = endOfASCII(from: index)
    }
    bytes.append(contentsOf: Self(rebasing: self[copied...]))
  }

  /// The offset of the first byte from `start` on that is not ASCII, or `count` if there is none.
  private func endOfASCII(from start: Int) -> Int {
    var index: Int = start
    while index < count, self[index] < 0x80 { index += 1 }
    return index
  }
}
