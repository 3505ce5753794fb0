/// What an entry of a log says of its row. The raw values are part of the file format.
enum LogEntryKind: Int64 {
  case wasAbsent = 0
  case wasPresent, reload
  /// Many rows were written. The entry names them, and holds none of their old values.
  case bulk
  /// The row was present. Of its old values, only the id is left.
  case forgotten

  /// A log's numbers begin at its generation, shifted by so many bits.
  static let generationShift: Int64 = 36

  /// The kind is in the low byte. Each higher bit marks one of a table's `omissible` columns, whose
  /// large value the write did not change and the entry leaves out.
  static let firstOmissionBit: Int = 8
  /// A value is large if it has more bytes than this.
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
      // REPLACE removes the rows in its way without firing a delete trigger.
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

  /// Numbers start above those of any log that this one replaces, and the log is never emptied.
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

  /// Logs `OLD`, without the large values that `NEW` has too.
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

  /// True of the rows that share the integer key, the id or a unique key with `NEW`.
  private var inTheWay: String {
    ([[sqlRow]] + uniqueColumns)
      .map { key in "(\(key.map { "\($0) = NEW.\($0)" }.joined(separator: " AND ")))" }
      .joined(separator: " OR ")
  }

  // Not OR IGNORE, which the outer statement's own conflict clause would override.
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
