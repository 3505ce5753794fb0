#if canImport(CloudKit)
  import CloudKit
  @_exported import RosterSync

  /// Syncs through one zone of the user's private iCloud database. Make one for each store.
  ///
  /// It subscribes to the database's changes. When the silent push arrives, call `syncNow()`.
  ///
  /// It has run only against a test double, and never against iCloud itself.
  public struct ICloud: SyncService {
    private let container: CKContainer
    private let zone: CKRecordZone.ID

    /// Uses the zone of this name, and makes it if it is missing.
    public init(container: CKContainer, zone: String = "Roster") {
      self.container = container
      self.zone = CKRecordZone.ID(zoneName: zone)
    }

    /// Runs one round. A synchronizer calls this.
    public func sync(_ ledger: SyncLedger) async throws {
      do {
        let status: CKAccountStatus = try await container.accountStatus()
        guard status != .noAccount, status != .restricted else { throw SyncError.signedOut }
        let user: CKRecord.ID = try await container.userRecordID()
        try await ledger.use(
          account: "the iCloud account \(user.recordName)",
          assets: ZoneAssets(container: container, zone: zone, user: user.recordName))
        var round = try await ZoneRound(container.privateCloudDatabase, zone: zone, ledger: ledger)
        try await round.run()
      } catch let error as CKError {
        try Task.checkCancellation()
        throw SyncError(error)
      }
    }
  }

  extension SyncError {
    /// The user signs in outside the app, so a started synchronizer has to keep looking.
    fileprivate static let signedOut: SyncError = .init(
      .unauthorized, "Nobody is signed in to iCloud, or this app may not use it.",
      retryAfter: .zero)

    init(_ error: CKError) {
      switch error.code {
      case .notAuthenticated: self = .signedOut
      case .permissionFailure, .missingEntitlement:
        self.init(.unauthorized, "iCloud cannot sync. \(error.localizedDescription)")
      default:
        let cause: String =
          error.code == .quotaExceeded ? "The user's storage is full." : error.localizedDescription
        self.init(
          .unavailable, "iCloud cannot sync. \(cause)",
          retryAfter: error.retryAfterSeconds.map { .seconds($0) })
      }
    }
  }
#endif
