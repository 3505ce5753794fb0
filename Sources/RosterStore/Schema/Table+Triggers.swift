/// What an entry of a log says of its row. The raw values are part of the file format.
enum LogEntryKind: Int64 {
  /// The row did not exist before the write.
  case wasAbsent = 0
  /// The row existed, and the entry holds its old values.
  case wasPresent
  /// Anything may have changed, so whoever follows the log must read the table again.
  case reload
  /// Many rows were written. The entry names them, and holds none of their old values.
  case bulk
  /// The row was present. Of its old values, only the id is left.
  case forgotten

  /// A log's first entry has its generation, shifted left by this many bits, as its number. So each
  /// generation has 2^36 numbers, all above those of earlier generations.
  static let generationShift: Int64 = 36

  /// An entry's `_roster_entry` holds its kind in the low byte, and a set of flags from this bit
  /// up.
  ///
  /// There is one flag for each of the table's `omissible` columns, in order. If it is set, the
  /// column has a large value that the write did not change, and the entry holds NULL in its place.
  /// That keeps a small edit from copying a large value into the log.
  static let firstOmissionBit: Int = 8
  /// An unchanged value of up to this many bytes is copied into the log. A larger one is left out.
  static let largestRepeated: Int = 256
}

/// The log's table, and the pure-SQL triggers that fill it for outside writers. Roster's own writer
/// turns triggers off and appends the same entries itself: once a row, or once for a bulk write.
extension Table {
  var logObjects: [SchemaObject] {
    let old: String = ([sqlRow] + sqlColumns).map { "OLD.\($0)" }.joined(separator: ", ")
    let logOld: String =
      "INSERT INTO \(sqlLog) VALUES (NULL, \(LogEntryKind.wasPresent.rawValue), \(old));"
    let logNew: String = sqlLog(.wasAbsent, row: "NEW.\(sqlRow)")
    return [
      SchemaObject(
        "TABLE", sqlLog,
        """
        (_roster_number INTEGER PRIMARY KEY, _roster_entry, _roster_row, \
        \(sqlColumns.joined(separator: ", ")))
        """),
      // REPLACE deletes the rows that clash with the new one without firing a delete trigger. So
      // the two BEFORE triggers log any such rows in advance.
      trigger("BEFORE INSERT", "\(sqlLogPresent(where: inTheWay));"),
      trigger(
        "BEFORE UPDATE", "\(sqlLogPresent(where: "(\(inTheWay)) AND \(sqlRow) <> OLD.\(sqlRow)"));"),
      trigger("AFTER INSERT", "\(logNew); \(needsRepair("NEW"))"),
      updateTrigger,
      trigger("AFTER DELETE", "\(logOld) \(needsRepair("OLD"))"),
    ]
  }

  var updateTrigger: SchemaObject {
    let logMove =
      "\(sqlLog(.wasAbsent, row: "NEW.\(sqlRow)")) WHERE NEW.\(sqlRow) <> OLD.\(sqlRow);"
    return trigger("AFTER UPDATE", "\(sqlLogUpdate) \(logMove) \(needsRepair("NEW"))")
  }

  /// Adds a `reload` entry that begins a new generation, by default the file's schema version.
  ///
  /// The new numbers are above those of any log that this one replaces, so an old cursor cannot be
  /// mistaken for a new one. A log always keeps an entry, so that its numbers never start again.
  func startLog(generation: Int64? = nil, on connection: Connection) throws {
    let generation: Int64 = try generation ?? connection.integer("PRAGMA schema_version") ?? 0
    try connection.run(
      "INSERT INTO \(sqlLog) (_roster_number, _roster_entry) VALUES (?, ?)",
      [
        .integer(generation << LogEntryKind.generationShift),
        .integer(LogEntryKind.reload.rawValue),
      ])
  }

  private func sqlLog(_ entry: LogEntryKind, row: String) -> String {
    "INSERT INTO \(sqlLog) (_roster_entry, _roster_row) SELECT \(entry.rawValue), \(row)"
  }

  private func sqlLogPresent(where condition: String) -> String {
    """
    INSERT INTO \(sqlLog) SELECT NULL, \(LogEntryKind.wasPresent.rawValue), \
    \(sqlRow), \(sqlColumns.joined(separator: ", ")) FROM \(sqlName) WHERE \(condition)
    """
  }

  /// A trigger's statement that logs `OLD`, leaving out the large values that the update did not
  /// change.
  private var sqlLogUpdate: String {
    var entry = "\(LogEntryKind.wasPresent.rawValue)"
    var values: [String] = sqlColumns.map { "OLD.\($0)" }
    for (bit, column) in omissible.enumerated() {
      let name: String = sqlColumns[column]
      let isKept = """
        NEW.\(sqlRow) = OLD.\(sqlRow) AND length(OLD.\(name)) > \(LogEntryKind.largestRepeated) \
        AND OLD.\(name) = NEW.\(name) COLLATE BINARY
        """
      entry +=
        " + CASE WHEN \(isKept) THEN \(1 << (LogEntryKind.firstOmissionBit + bit)) ELSE 0 END"
      values[column] = "CASE WHEN \(isKept) THEN NULL ELSE OLD.\(name) END"
    }
    let list: String = values.joined(separator: ", ")
    return "INSERT INTO \(sqlLog) VALUES (NULL, \(entry), OLD.\(sqlRow), \(list));"
  }

  /// A SQL condition for the rows that share the integer key, the id or a unique key with `NEW`.
  private var inTheWay: String {
    ([[sqlRow]] + uniqueColumns)
      .map { key in "(\(key.map { "\($0) = NEW.\($0)" }.joined(separator: " AND ")))" }
      .joined(separator: " OR ")
  }

  /// A trigger's statement that marks the `OLD` or `NEW` row for repair. It cannot use `OR IGNORE`,
  /// because the conflict clause of the statement that fired the trigger would override that.
  private func needsRepair(_ row: String) -> String {
    """
    INSERT INTO \(FileTables.repairs) SELECT \(name.literal), \(row).\(sqlRow) WHERE NOT EXISTS \
    (SELECT 1 FROM \(FileTables.repairs) WHERE model = \(name.literal) AND row = \(row).\(sqlRow));
    """
  }

  private func trigger(_ event: String, _ body: String) -> SchemaObject {
    let role: String = event.lowercased().split(separator: " ").joined(separator: "_")
    return SchemaObject(
      "TRIGGER", layout.objectName(role), "\(event) ON \(sqlName) BEGIN \(body) END")
  }
}
