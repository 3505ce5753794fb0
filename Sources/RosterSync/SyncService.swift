import Foundation

/// What a server must do: keep opaque records, refuse a save whose version is stale, and list what
/// has changed. The merge is Roster's.
public protocol SyncService: Sendable {
  /// Runs one round: passes the server's new records to the ledger, and then saves the ledger's
  /// pending records until none is left. Only one round runs at a time for each store.
  func sync(_ ledger: SyncLedger) async throws

  /// Returns when the server may have something new. By default, that is after a minute.
  func waitForChanges(_ ledger: SyncLedger) async throws
}

extension SyncService {
  /// Waits for a minute.
  public func waitForChanges(_ ledger: SyncLedger) async throws {
    try await Task.sleep(for: .seconds(60))
  }
}

/// One row, as a server keeps it.
public struct SyncRecord: Equatable, Sendable {
  /// The most bytes that a payload may have: 64 MiB.
  public static let sizeLimit: Int = 64 << 20

  /// The row's model and id, or under a key a code for them. It may be any text.
  public var name: String
  /// The row's values, which mean nothing to the server.
  public var payload: Data
  /// Tells one state of the server's copy from another. Nil where the server has no copy.
  public var version: Data?

  /// Makes a record.
  public init(name: String, payload: Data, version: Data?) {
    self.name = name
    self.payload = payload
    self.version = version
  }
}
