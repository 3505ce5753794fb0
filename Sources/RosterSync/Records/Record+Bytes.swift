import RosterStore

extension Record {
  /// A record that begins with a higher one is from a later Roster.
  static let form: Int64 = 2

  init(_ bytes: [UInt8]) throws {
    var unpacker = Unpacker(bytes)
    switch try unpacker.count() {
    case 1: try self.init(form1: &unpacker)
    case Record.form: try self.init(form2: &unpacker)
    default: throw Unpacker.Malformed()
    }
    guard unpacker.isAtEnd else { throw Unpacker.Malformed() }
  }

  private init(form2 unpacker: inout Unpacker) throws {
    guard let state = RowState(rawValue: try unpacker.count()) else { throw Unpacker.Malformed() }
    self.init(state: state, keepsValues: try unpacker.count() == 1, addedAt: try unpacker.count())
    for _ in 0..<(try unpacker.count()) {
      let device: Int64 = try unpacker.count()
      saves[device] = try unpacker.count()
    }
    for _ in 0..<(try unpacker.count()) {
      let name: String = try unpacker.text()
      // Most stamps are the add's, and the difference then takes one byte.
      let stamp: Int64 = try unpacker.count() ^ addedAt
      fields[name] = Field(stamp: stamp, origin: try unpacker.count(), value: try unpacker.value())
    }
  }

  /// Leaves out each value that `row` has too.
  func bytes(beside row: SyncedTable.Values? = nil) -> [UInt8] {
    var packer = Packer()
    for number in [Record.form, state.rawValue, keepsValues ? 1 : 0, addedAt, Int64(saves.count)] {
      packer.put(number)
    }
    for (device, number) in saves.sorted(by: <) {
      packer.put(device)
      packer.put(number)
    }
    packer.put(Int64(fields.count))
    for (name, field) in fields.sorted(by: { $0.key < $1.key }) {
      packer.put(name)
      packer.put(field.stamp ^ addedAt)
      packer.put(field.origin)
      packer.put(row?[name] == field.value ? nil : field.value)
    }
    return packer.bytes
  }
}

/// A record as a server keeps it: its bytes, and then a checksum of them and of its name.
struct Payload {
  let bytes: [UInt8]
  private let name: String

  init(_ bytes: [UInt8], named name: String) {
    self.bytes = bytes
    self.name = name
  }

  init(of record: Record, named name: String) {
    let body: [UInt8] = record.asSent.bytes()
    let sum: UInt64 = Payload.sum(of: body[...], named: name)
    self.init(body + withUnsafeBytes(of: sum.littleEndian, Array.init), named: name)
  }

  /// The checksum that it carries.
  var sum: Int64 { bytes.suffix(8).reversed().reduce(0) { $0 << 8 | Int64($1) } }

  /// Whether it is of today's form, and has been changed since it was made.
  var isDamaged: Bool { hasChecksum && !isIntact }

  var isIntact: Bool {
    hasChecksum && UInt64(bitPattern: sum) == Payload.sum(of: bytes.dropLast(8), named: name)
  }

  /// Nil unless it is a record with all the values that it should have.
  var record: Record? {
    guard !isDamaged, let record = try? Record(hasChecksum ? bytes.dropLast(8) : bytes),
      record.state != .absent, record.hasAllValues || (record.isDeleted && !record.keepsValues)
    else { return nil }
    return record
  }

  private var hasChecksum: Bool { bytes.first.map(Int64.init) == Record.form }

  private static func sum(of body: ArraySlice<UInt8>, named name: String) -> UInt64 {
    checksum(of: body, after: checksum(of: ArraySlice(name.utf8)))
  }
}

/// A sum that shows an accidental change, and is the same on every machine. FileFormat.md defines it.
func checksum(of bytes: ArraySlice<UInt8>, after start: UInt64 = 0) -> UInt64 {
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

extension Unpacker {
  /// Reads a number that is not negative, and leaves room to count on from it.
  mutating func count() throws -> Int64 {
    let number: Int64 = try number()
    guard (0..<1 << 60).contains(number) else { throw Malformed() }
    return number
  }
}
