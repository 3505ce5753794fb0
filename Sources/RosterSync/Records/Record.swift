import RosterStore

/// One row as devices exchange it.
struct Record: Equatable, Sendable {
  /// From the weakest delete to the strongest. The raw values are part of the file format.
  enum RowState: Int64, Comparable {
    /// There is no record.
    case absent
    case alive
    /// It went only by a cascade, so it stays for as long as all of its parents do.
    case cascaded
    case deleted

    static func < (left: RowState, right: RowState) -> Bool { left.rawValue < right.rawValue }
  }

  /// In the store, a field's value is also nil if it stands in the row.
  typealias Field = StampedValue

  var state: RowState = .absent
  /// Whether the server keeps a deleted row's values, so that the delete can be called off.
  var keepsValues: Bool = false
  /// The stamp of the add. It changes if the id is deleted and added anew.
  var addedAt: Int64 = 0
  /// Its place among the rows of the device that added it.
  var place: Int64 = 0
  /// The migrations of its model that it has had, and whether each did more than fill.
  var migrations: [Int64: Bool] = [:]
  /// The number of each device's last save that is part of this record.
  var saves: [Int64: Int64] = [:]
  var fields: [String: Field] = [:]
  /// As read from the store: the fields whose value is unknown, and does not stand in the row.
  var unknownFields: Set<String> = []

  var isAlive: Bool { state == .alive }
  var isDeleted: Bool { state > .alive }
  var values: SyncedTable.Values { fields.compactMapValues(\.value) }
  var hasAllValues: Bool { fields.values.allSatisfy { $0.value != nil } }

  /// Whether this record has had everything that the other has.
  func includes(_ other: Record) -> Bool {
    guard other.saves.allSatisfy({ saves[$0] ?? 0 >= $1 }) else { return false }
    // The first form of record numbers no saves, and only its stamps show that two have forked.
    guard saves[Record.form1Device] == other.saves[Record.form1Device] else { return true }
    return other.fields.allSatisfy { $1.value == nil || fields[$0]?.stamp ?? .max >= $1.stamp }
  }

  /// Gives each field that has no value the one in `values`.
  mutating func fill(from values: SyncedTable.Values) {
    for index in fields.indices where fields.values[index].value == nil {
      let name: String = fields.keys[index]
      if !unknownFields.contains(name) { fields.values[index].value = values[name] }
    }
  }

  /// For a row that comes back. No device would take a live record that has a field with no value.
  mutating func dropFieldsWithoutValues() {
    if !hasAllValues { fields = fields.filter { $1.value != nil } }
  }

  /// Gives a deleted row's record, as the server has it, what an earlier record of the row knows:
  /// the values, the migrations that they have had, and what each was added with.
  mutating func recall(from earlier: Record, in table: SyncedTable?) {
    fields.merge(earlier.fields) { own, _ in own }
    fill(from: earlier.values)
    guard let table else { return }
    // What a newer app has filled in went with the delete, and has to be filled in again.
    migrations = migrations.filter { id, _ in
      earlier.migrations[id] != nil || table.stages.contains { $0.id == id }
    }
    guard addedAt == earlier.addedAt else { return }
    for (name, old) in earlier.fields where fields[name]?.origin == Field.unknownOrigin {
      fields[name]?.origin = old.isEdited ? old.origin : table.digest(of: old.value, in: name)
    }
  }

  /// The record as it is sent: without a deleted row's values, unless the server is to keep them.
  var asSent: Record {
    guard isDeleted, !keepsValues || !hasAllValues else { return self }
    var bare: Record = self
    bare.state = .deleted
    bare.keepsValues = false
    bare.fields = fields.mapValues {
      Field(stamp: $0.stamp, origin: $0.isEdited ? Field.unknownOrigin : Field.unedited)
    }
    return bare
  }
}

extension SyncedTable {
  /// What `Record.Field.origin` keeps of a value.
  func digest(of value: SQLValue?, in property: String) -> Int64 {
    guard let value else { return Record.Field.unknownOrigin }
    var packer = Packer()
    packer.put(canonical(value, of: property))
    return Int64(checksum(of: packer.bytes[...]) >> 32) + 2
  }
}

extension String {
  /// The two parts of a row's name.
  var modelAndID: (model: String, id: String) {
    let slash: Index = utf8.firstIndex(of: UInt8(ascii: "/")) ?? endIndex
    return (
      String(decoding: utf8[..<slash], as: UTF8.self),
      String(decoding: utf8[slash...].dropFirst(), as: UTF8.self)
    )
  }
}
