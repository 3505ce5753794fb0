/// Writes numbers and values as bytes that are the same on every machine, so that they can be
/// stored or sent.
package struct Packer {
  package private(set) var bytes: [UInt8] = []

  package init() { bytes.reserveCapacity(256) }

  /// Writes a number in groups of seven bits, lowest first, so that small numbers take one byte.
  /// The top bit of a byte is set if more bytes follow. A negative number takes ten bytes.
  package mutating func put(_ number: Int64) {
    var rest = UInt64(bitPattern: number)
    while rest >= 0x80 {
      bytes.append(UInt8(rest & 0x7F) | 0x80)
      rest >>= 7
    }
    bytes.append(UInt8(rest))
  }

  package mutating func put(_ text: String) {
    put(Int64(text.utf8.count))
    bytes += text.utf8
  }

  /// Writes a tag for the kind of value, and then the value. Nil and `NULL` have different tags.
  package mutating func put(_ value: SQLValue?) {
    switch value {
    case nil: put(0)
    case .null: put(1)
    case .integer(let number):
      put(2)
      put(number)
    case .real(let number):
      put(3)
      put(Int64(bitPattern: number.bitPattern))
    case .text(let text):
      put(4)
      put(text)
    case .blob(let blob):
      put(5)
      put(Int64(blob.count))
      bytes += blob
    }
  }
}

extension [String: SQLValue] {
  /// Reads names, each followed by its value.
  package init(packed bytes: [UInt8]) throws {
    self.init()
    var unpacker = Unpacker(bytes)
    while !unpacker.isAtEnd {
      let name: String = try unpacker.text()
      self[name] = try unpacker.value()
    }
  }

  package var packed: [UInt8] {
    var packer = Packer()
    for (name, value) in self {
      packer.put(name)
      packer.put(value)
    }
    return packer.bytes
  }
}

/// Reads what a `Packer` has written. Any other bytes make it throw.
package struct Unpacker {
  package struct Malformed: Error { package init() {} }

  /// The bytes that have yet to be read.
  package private(set) var rest: ArraySlice<UInt8>

  package init(_ bytes: [UInt8]) { rest = bytes[...] }

  package var isAtEnd: Bool { rest.isEmpty }

  package mutating func number() throws -> Int64 {
    var number: UInt64 = 0
    for shift in stride(from: 0, to: 64, by: 7) {
      guard let byte = rest.popFirst() else { break }
      number |= UInt64(byte & 0x7F) << shift
      if byte < 0x80 { return Int64(bitPattern: number) }
    }
    throw Malformed()
  }

  package mutating func text() throws -> String { String(decoding: try run(), as: UTF8.self) }

  package mutating func value() throws -> SQLValue? {
    switch try number() {
    case 0: return nil
    case 1: return .null
    case 2: return .integer(try number())
    case 3:
      guard let real = Double(bitPattern: UInt64(bitPattern: try number())).stored else { break }
      return real
    case 4: return .text(try text())
    case 5: return .blob(Array(try run()))
    default: break
    }
    throw Malformed()
  }

  /// Reads a length, and then that many bytes.
  private mutating func run() throws -> ArraySlice<UInt8> {
    let count: Int64 = try number()
    guard count >= 0, count <= rest.count else { throw Malformed() }
    defer { rest.removeFirst(Int(count)) }
    return rest.prefix(Int(count))
  }
}
