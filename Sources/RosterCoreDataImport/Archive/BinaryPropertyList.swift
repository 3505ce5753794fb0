import RosterStore

/// Reads the objects of a binary property list one at a time. `PropertyListSerialization` cannot be
/// used, because it hides the numbers by which a keyed archive's objects refer to each other.
struct BinaryPropertyList {
  /// One object of the list. Arrays and dictionaries hold the indexes of other objects.
  enum PropertyListValue {
    case null
    case bool(Bool)
    case integer(Int64)
    /// A floating-point number, or a date as seconds since 2001.
    case real(Double)
    case data([UInt8])
    case text(String)
    /// An index into a keyed archive's objects.
    case uid(Int)
    case array([Int])
    case dictionary(keys: [Int], values: [Int])

    var text: String? { if case .text(let text) = self { text } else { nil } }
    var integer: Int64? { if case .integer(let number) = self { number } else { nil } }
  }

  static let damaged: Misfit = .init("its archive is damaged. Import it as Data")

  private let bytes: [UInt8]
  /// The size in bytes of an entry in the offset table, which says where each object starts.
  private var offsetSize: Int = 0
  /// The size in bytes of an object's index, inside an array or a dictionary.
  private var indexSize: Int = 0
  /// Where the offset table starts.
  private var offsets: Int = 0
  /// The index of the root object.
  private(set) var top: Int = 0

  static func hasSignature(_ bytes: [UInt8]) -> Bool { bytes.starts(with: "bplist00".utf8) }

  init(_ bytes: [UInt8]) throws {
    self.bytes = bytes
    let trailer: Int = bytes.count - 32
    guard Self.hasSignature(bytes) else { throw Self.damaged }
    offsetSize = try size(at: trailer + 6, 1)
    indexSize = try size(at: trailer + 7, 1)
    top = try size(at: trailer + 16, 8)
    offsets = try size(at: trailer + 24, 8)
  }

  func value(_ index: Int) throws -> PropertyListValue {
    var start: Int = try size(at: offsets + index * offsetSize, offsetSize) + 1
    let marker: Int = try size(at: start - 1, 1)
    // An object starts with a marker byte: four bits of type, and four of count. For data, text and
    // collections, a count of 15 means that the real count follows.
    let type: Int = marker >> 4
    var count: Int = marker & 15
    if count == 15, type >= 4, type != 8 {
      let width: Int = try 1 << (size(at: start, 1) & 15)
      count = try size(at: start + 1, width)
      start += 1 + width
    }
    func indexes(from first: Int) throws -> [Int] {
      // Check the bounds first, so that a damaged count cannot cause a huge allocation.
      _ = try slice(start, (first + count) * max(indexSize, 1))
      return try (first..<first + count).map { try size(at: start + $0 * indexSize, indexSize) }
    }
    switch type {
    case 0: return count == 0 ? .null : .bool(count == 9)
    case 1: return .integer(Int64(truncatingIfNeeded: try number(at: start, 1 << count)))
    case 2 where count == 2:
      return .real(Double(Float(bitPattern: UInt32(try number(at: start, 4)))))
    case 2, 3: return .real(Double(bitPattern: try number(at: start, 8)))
    case 4: return .data(Array(try slice(start, count)))
    case 5: return .text(String(decoding: try slice(start, count), as: UTF8.self))
    case 6:
      _ = try slice(start, count * 2)
      let units: [UInt16] = try (0..<count).map { UInt16(try number(at: start + $0 * 2, 2)) }
      return .text(String(decoding: units, as: UTF16.self))
    case 8: return .uid(try size(at: start, count + 1))
    case 10: return .array(try indexes(from: 0))
    case 13: return .dictionary(keys: try indexes(from: 0), values: try indexes(from: count))
    default: throw Self.damaged
    }
  }

  private func slice(_ start: Int, _ count: Int) throws -> ArraySlice<UInt8> {
    guard start >= 0, start + count <= bytes.count else { throw Self.damaged }
    return bytes[start..<start + count]
  }

  private func number(at start: Int, _ count: Int) throws -> UInt64 {
    try slice(start, count).reduce(0) { $0 << 8 | UInt64($1) }
  }

  /// Reads a number, and refuses one so large that computing an offset with it could overflow.
  private func size(at start: Int, _ count: Int) throws -> Int {
    guard let size = Int32(exactly: try number(at: start, count)) else { throw Self.damaged }
    return Int(size)
  }
}
