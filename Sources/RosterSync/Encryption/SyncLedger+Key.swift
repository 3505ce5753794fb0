import Foundation
import RosterStore

/// A record from the server, as far as this device's key opens it.
enum Arrival: Sendable {
  case keyRecord(SyncRecord)
  /// It has its true name and payload. `alias` is the server's name for it, if that is another.
  case readable(SyncRecord, alias: String?)
  /// It does not open, or says only that the server lacks it. It has the server's name.
  case closed(SyncRecord)
}

/// All that a service gets from the ledger is sealed here, and all that it passes in is opened here.
/// So no service has to know of keys.
extension SyncLedger {
  var keyRecord: KeyRecord { KeyRecord(for: cipher) }

  /// Throws `wrongKey` if the store has been synced with this server under another key.
  @discardableResult
  func checkKey() async throws -> ServerKey {
    let known: ServerKey = try await controller.readSync(ServerKey.init)
    try known.check(keyRecord)
    return known
  }

  /// Checks the key before anything is written on either side. `record` is the payload of the
  /// server's key record, if it has one, and `names` are those of some of its other records.
  func checkKey(against record: Data?, beside names: [String]) throws {
    if let record { return try keyRecord.check(against: KeyRecord(payload: record)) }
    for name in names where Cipher.isAlias(name) != (cipher != nil) {
      try keyRecord.check(against: Cipher.isAlias(name) ? .unknown : .clear)
    }
  }

  /// The key record, if it has to be saved before any other. Call it once all has been fetched.
  func unsentKeyRecord() async throws -> SyncRecord? {
    let known: ServerKey = try await checkKey()
    guard known.needsRecord, !isKeyRecordRefused.current else { return nil }
    if known.hasOnlyStrangers {
      let hasClearRows: Bool = try await controller.readSync {
        try $0.first("SELECT 1 FROM \(SyncTables.records) WHERE name GLOB '/*/*'") != nil
      }
      try keyRecord.check(against: hasClearRows ? .clear : .unknown)
    }
    return SyncRecord(name: KeyRecord.name, payload: keyRecord.payload, version: nil)
  }

  /// Undoes a fetch in which no record opened.
  func forgetStrangers() async throws {
    guard try await controller.readSync(ServerKey.init).hasOnlyStrangers else { return }
    try await write { try ServerKey.forgetStrangers(on: $0.connection) }
  }

  /// Throws `wrongKey` for the key record of another key.
  func open(_ record: SyncRecord) throws -> Arrival {
    guard record.name != KeyRecord.name else {
      if record.version != nil { try keyRecord.check(against: KeyRecord(payload: record.payload)) }
      return .keyRecord(record)
    }
    guard let cipher else {
      return Cipher.isAlias(record.name) ? .closed(record) : .readable(record, alias: nil)
    }
    guard let (name, payload) = cipher.open(record.payload, as: record.name) else {
      return .closed(record)
    }
    return .readable(
      SyncRecord(name: name, payload: Data(payload), version: record.version), alias: record.name)
  }

  /// `aliases` has the server's name for each record.
  func seal(_ records: [SyncRecord], as aliases: [String]) throws -> [SyncRecord] {
    guard let cipher else { return records }
    return try zip(records, aliases).map { record, alias in
      SyncRecord(
        name: alias, payload: try cipher.seal(record.payload, named: record.name, as: alias),
        version: record.version)
    }
  }

  /// The true name of a record that a service names. Nil if this store has never sent or opened it.
  func trueName(of name: String, on connection: Connection) throws -> String? {
    guard cipher != nil else { return Cipher.isAlias(name) ? nil : name }
    let sql = "SELECT name FROM \(SyncTables.aliases) WHERE alias = ?"
    return try connection.first(sql, [.text(name)])?[0].text
  }

  func receive(_ arrival: Arrival, with merger: Merger) throws {
    switch arrival {
    case .keyRecord(let record) where record.version == nil:
      try merger.connection.set("hasKeyRecord", to: .null)
    case .keyRecord: try ServerKey.note(keyRecord, hasRecord: true, on: merger.connection)
    case .readable(let record, let alias):
      if let alias { try merger.noteOpened(record.name, as: alias, with: keyRecord) }
      try merger.receive(record)
    case .closed(let record):
      let name: String? = try trueName(of: record.name, on: merger.connection)
      if let name, let version = record.version {
        try merger.replaceDamagedCopy(of: name, .blob(Array(version)))
      } else if let name {
        try merger.receive(SyncRecord(name: name, payload: Data(), version: nil))
      } else if record.version != nil {
        try merger.refuse(
          "/\(record.name)", because: "it is damaged, or was not saved with this device's key")
      } else {
        try merger.forgetStranger(record.name)
      }
    }
  }
}

extension Merger {
  func noteAlias(_ alias: String, of name: String) throws {
    try connection.run(
      "INSERT OR IGNORE INTO \(SyncTables.aliases) VALUES (?, ?)", [.text(alias), .text(name)])
  }

  fileprivate func noteOpened(_ name: String, as alias: String, with key: KeyRecord) throws {
    if !hasProvenKey { try ServerKey.note(key, hasRecord: false, on: connection) }
    hasProvenKey = true
    try noteAlias(alias, of: name)
    // An earlier copy may have been damaged.
    try forgetStranger(alias)
  }

  fileprivate func forgetStranger(_ name: String) throws {
    try connection.run("DELETE FROM \(SyncTables.records) WHERE name = ?", [.text("/\(name)")])
  }
}
