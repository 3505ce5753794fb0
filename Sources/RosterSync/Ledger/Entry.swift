import RosterStore

/// What the store keeps about one row for sync.
///
/// It has up to three records. `shared` is the base: the last one that came from the server, or went
/// there. `sent` is a save whose fate is unknown. `current` is the row as this device has it. With
/// nothing pending there is only the first, and it leaves out each value that stands in the row.
struct Entry {
  /// When a record is to be sent. The raw values are part of the file format.
  enum Turn: Int64 {
    case never, first
    /// A delete goes after everything else. A device that saw it earlier would find children of the
    /// row which have since been moved or deleted, and would call the delete off.
    case last
  }

  let name: String
  /// Whether the store has it.
  private(set) var isStored: Bool = false
  var shared: Record = .init()
  /// It is sent again, unchanged, until the server's copy shows whether it was accepted. So each
  /// change is merged exactly once, even if a reply is lost.
  var sent: Record?
  /// The checksum of `sent` as it was sent.
  var sentSum: Int64?
  var current: Record = .init()
  /// Set while `current` is an add that the server does not have: what each property that has been
  /// edited since was added with.
  var firstValues: SyncedTable.Values?
  /// Of the server's copy, if this device knows of one.
  var version: SQLValue = .null
  /// Whether `shared` has something that the server's copy lacks, as after the server was restored.
  var isAhead: Bool = false
  /// Whether the table had the row when this was saved.
  var isShown: Bool = false
  /// The values of a row that the table does not show.
  var remains: SyncedTable.Values?
  /// When the server is to forget a deleted row's values.
  var expires: Int64?
  /// The server's payload, if it came to a synchronizer that could not merge it.
  var held: [UInt8]?
  /// Whether it is held because only a newer app can merge it.
  var needsUpdate: Bool = false
  var aside: SetAsideRow.Reason?
  /// Why it is set aside, or is shown with an older value.
  var cause: String?
  /// Why it is not sent, or the server's copy was not taken.
  var refusal: String?
  private var hasForm1Edits: Bool = false

  private static let columns: String = """
    (version, isAhead, isShown, aside, cause, refusal, expires, sentSum, shared, sent, changed, added, \
    remains, held, needsUpdate, pending)
    """
  private static let parameters: String = (2...17).map { "?\($0)" }.joined(separator: ", ")
  private static let sqlSelect: String =
    "SELECT \(columns.dropFirst().dropLast()) FROM \(SyncTables.records) WHERE name = ?"
  private static let sqlUpdate: String =
    "UPDATE \(SyncTables.records) SET \(columns) = (\(parameters)) WHERE name = ?1"
  private static let sqlInsert: String =
    "INSERT INTO \(SyncTables.records) (name, \(columns.dropFirst()) VALUES (?1, \(parameters))"

  /// Reads it, with the values of a row that is not shown. Those of any other take `fill(from:)`.
  init(_ name: String, on connection: Connection) throws {
    self.name = name
    guard let row = try connection.first(Entry.sqlSelect, [.text(name)]) else { return }
    isStored = true
    version = row[0]
    isAhead = row[1] == .integer(1)
    isShown = row[2] == .integer(1)
    aside = row[3].integer.map(SetAsideRow.Reason.init(stored:))
    cause = row[4].text
    refusal = row[5].text
    expires = row[6].integer
    sentSum = row[7].integer
    held = row[13].blob
    needsUpdate = row[14] == .integer(1)
    hasForm1Edits = row[10].blob == []
    do {
      shared = try row[8].blob.map(Record.init) ?? Record()
      sent = try row[9].blob.map(Record.init)
      current = try (hasForm1Edits ? nil : row[10].blob).map(Record.init) ?? sent ?? shared
      firstValues = try row[11].blob.map(SyncedTable.Values.init(packed:))
      remains = try row[12].blob.map(SyncedTable.Values.init(packed:))
    } catch {
      throw RosterError(.damaged, "What sync keeps about \(name) in \(connection.path) is damaged.")
    }
    current.saves = shared.saves
    if let remains { fillValues(from: remains) }
  }

  /// Fills in the values that stood in the row when this was saved.
  mutating func fill(from row: SyncedTable.Values) {
    if isShown { fillValues(from: row) }
    shared.unknownFields = []
    sent?.unknownFields = []
    current.unknownFields = []
    guard hasForm1Edits, current.state != .absent else { return }
    hasForm1Edits = false
    separateForm1Edits()
  }

  /// Whether this device has changes that are in no record which it has shared.
  var hasChanges: Bool {
    current.keepsValues != shared.keepsValues
      || (current != shared && current.asSent != shared.asSent)
  }

  var turn: Turn {
    let serverLacksIt: Bool = shared.state != .absent && (isAhead || version.isNull)
    guard sent != nil || serverLacksIt || hasChanges else { return .never }
    return (sent ?? current).asSent.state == .deleted ? .last : .first
  }

  /// `row` is what the table holds.
  func save(beside row: SyncedTable.Values?, on connection: Connection) throws {
    let elsewhere: SyncedTable.Values? = row ?? remains
    func bytes(_ record: Record?) -> SQLValue? { record.map { .blob($0.bytes(beside: elsewhere)) } }
    var latest: Record = sent ?? shared
    latest.saves = shared.saves
    let values: [SQLValue?] = [
      .text(name), version, SQLValue(isAhead), SQLValue(row != nil),
      aside.map { .integer($0.stored) }, cause.map(SQLValue.text), refusal.map(SQLValue.text),
      expires.map(SQLValue.integer), sent == nil ? nil : sentSum.map(SQLValue.integer),
      bytes(shared.state == .absent ? nil : shared), bytes(sent),
      bytes(current == latest ? nil : current), firstValues.map { .blob($0.packed) },
      row == nil ? remains.map { .blob($0.packed) } : nil, held.map(SQLValue.blob),
      SQLValue(needsUpdate),
      .integer(turn.rawValue),
    ]
    try connection.run(isStored ? Entry.sqlUpdate : Entry.sqlInsert, values.map { $0 ?? .null })
  }

  private mutating func fillValues(from values: SyncedTable.Values) {
    shared.fill(from: values)
    sent?.fill(from: values)
    current.fill(from: values)
  }
}
