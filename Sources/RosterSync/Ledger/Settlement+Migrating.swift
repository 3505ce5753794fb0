import RosterStore

extension Settlement {
  /// Takes the entry's records through the migrations that the table has had since it was saved. A
  /// row and its base that were equal stay equal, so there is nothing new to send.
  ///
  /// `before` is the migrated row, without the writes that have yet to be taken in.
  mutating func migrateEntry(beside before: SyncedTable.Values, in table: SyncedTable) {
    let records: [Record?] = [entry.shared, entry.sent, entry.current]
    guard records.contains(where: { $0?.lacksMigrations(of: table) == true }) else { return }
    if entry.isShown, entry.current.lacksMigrations(of: table) {
      // A record leaves out a new property that has its default value, but the table's transform
      // has read it. If that has changed the outcome, the other devices have to be told.
      for (name, value) in stored.remains ?? [:] where entry.current.fields[name] == nil {
        entry.current.fields[name] = Record.Field(stamp: 0, value: value)
      }
    }
    if !entry.isShown { lastRow = notes.lastValues(of: row) }
    var added: Record? = entry.firstValues.map { firstValues in
      var added: Record = entry.current
      for (name, field) in added.fields where field.isEdited {
        added.fields[name]?.value = firstValues[name]
      }
      return added
    }

    added?.migrate(id: id, in: table)
    let varying: Set<String> = entry.shared.migrate(id: id, in: table).varying
      .union(entry.current.migrate(id: id, in: table).varying)
    entry.sent?.migrate(id: id, in: table)

    // The table has its own outcome of a transform that differs from run to run. That is sent, and
    // stands unless another device's has got there first.
    for name in varying {
      let value: SQLValue? =
        (entry.isShown ? before[name] : nil) ?? entry.current.fields[name]?.value
      entry.shared.fields[name]?.value = value
      entry.sent?.fields[name]?.value = value
      entry.current.fields[name]?.value = value
      if entry.shared.isAlive { entry.isAhead = true }
    }
    guard let added else { return }
    entry.firstValues = added.values.filter { entry.current.fields[$0.key]?.isEdited == true }
    for (name, value) in entry.firstValues ?? [:] {
      entry.current.fields[name]?.origin = table.digest(of: value, in: name)
    }
  }

  /// The server's copy, brought up to this app's version. Nil if it cannot be, and is held instead.
  /// `varies` says that the server has to be told what a transform has filled in.
  mutating func migrated(_ copy: Record, from payload: Payload) -> (record: Record, varies: Bool)? {
    guard let table else { return (copy, false) }
    entry.needsUpdate = copy.isFromNewerApp(than: table)
    var record: Record = copy
    let outcome: (varying: Set<String>, failure: String?) =
      entry.needsUpdate ? ([], nil) : record.migrate(id: id, in: table)
    guard !entry.needsUpdate, outcome.failure == nil else {
      entry.held = payload.bytes
      entry.refusal = outcome.failure.map { "the server's copy cannot be migrated (\($0))" }
      return nil
    }
    // What was filled in before stays, unless what it is made from has been edited.
    for name in outcome.varying {
      guard let known = entry.shared.fields[name], known.value != nil,
        known.stamp >= record.fields[name]?.stamp ?? 0
      else { continue }
      record.fields[name]?.value = known.value
    }
    return (record, !outcome.varying.isEmpty && record.isAlive)
  }
}

extension SyncScope {
  /// Call it for a store or a record from db2a876.
  func checkMarker() throws {
    guard enrolment.history.lacksMarker else { return }
    throw RosterError(
      .needsMigration,
      """
      Some rows were synced by an earlier Roster, and do not say which migrations they have had. Sync has \
      stopped, and has changed nothing. In the list of migrations, after those that your app had shipped \
      by then, write:
          .earlierSync,
      """)
  }
}
