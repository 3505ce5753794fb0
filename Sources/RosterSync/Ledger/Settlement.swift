import RosterStore

/// One row, while `Merger.settle` brings its entry and its table up to date. The stages are:
///
/// 1. `takeInLocalWrites`: this device's notes enter `current`.
/// 2. The caller's step, such as `receive`, which merges the server's copy.
/// 3. `place`: the table shows the row, or stops showing it.
/// 4. `save`: the entry is stored, and the rows that this one concerns are put in doubt.
struct Settlement {
  let merger: Merger
  let id: String
  /// Nil for a model that the store does not sync.
  let table: SyncedTable?
  let notes: LocalWrites
  /// The entry as it was stored.
  let stored: Entry
  var entry: Entry
  /// What the table holds.
  var row: SyncedTable.Values?
  /// The row as this device last had it, shown or not.
  var lastRow: SyncedTable.Values?
  /// The rows that this one waits for, and whether each wait has been ended by a new row.
  var storedWaits: [String: Bool] = [:]
  /// The deleted rows that this one refers to, and so waits for.
  var hiddenTargets: [String] = []
  var conflicts: [RecordMerge.Overruled] = []
  /// Whether this device has called a delete of the row off.
  var isRevived: Bool = false
  /// Whether a device that has caught up has found nothing that keeps the deleted row.
  var isDeleteFinal: Bool = false

  var name: String { entry.name }
  var connection: Connection { merger.connection }

  init(of name: String, by merger: Merger) throws {
    let parts: (model: String, id: String) = name.modelAndID
    self.merger = merger
    id = parts.id
    table = merger.tables[parts.model]
    notes = try LocalWrites(of: name, on: merger.connection)
    row = try table?.values(of: id)
    stored = try Entry(name, on: merger.connection)
    entry = stored
    lastRow = notes.lastValues(of: row) ?? stored.remains
    guard stored.isStored || notes.removal != nil || !notes.writes.isEmpty else { return }
    try connection.each(
      "SELECT target, isFinal FROM \(SyncTables.waiting) WHERE name = ?", [.text(name)]
    ) { storedWaits[$0.values()[0].text ?? ""] = $0.integer(1) == 1 }
  }

  /// Runs a merge of records, and keeps its conflicts.
  mutating func merging(_ body: (inout RecordMerge) throws -> Record) rethrows -> Record? {
    guard let table else { return nil }
    var merge = RecordMerge(table: table, id: id)
    let result: Record = try body(&merge)
    conflicts += merge.conflicts
    return result
  }

  mutating func takeInLocalWrites() throws {
    let before: SyncedTable.Values = notes.undone(in: row)
    entry.fill(from: before)
    guard let table else { return }
    migrateEntry(beside: before, in: table)
    guard let after = notes.lastValues(of: row) else {
      // A row that has gone in a way that left no note is no order to delete it everywhere. Its
      // values have gone with it, so nothing is left to send either.
      if entry.isShown { entry.forgetRecords() }
      return endFinalWaits(shown: [:], in: table)
    }
    if !notes.isEmpty { entry.refusal = nil }

    if entry.isShown {
      let previous: Record = entry.current
      entry.takeInEdits(notes, from: before, to: after, in: table)
      entry.forgetUndoneChanges(in: table)
      // A deleted row may be shown for a while, and an edit then calls its delete off.
      let isEdited: Bool = RecordMerge(table: table, id: id).isEdited(
        entry.current, since: previous)
      if previous.isDeleted, isEdited { revive() }
    } else if notes.addedAt == nil, entry.current.isDeleted {
      entry.takeInRestoration(notes, of: after, in: table)
      entry.forgetUndoneChanges(in: table)
      isRevived = true
    } else {
      try takeInAdd(of: after, in: table)
    }
    if let time = notes.reinstatedAt {
      entry.takeInBackup(at: time, in: table)
      isRevived = true
    }
    if row == nil, let removal = notes.removal { try takeIn(removal, in: table) }
    endFinalWaits(shown: row ?? [:], in: table)
  }

  mutating func revive() {
    entry.current.state = .alive
    entry.current.keepsValues = false
    isRevived = true
  }

  /// The store may have a record with this id already: a deleted one, or one that it could not show.
  private mutating func takeInAdd(of values: SyncedTable.Values, in table: SyncedTable) throws {
    let old: Record = entry.current
    entry.takeInAdd(notes, of: values, place: try table.key(ofRowNamed: id) ?? 0, in: table)
    guard old.state != .absent else { return }
    let isDeletedHere: Bool = old.isDeleted && !entry.shared.isDeleted
    try join(with: old, isFirstRound: !isDeletedHere && merger.isFirstRound())
    // The server has the old row, so the new one is a change of that.
    if entry.shared.isAlive { entry.firstValues = nil }
  }

  /// Merges the row that this device has added with another record of its id.
  mutating func join(with other: Record, isFirstRound: Bool) throws {
    let mine: Record = entry.current
    let firstValues: SyncedTable.Values = entry.firstValues ?? [:]
    let joined: Record? = merging {
      $0.join(mine, addedWith: firstValues, with: other, isFirstRound: isFirstRound)
    }
    entry.current = joined ?? other
    if other.isDeleted, entry.current.isAlive {
      try SyncTables.endWaiting(for: name, on: connection)
    } else {
      entry.firstValues = nil
    }
  }

  private mutating func takeIn(_ removal: LocalWrites.Removal, in table: SyncedTable) throws {
    let isKnown: Bool = entry.shared.state != .absent || entry.sent != nil
    var isByCascade: Bool = removal.isByCascade && entry.current.hasAllValues
    if !isKnown {
      // A row that has come and gone between two rounds has never been, unless it went with a row
      // that other devices can bring back, or they can bring back one that refers to it.
      isByCascade = try isByCascade && merger.hasKnownAncestor(name)
      guard try isByCascade || merger.isAwaitedByKnownRow(name) else {
        entry.forgetRecords()
        return try SyncTables.endWaiting(for: name, on: connection)
      }
    }
    isRevived = false
    entry.current.state = isByCascade ? .cascaded : .deleted
    entry.current.keepsValues = (isByCascade || table.mayHaveChildren) && entry.current.hasAllValues
  }

  /// Where a new row has taken a deleted one's id, what went with the old one is gone for good.
  private mutating func endFinalWaits(shown: SyncedTable.Values, in table: SyncedTable) {
    let finals = Set<String>(storedWaits.filter(\.value).keys)
    guard !finals.isEmpty else { return }
    let values: SyncedTable.Values = entry.current.values
    let lost: Set<String> = finals.subtracting(table.looseTargets(of: shown))
    for (name, value) in table.releasing(lost, from: values) {
      entry.current.fields[name]?.value = value
    }
    let hasLostParent: Bool =
      !entry.current.hasAllValues || !finals.isDisjoint(with: table.parents(of: values))
    if entry.current.state == .cascaded, hasLostParent {
      entry.current.state = .deleted
      entry.current.keepsValues = false
    }
  }

  mutating func save() throws {
    let wasPending: Bool = stored.turn != .never
    let isPending: Bool = entry.turn != .never
    entry.expires = entry.current.keepsValues ? entry.expires ?? merger.now + Merger.month : nil
    entry.remains = nil
    if row == nil, entry.current.isAlive || entry.current.keepsValues || isPending {
      entry.remains = (lastRow ?? [:]).merging(entry.current.values) { $1 }
    } else if row == nil {
      // If this device deleted it, an undo will need the properties that only a newer app knows.
      let unknown: SyncedTable.Values = entry.current.values.filter {
        table?.shares($0.key) == false
      }
      entry.remains = wasPending ? unknown : nil
      entry.shared = entry.shared.asSent
      entry.shared.fill(from: entry.remains ?? [:])
      entry.current = entry.shared
    }
    if entry.remains?.isEmpty == true { entry.remains = nil }
    if entry.current.state != .absent || entry.refusal != nil || entry.held != nil {
      try entry.save(beside: row, on: connection)
    } else if entry.isStored {
      try connection.run("DELETE FROM \(SyncTables.records) WHERE name = ?", [.text(name)])
    }
    try notes.clear(for: name, on: connection)
    try saveConflicts()
    try saveWaits(isPending: isPending)
    try tellRelatives()
  }
}

extension Entry {
  fileprivate mutating func forgetRecords() {
    shared = Record()
    sent = nil
    current = Record()
    firstValues = nil
    version = .null
  }
}
