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
    place = try unpacker.count()
    for _ in 0..<(try unpacker.count()) {
      let migration: Int64 = try unpacker.count()
      migrations[migration >> 1] = migration & 1 == 1
    }
    for _ in 0..<(try unpacker.count()) {
      let device: Int64 = try unpacker.count()
      saves[device] = try unpacker.count()
    }
    for _ in 0..<(try unpacker.count()) {
      let name: String = try unpacker.text()
      // Most stamps are the add's, and the difference then takes one byte.
      let stamp: Int64 = try unpacker.count() ^ addedAt
      let origin: Int64 = try unpacker.count()
      fields[name] = Field(stamp: stamp, origin: origin >> 1, value: try unpacker.value())
      if origin & 1 == 1 { unknownFields.insert(name) }
    }
  }

  /// Leaves out each value that `row` has too.
  func bytes(beside row: SyncedTable.Values? = nil) -> [UInt8] {
    var packer = Packer()
    for number in [Record.form, state.rawValue, keepsValues ? 1 : 0, addedAt, place] {
      packer.put(number)
    }
    packer.put(Int64(migrations.count))
    for (id, doesMoreThanFill) in migrations.sorted(by: { $0.key < $1.key }) {
      packer.put(id << 1 | (doesMoreThanFill ? 1 : 0))
    }
    packer.put(Int64(saves.count))
    for (device, number) in saves.sorted(by: <) {
      packer.put(device)
      packer.put(number)
    }
    packer.put(Int64(fields.count))
    for (name, field) in fields.sorted(by: { $0.key < $1.key }) {
      packer.put(name)
      packer.put(field.stamp ^ addedAt)
      let shown: SQLValue? = row?[name]
      let isUnknown: Bool = field.value == nil && shown != nil
      packer.put(field.origin << 1 | (isUnknown ? 1 : 0))
      packer.put(shown == field.value ? nil : field.value)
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
  var isDamaged: Bool {
    if hasChecksum { return !isIntact }
    // The byte that has changed may be the one that gives the form.
    return Payload([UInt8(Record.form)] + bytes.dropFirst(), named: name).isIntact
  }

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

  var isOfForm1: Bool { bytes.first == 1 }

  /// Whether it is a row that is not deleted.
  var isAlive: Bool {
    bytes.starts(with: [Record.form, Record.RowState.alive.rawValue].map(UInt8.init))
  }

  private var hasChecksum: Bool { bytes.first.map(Int64.init) == Record.form }

  private static func sum(of body: ArraySlice<UInt8>, named name: String) -> UInt64 {
    checksum(of: body, after: checksum(of: ArraySlice(name.utf8)))
  }
}

extension Unpacker {
  /// Reads a number that is not negative, and leaves room to count on from it.
  mutating func count() throws -> Int64 {
    let number: Int64 = try number()
    guard (0..<1 << 60).contains(number) else { throw Malformed() }
    return number
  }
}
