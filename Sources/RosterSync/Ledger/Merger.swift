import RosterStore

/// Brings rows, their records and the server's copies together, inside one write.
final class Merger {
  let connection: Connection
  /// The tables of all the models that the store syncs, by key.
  let tables: [String: SyncedTable]
  let scope: SyncScope
  /// Milliseconds since 1970.
  let now: Int64
  /// Whether this write has noted that a record has opened with the synchronizer's key.
  var hasProvenKey: Bool = false
  /// Whether any of the server's records names an asset. Nil until that is needed.
  var hasListings: Bool?
  /// Read once it is needed.
  private var knownIdentity: DeviceIdentity?

  init(_ connection: Connection, tables: [String: SyncedTable], scope: SyncScope, now: Int64) {
    self.connection = connection
    self.tables = tables
    self.scope = scope
    self.now = now
  }

  /// Whether the store has never finished a round.
  func isFirstRound() throws -> Bool { try connection.setting("lastSynced").isNull }

  func identity() throws -> DeviceIdentity {
    let identity: DeviceIdentity = try knownIdentity ?? DeviceIdentity(on: connection)
    knownIdentity = identity
    return identity
  }

  func setIdentity(_ identity: DeviceIdentity) throws {
    try identity.save(on: connection)
    knownIdentity = identity
  }

  /// Takes in this device's writes to a row, lets `step` change its entry, and then makes the table
  /// show the outcome. `afterPlacing` has the last word on the entry, and must leave the row alone.
  @discardableResult
  func settle(
    _ name: String, _ step: (inout Settlement) throws -> Void = { _ in },
    afterPlacing: (inout Entry) -> Void = { _ in }
  ) throws -> Entry {
    try releasingTemporaries {
      var settlement = try Settlement(of: name, by: self)
      try settlement.takeInLocalWrites()
      try settlement.mergeHeldCopy()
      try step(&settlement)
      try settlement.place()
      afterPlacing(&settlement.entry)
      try settlement.save()
      return settlement.entry
    }
  }

  func note(_ doubt: SyncTables.Doubt, for name: String) throws {
    try connection.run("\(SyncTables.sqlDoubt(doubt)) (SELECT ? AS name)", [.text(name)])
  }

  /// Notes a doubt for each row that waits for this one.
  func note(_ doubt: SyncTables.Doubt, forRowsAwaiting name: String) throws {
    try connection.run(
      "\(SyncTables.sqlDoubt(doubt)) \(SyncTables.waiting) WHERE target = ?", [.text(name)])
  }

  /// The next row that has this doubt.
  func firstRow(with doubt: SyncTables.Doubt) throws -> String? {
    try connection.first(
      "SELECT name FROM \(SyncTables.doubts) WHERE doubt = \(doubt.rawValue) \(scope.sqlAndIsInScope) LIMIT 1"
    )?[0].text
  }

  func clear(_ doubt: SyncTables.Doubt, of name: String) throws {
    try connection.run(
      "DELETE FROM \(SyncTables.doubts) WHERE doubt = ? AND name = ?",
      [.integer(doubt.rawValue), .text(name)])
  }

  /// Settles one row that is in doubt, other than an undecided delete. False if there is none.
  func settleNextDoubt() throws -> Bool {
    for doubt in [SyncTables.Doubt.calledBack, .surroundings, .expired] {
      guard let name = try firstRow(with: doubt) else { continue }
      try clear(doubt, of: name)
      try settle(name) { settlement in
        if doubt == .calledBack { try settlement.reviveIfCascadeIsOff() }
        if doubt == .expired { try settlement.expire() }
      }
      return true
    }
    return false
  }
}

extension Connection {
  func setting(_ name: String) throws -> SQLValue {
    try first("SELECT value FROM \(SyncTables.settings) WHERE name = ?", [.text(name)])?[0] ?? .null
  }

  func set(_ name: String, to value: SQLValue) throws {
    try run("REPLACE INTO \(SyncTables.settings) VALUES (?, ?)", [.text(name), value])
  }
}
