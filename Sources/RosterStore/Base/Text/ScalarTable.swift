/// Maps Unicode scalars, and some runs of two or three, to lists of numbers.
///
/// The tables are generated and not taken from the system, so they give the same results
/// everywhere.
final class ScalarTable: Sendable {
  /// Maps a character to the scalars that it folds to. One that is not listed stays as it is.
  static let folding: ScalarTable = .init(foldingEntries)
  /// Maps a character to its weights in Unicode's default collation. See `NaturalKey.Weight`.
  static let collation: ScalarTable = .init(collationEntries)

  /// Where a character's numbers are in `values`.
  private struct Mapping {
    var start: UInt32 = 0
    var count: UInt8 = 0
    var isListed: Bool = false
    var beginsRun: Bool = false
    var continuesRun: Bool = false

    var range: Range<Int> { Int(start)..<Int(start) + Int(count) }
  }

  /// The first level of a two-level table. A scalar's high bits pick a page here, which gives an
  /// offset into `entries`, and its low 8 bits are added to that. All pages with no listed scalar
  /// share the 256 empty entries at offset 0.
  private let pages: [Int32]
  private let entries: [Mapping]
  /// The mappings of runs. A scalar has at most 21 bits, so a key packs up to three side by side.
  private let runs: [UInt64: Mapping]
  let values: [UInt32]

  private init(_ text: StaticString) {
    var pages = [Int32](repeating: 0, count: 0x1100)
    var entries = [Mapping](repeating: Mapping(), count: 256)
    var runs: [UInt64: Mapping] = [:]
    var values: [UInt32] = []
    func change(_ scalar: UInt32, _ body: (inout Mapping) -> Void) {
      let page = Int(scalar >> 8)
      if pages[page] == 0 {
        pages[page] = Int32(entries.count)
        entries += repeatElement(Mapping(), count: 256)
      }
      body(&entries[Int(pages[page]) + Int(scalar & 0xFF)])
    }
    func add(_ scalars: [UInt32], _ numbers: [UInt32]) {
      var entry = Mapping(start: UInt32(values.count), count: UInt8(numbers.count), isListed: true)
      values += numbers
      guard scalars.count > 1 else { return change(scalars[0]) { $0 = entry } }
      change(scalars[0]) { $0.beginsRun = true }
      for scalar in scalars.dropFirst() { change(scalar) { $0.continuesRun = true } }
      entry.beginsRun = scalars.count < 3
      runs[scalars.reduce(0) { $0 << 21 | UInt64($1) }] = entry
    }
    ScalarTable.parse(text, add)
    // Hangul syllables are not listed. Each maps to the numbers of its letters, which are on the
    // page U+11xx. Unicode numbers the syllables by first consonant, then by one of 21 vowels, then
    // by one of 28 endings, of which 0 is none. So there are 588 for each first consonant.
    let letters: [[UInt32]] = (0..<256).map { Array(values[entries[Int(pages[0x11]) + $0].range]) }
    var numbers: [UInt32] = []
    for syllable in 0..<11_172 {
      numbers.replaceSubrange(0..., with: letters[syllable / 588])
      numbers += letters[0x61 + syllable / 28 % 21]
      if syllable % 28 > 0 { numbers += letters[0xA7 + syllable % 28] }
      add([0xAC00 + UInt32(syllable)], numbers)
    }
    self.pages = pages
    self.entries = entries
    self.runs = runs
    self.values = values
  }

  /// Reads one character of valid UTF-8, or the longest run that is listed, and moves `index` past it.
  /// - Returns: Where its numbers are in `values`, or nil if it is not listed.
  @inline(__always)
  func read(_ text: UnsafeBufferPointer<UInt8>, at index: inout Int) -> Range<Int>? {
    let scalar: UInt32 = text.scalar(at: &index)
    var entry: Mapping = self[scalar]
    var key = UInt64(scalar)
    while entry.beginsRun, index < text.count {
      var end: Int = index
      let next: UInt32 = text.scalar(at: &end)
      key = key << 21 | UInt64(next)
      guard self[next].continuesRun, let run = runs[key] else { break }
      entry = run
      index = end
    }
    return entry.isListed ? entry.range : nil
  }

  @inline(__always)
  private subscript(scalar: UInt32) -> Mapping {
    entries[Int(pages[Int(scalar >> 8)]) + Int(scalar & 0xFF)]
  }

  /// Reads a generated table, and calls `add` with each entry.
  ///
  /// Entries are separated by white space. An entry is `scalars:numbers`, each a list of
  /// hexadecimal numbers with commas between. `61+2:7` is short for `61:7 62:8 63:9`: the scalar
  /// and the last number count up together. Single characters must come before runs.
  private static func parse(_ text: StaticString, _ add: ([UInt32], [UInt32]) -> Void) {
    var scalars: [UInt32] = []
    var numbers: [UInt32] = []
    var number: UInt32?
    var more: UInt32 = 0
    // The last separator other than a comma. It says which part of the entry is being read.
    var part = UInt8(ascii: " ")
    func read(_ byte: UInt8) {
      if byte >= UInt8(ascii: "0"), byte != UInt8(ascii: ":") {
        let digit: UInt8 = byte - (byte > UInt8(ascii: "9") ? 0x57 : 0x30)
        number = (number ?? 0) << 4 | UInt32(digit)
        return
      }
      if let number {
        switch part {
        case UInt8(ascii: ":"): numbers.append(number)
        case UInt8(ascii: "+"): more = number
        default: scalars.append(number)
        }
      }
      number = nil
      if byte != UInt8(ascii: ",") { part = byte }
      guard byte <= UInt8(ascii: " ") else { return }
      for _ in 0...more {
        add(scalars, numbers)
        scalars[0] += 1
        if !numbers.isEmpty { numbers[numbers.count - 1] += 1 }
      }
      scalars.removeAll(keepingCapacity: true)
      numbers.removeAll(keepingCapacity: true)
      more = 0
    }
    text.withUTF8Buffer { $0.forEach(read) }
    read(UInt8(ascii: " "))
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Decodes the scalar at `index` of valid UTF-8, and moves past it.
  ///
  /// Outside ASCII, the first byte begins with as many 1 bits as the sequence has bytes, and then a
  /// 0. Its remaining bits begin the value, and each further byte adds its low six bits.
  @inline(__always)
  func scalar(at index: inout Int) -> UInt32 {
    let lead: UInt8 = self[index]
    let length: Int = lead < 0x80 ? 1 : (~lead).leadingZeroBitCount
    var value = UInt32(length == 1 ? lead : lead & (0x7F &>> UInt8(length)))
    for offset in 1..<length { value = value << 6 | UInt32(self[index + offset] & 0x3F) }
    index += length
    return value
  }
}
