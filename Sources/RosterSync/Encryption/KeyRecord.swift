import Foundation
import RosterStore

/// The one record that says which key a server's records have, or that they have none.
///
/// A store saves it, with no version, before it sends anything. So of two first devices with
/// different keys, only one gets to send.
struct KeyRecord: Equatable, Sendable {
  static let name: String = "/key"
  static let clear: KeyRecord = .init(for: nil)
  /// Stands for some key that is not this device's.
  static let unknown: KeyRecord = .init(payload: Data())

  let payload: Data

  init(payload: Data) { self.payload = payload }

  init(for cipher: Cipher?) { payload = Data("Roster 1 key \(cipher?.keyCheck ?? "none")".utf8) }

  /// Throws `wrongKey` unless the server's is the same as this.
  func check(against server: KeyRecord) throws {
    guard server != self else { return }
    let cause: String =
      switch (server, self) {
      case (.clear, _):
        """
        This server's database is not encrypted, so a key cannot be turned on for it. Begin a new one, at \
        another address or in another zone, and call adoptAccount().
        """
      case (_, .clear):
        "This store's rows are synced with a key. Give the synchronizer that key."
      default:
        """
        This server's rows are encrypted with another key. Give the synchronizer that one. If it is lost, \
        begin a new database, and call adoptAccount().
        """
      }
    throw SyncError(.wrongKey, "Sync has stopped, and has changed nothing. \(cause)")
  }
}

/// What a store has learnt of its server's key.
struct ServerKey: Sendable {
  /// The key with which this store has read or saved something there.
  let proven: KeyRecord?
  /// Whether the server is known to have its `KeyRecord`.
  let hasRecord: Bool
  /// It stays set when the server is wiped, so that an app which has mislaid its key does not fill
  /// the server again in clear.
  let wasEncrypted: Bool
  /// Whether a record has come that is not of this device's key, and nothing that is.
  let hasOnlyStrangers: Bool

  /// The entries for records that could not be opened. They are named by a slash and the server's name.
  private static let sqlStrangers: String =
    "\(SyncTables.records) WHERE name >= '/' AND name < '0' AND refusal NOTNULL"

  init(on connection: Connection) throws {
    if let noted = try connection.setting("key").blob {
      proven = KeyRecord(payload: Data(noted))
    } else {
      let sql = "SELECT 1 FROM \(SyncTables.records) WHERE version NOTNULL"
      proven = try connection.first(sql) == nil ? nil : .clear
    }
    hasRecord = try !connection.setting("hasKeyRecord").isNull
    wasEncrypted = try !connection.setting("wasEncrypted").isNull
    hasOnlyStrangers =
      try proven == nil && connection.first("SELECT 1 FROM \(ServerKey.sqlStrangers)") != nil
  }

  /// Rows in clear say by themselves that there is no key, and db2a876 made no such record.
  var needsRecord: Bool { !hasRecord && proven != .clear }

  /// Throws `wrongKey` if what is known so far rules this key out.
  func check(_ own: KeyRecord) throws {
    if let proven { try own.check(against: proven) }
    if wasEncrypted, own == .clear { try own.check(against: .unknown) }
  }

  static func note(_ key: KeyRecord, hasRecord: Bool, on connection: Connection) throws {
    try connection.set("key", to: .blob(Array(key.payload)))
    if hasRecord { try connection.set("hasKeyRecord", to: .integer(1)) }
    if key != .clear { try connection.set("wasEncrypted", to: .integer(1)) }
  }

  /// Takes the store back to before it fetched those records, so that the right key will read them.
  static func forgetStrangers(on connection: Connection) throws {
    try connection.execute("DELETE FROM \(sqlStrangers)")
    try connection.set("state", to: .null)
  }
}
