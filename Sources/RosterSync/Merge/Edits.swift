import RosterStore

/// What this device has done to one row since its record was last brought up to date.
struct Edits {
  /// The writes of each property: how many, and the least stamp that the last can have.
  private var writes: [String: (count: Int64, time: Int64)] = [:]
  private var enrolledAt: Int64?
  private(set) var addedAt: Int64?
  private(set) var removedAt: Int64?
  /// The row as it was before its first removal, where that is known.
  private(set) var removedValues: SyncedTable.Values?
  private var isEmpty: Bool = true

  var hasNoWrites: Bool { writes.isEmpty && addedAt == nil && removedAt == nil }

  init(of name: String, on connection: Connection) throws {
    let sql = "SELECT property, time, count, old FROM \(SyncTables.edits) WHERE name = ?"
    try connection.each(sql, [.text(name)]) { edit in
      isEmpty = false
      let (property, time): (SQLValue, Int64) = (edit[0], max(edit.integer(1), 0))
      switch property.integer.flatMap(SyncTables.RowEvent.init) {
      case nil: writes[property.text ?? ""] = (edit.integer(2), time)
      case .doubted: break
      case .enrolled: enrolledAt = time
      case .added: addedAt = time
      case .removed:
        removedAt = time
        removedValues = try edit[3].blob.map(Edits.values)
      }
    }
  }

  /// Brings the stored record of a row that is there up to date, and fills in its values.
  ///
  /// `kept` are the properties of a newer app that the row had when this device deleted it.
  func applied(to stored: Record, row: SyncedTable.Values, kept: Record?) -> Record {
    var record: Record = stored
    for (name, field) in record.fields where field.value == nil {
      record.fields[name] = row[name].map { Record.Field(stamp: field.stamp, value: $0) }
    }
    if let enrolledAt, addedAt == nil {
      // Nobody knows how old such values are, so they lose to any edit.
      let fields: [String: Record.Field] = row.mapValues { Record.Field(stamp: 1, value: $0) }
      record = record.merged(with: Record(generation: 1, addedAt: enrolledAt, fields: fields))
    } else if !record.isAlive {
      let stamp: Int64 = max(addedAt ?? 0, record.deletedAt + 1)
      (record.generation, record.addedAt) = (record.generation + 1, stamp)
      record.fields = (kept?.fields ?? [:]).merging(
        row.mapValues { Record.Field(stamp: stamp, value: $0) }
      ) { $1 }
    } else if let addedAt {
      // No other device has heard of the delete, so only what differs counts as written.
      for (name, value) in row where value != removedValues?[name] {
        record.write(value, to: name, count: 1, time: addedAt)
      }
    }
    guard record.isAlive else { return record }
    for (name, write) in writes {
      if let value = row[name] {
        record.write(value, to: name, count: write.count, time: write.time)
      }
    }
    return record
  }

  /// Drops the notes, once they have entered the record.
  func clear(for name: String, keepingRemoval: Bool, on connection: Connection) throws {
    guard !isEmpty else { return }
    let events = "\(SyncTables.RowEvent.added.rawValue), \(SyncTables.RowEvent.removed.rawValue)"
    let spared: String = keepingRemoval ? " AND property NOT IN (\(events))" : ""
    try connection.run("DELETE FROM \(SyncTables.edits) WHERE name = ?\(spared)", [.text(name)])
  }

  private static func values(in bytes: [UInt8]) throws -> SyncedTable.Values {
    var unpacker = Unpacker(bytes)
    var values: SyncedTable.Values = [:]
    while !unpacker.isAtEnd {
      let name: String = try unpacker.text()
      values[name] = try unpacker.value()
    }
    return values
  }
}

extension Record {
  fileprivate mutating func write(_ value: SQLValue, to name: String, count: Int64, time: Int64) {
    fields[name] = Field(stamp: max(time, (fields[name]?.stamp ?? 0) + count), value: value)
  }

  /// Takes in, with stamp 0, the values that a migration or `init()` has given a row's newer
  /// properties. One that every device would fill in alike need not be sent.
  mutating func addFilledValues(from row: SyncedTable.Values, in table: SyncedTable) {
    for (name, value) in row
    where isAlive && fields[name] == nil && table.constantDefaults[name] != value {
      fields[name] = Field(stamp: 0, value: value)
    }
  }
}
