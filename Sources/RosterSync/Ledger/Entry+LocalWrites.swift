import RosterStore

/// Takes this device's writes into `current`.
extension Entry {
  /// The row as its writes have left it. `before` is how the table last showed it.
  mutating func takeInEdits(
    _ notes: LocalWrites, from before: SyncedTable.Values, to after: SyncedTable.Values,
    in table: SyncedTable
  ) {
    addFilledValues(from: before, in: table)
    guard !notes.isEmpty else { return }
    // A row that was removed and came back has no notes of what differs.
    let comeback: Int64? = notes.removal == nil ? nil : notes.addedAt ?? notes.restoredAt
    for name in table.sharedProperties {
      let write: LocalWrites.PropertyWrite? = notes.writes[name]
      guard let value = write?.meant ?? after[name], !table.isSame(value, before[name], in: name)
      else { continue }
      let time: Int64 =
        write?.meant == nil ? max(write?.time ?? 0, comeback ?? 0) : write?.time ?? 0
      self.write(value, to: name, at: time, in: table)
    }
    if let time = notes.addedAt, notes.removal != nil {
      current.addedAt = max(time, current.addedAt + 1)
    }
  }

  /// What a migration or `init()` has given a new property is sent, unless every device has it.
  mutating func addFilledValues(from row: SyncedTable.Values, in table: SyncedTable) {
    for name in table.sharedProperties where current.fields[name] == nil {
      guard let value = row[name], !table.isSame(value, table.constantDefaults[name], in: name)
      else { continue }
      current.fields[name] = Record.Field(stamp: 0, value: value)
    }
  }

  /// Makes `current` a new row, with the values that it was added with and the edits since.
  mutating func takeInAdd(
    _ notes: LocalWrites, of row: SyncedTable.Values, place: Int64, in table: SyncedTable
  ) {
    let time: Int64 = max(notes.addedAt ?? notes.restoredAt ?? 0, 1)
    current = Record(state: .alive, addedAt: time, place: max(place, 0), saves: shared.saves)
    for stage in table.stages { current.migrations[stage.id] = stage.doesMoreThanFill }
    firstValues = [:]
    current.fields.reserveCapacity(row.count)
    for name in table.sharedProperties {
      guard let write = notes.writes[name] else {
        current.fields[name] = Record.Field(stamp: time, value: row[name])
        continue
      }
      let value: SQLValue? = write.meant ?? row[name]
      let first: SQLValue? = write.time > 0 ? notes.oldValues[name] ?? nil : nil
      current.fields[name] = Record.Field(stamp: time, value: first ?? value)
      if let value, let first, !table.isSame(first, value, in: name) {
        self.write(value, to: name, at: write.time, in: table)
      }
    }
  }

  /// For a row that an undo has put back after its delete was taken in. It is the same row, so where
  /// the records have forgotten its values, those that it came back with are the base.
  mutating func takeInRestoration(
    _ notes: LocalWrites, of row: SyncedTable.Values, in table: SyncedTable
  ) {
    let restored: SyncedTable.Values = row.merging(notes.undone(in: row)) { $1 }
    shared.fill(from: restored)
    sent?.fill(from: restored)
    current.fill(from: restored)
    current.dropFieldsWithoutValues()
    takeInEdits(notes, from: restored, to: row, in: table)
    current.state = .alive
    current.keepsValues = false
  }

  /// For a row of a backup that has been restored. Each value is an edit, even where it is the base's,
  /// since the user wants it in place of whatever other devices have made of it.
  mutating func takeInBackup(at time: Int64, in table: SyncedTable) {
    for (name, field) in current.fields where table.shares(name) {
      current.fields[name]?.stamp = max(time, field.stamp + 1)
      if !field.isEdited || firstValues != nil {
        current.fields[name]?.origin = Record.Field.unknownOrigin
      }
      firstValues?[name] = nil
      shared.fields[name]?.value = nil
    }
    current.addedAt = max(time, current.addedAt + 1)
    current.state = .alive
    current.keepsValues = false
  }

  /// Forgets each change that has been undone. That has to wait while a save's fate is unknown, since
  /// the undoing is a change if the save was accepted.
  mutating func forgetUndoneChanges(in table: SyncedTable) {
    guard sent == nil, firstValues == nil else { return }
    for (name, field) in current.fields where field != shared.fields[name] {
      let old: SQLValue? =
        shared.fields[name]?.value
        ?? (shared.fields[name] == nil ? table.constantDefaults[name] : nil)
      if old != nil, table.isSame(field.value, old, in: name) {
        current.fields[name] = shared.fields[name]
      }
    }
  }

  /// A `time` of 0 says that no person wrote it.
  private mutating func write(
    _ value: SQLValue, to name: String, at time: Int64, in table: SyncedTable
  ) {
    var field: Record.Field =
      current.fields[name] ?? Record.Field(stamp: 0, value: table.constantDefaults[name])
    if time > 0 {
      if !field.isEdited {
        field.origin = table.digest(of: field.value, in: name)
        firstValues?[name] = field.value
      }
      field.stamp = max(time, field.stamp + 1)
    }
    field.value = value
    current.fields[name] = field
  }
}
