import RosterStore

extension Merger {
  static let tooLarge: String =
    "it is past the limit of \(SyncRecord.sizeLimit >> 20) MiB for one row"

  /// Takes the server's copy of a record: one that was fetched, accepted, or in a save's way.
  func receive(_ record: SyncRecord) throws {
    guard !SharedAssets.isRequest(record.name) else {
      if record.version != nil {
        try SharedAssets(connection: connection).receiveRequest(record.name)
      }
      return
    }
    let payload = Payload(Array(record.payload), named: record.name)
    if record.version != nil { try listAssets(in: payload, of: record.name) }
    guard !scope.hasDropped(record.name) else { return }
    let name: SQLValue = .text(record.name)
    guard let version = record.version.map({ SQLValue.blob(Array($0)) }) else {
      return try connection.run(
        "UPDATE \(SyncTables.records) SET version = NULL, pending = 1, refusal = NULL WHERE name = ?",
        [name])
    }
    guard record.payload.count <= SyncRecord.sizeLimit else {
      return try refuse(record.name, because: Merger.tooLarge)
    }
    if try accept(payload, of: name, as: version) { return }
    guard let copy = payload.record else {
      return try pass(over: payload, of: record.name, version)
    }
    if payload.isOfForm1 { try scope.checkMarker() }
    guard !scope.leavesOut(record.name) else {
      try note(.surroundings, for: record.name)
      return try connection.run(
        """
        INSERT INTO \(SyncTables.records) (name, version, held, pending) VALUES (?1, ?2, ?3, 0) \
        ON CONFLICT DO UPDATE SET version = ?2, held = ?3, refusal = NULL WHERE version IS NOT ?2
        """, [name, version, .blob(payload.bytes)])
    }
    try settle(record.name) { settlement in
      if settlement.entry.held == nil { settlement.entry.refusal = nil }
      guard version != settlement.entry.version else { return }
      settlement.entry.version = version
      try settlement.merge(copy, from: payload)
    }
  }

  /// Notes why a record is not sent. A save of it that was under way has not been accepted.
  func refuse(_ name: String, because cause: String) throws {
    guard !SharedAssets.isRequest(name) else {
      return try SharedAssets(connection: connection).withdrawRequest(name)
    }
    if !scope.leavesOut(name) { try settle(name) { $0.entry.sent = nil } }
    try connection.run(
      """
      INSERT INTO \(SyncTables.records) (name, refusal, pending) VALUES (?1, ?2, 0) \
      ON CONFLICT DO UPDATE SET refusal = ?2
      """, [.text(name), .text(cause)])
  }

  /// The usual end of a save, which needs no look at the row: the server has accepted a live row's
  /// record, and nothing has been taken in since. False for any other copy.
  private func accept(_ payload: Payload, of name: SQLValue, as version: SQLValue) throws -> Bool {
    let test =
      "name = ?1 AND sentSum = ?2 AND changed ISNULL AND remains ISNULL AND isShown AND held ISNULL"
    let arguments: [SQLValue] = [name, .integer(payload.sum)]
    guard
      try connection.first("SELECT 1 FROM \(SyncTables.records) WHERE \(test)", arguments) != nil,
      payload.isIntact
    else { return false }
    try connection.run(
      """
      UPDATE \(SyncTables.records) SET (shared, sent, sentSum, added, version, pending, isAhead, refusal) \
      = (sent, NULL, NULL, NULL, ?2, 0, 0, NULL) WHERE name = ?1
      """, [name, version])
    return true
  }

  /// A copy that is damaged is replaced, if this device has the record. Any other that cannot be read
  /// is never overwritten, since it may hold values that only a later Roster knows.
  private func pass(over payload: Payload, of name: String, _ version: SQLValue) throws {
    guard payload.isDamaged else {
      return try refuse(name, because: "the server's copy is malformed, or from a later Roster")
    }
    try replaceDamagedCopy(of: name, version)
  }

  func replaceDamagedCopy(of name: String, _ version: SQLValue) throws {
    let entry: Entry? = scope.leavesOut(name) ? nil : try settle(name)
    guard let entry, entry.current.state != .absent else {
      return try refuse(name, because: "the server's copy is damaged")
    }
    try settle(name) { settlement in
      settlement.entry.version = version
      settlement.entry.isAhead = true
      settlement.entry.refusal = nil
    }
  }
}

extension Settlement {
  mutating func mergeHeldCopy() throws {
    guard table != nil, let payload = entry.held.map({ Payload($0, named: name) }) else { return }
    if let copy = payload.record { try merge(copy, from: payload) }
  }

  /// Makes the server's copy the base, and keeps this device's changes on top of it.
  fileprivate mutating func merge(_ received: Record, from payload: Payload) throws {
    if entry.held.take() != nil { entry.refusal = nil }
    guard let (copy, varies) = migrated(received, from: payload) else { return }
    try learnFateOfSave(from: copy)
    let base: Record = entry.shared
    let isCopyBehind: Bool = !copy.includes(base)
    entry.isAhead = isCopyBehind || varies
    // A server that has been restored from a backup has nothing to teach this device.
    if isCopyBehind, base.includes(copy) { return }
    guard table != nil || !isCopyBehind else {
      entry.held = payload.bytes
      return
    }

    var theirs: Record = copy
    // This device may need its own values of the row, to call the delete off.
    if theirs.isDeleted, !theirs.keepsValues { theirs.recall(from: base, in: table) }
    if isCopyBehind { theirs = merging { [theirs] in $0.unite(base, theirs) } ?? theirs }
    if theirs != base { entry.sent = nil }
    if let table { entry.forgetUndoneChanges(in: table) }

    let mine: Record = entry.current
    if entry.firstValues != nil {
      try join(with: theirs, isFirstRound: merger.isFirstRound() && base.state == .absent)
    } else {
      entry.current = merging { [theirs] in $0.rebase(mine, from: base, onto: theirs) } ?? theirs
    }
    entry.shared = theirs
    let wasDeleted: Bool = theirs.isDeleted || (mine.isDeleted && mine != base)
    if entry.current.isAlive, wasDeleted, entry.firstValues == nil { isRevived = true }
  }

  /// If the copy has this device's last save in it, that save is the base from now on.
  private mutating func learnFateOfSave(from copy: Record) throws {
    var identity: DeviceIdentity = try merger.identity()
    let own: Int64 = identity.device
    if let sent = entry.sent {
      // A later number under this device's id is another store's save, and says nothing of this one.
      let isAccepted: Bool = sent.saves.allSatisfy { device, number in
        device == own ? copy.saves[own] == number : copy.saves[device] ?? 0 >= number
      }
      if isAccepted {
        if sent.isAlive || sent.addedAt == entry.current.addedAt { entry.firstValues = nil }
        entry.shared = sent
        entry.current.saves = sent.saves
        entry.sent = nil
      }
    }
    // A copy of this store, which could not tell that it is one, has saved under the same id.
    guard copy.saves[own] ?? 0 > entry.shared.saves[own] ?? 0 else { return }
    identity.renew()
    try merger.setIdentity(identity)
  }
}
