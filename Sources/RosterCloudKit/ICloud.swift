#if canImport(CloudKit)
  import CloudKit
  @_exported import RosterSync

  /// Syncs through one zone of the user's private iCloud database. Make one for each store.
  ///
  /// It has run only against a test double, and never against iCloud itself.
  public actor ICloud: SyncService {
    private let container: CKContainer
    private let zone: CKRecordZone.ID
    /// Kept between rounds, since an engine may report its state after a round has ended.
    private var session: EngineSession?

    /// Uses the zone of this name, and makes it if it is missing.
    public init(container: CKContainer, zone: String = "Roster") {
      self.container = container
      self.zone = CKRecordZone.ID(zoneName: zone)
    }

    /// For a synchronizer to call.
    public func sync(_ ledger: SyncLedger) async throws {
      do {
        let user: CKRecord.ID = try await currentUser()
        try await ledger.use(account: "the iCloud account \(user.recordName)")
        try await currentSession(of: user, ledger).run()
      } catch {
        // The engine may have fetched changes that were never committed. So discard it, and let the
        // next round start from the state in the store.
        await session?.end()
        session = nil
        throw (error as? CKError).map(SyncError.init) ?? error
      }
    }

    private func currentUser() async throws -> CKRecord.ID {
      let status: CKAccountStatus = try await container.accountStatus()
      guard status != .noAccount, status != .restricted else {
        throw SyncError(.unauthorized, "Nobody is signed in to iCloud, or this app may not use it.")
      }
      return try await container.userRecordID()
    }

    /// Returns the last round's session if it can continue, or else a new one.
    private func currentSession(of user: CKRecord.ID, _ ledger: SyncLedger) async throws
      -> EngineSession
    {
      var place: EnginePlace? = try await ledger.state().flatMap(EnginePlace.init)
      let epoch: String = try await epoch(isFirstRound: place == nil)
      if let session, place?.epoch == epoch, await session.canGoOn(from: place) { return session }
      await session?.end()
      // The zone is new to this store, so forget what the server was believed to have.
      if place?.epoch != epoch {
        try await ledger.reset()
        place = nil
      }
      let session = EngineSession(
        container.privateCloudDatabase, zone: zone, user: user,
        place: place ?? EnginePlace(epoch: epoch), ledger: ledger)
      self.session = session
      return session
    }

    /// Reads the zone's epoch, and first makes the zone if it is missing. The epoch is a random
    /// value that is saved with a new zone, so it changes if the zone is deleted and made again.
    private func epoch(isFirstRound: Bool) async throws -> String {
      let database: CKDatabase = container.privateCloudDatabase
      let id = CKRecord.ID(recordName: "epoch", zoneID: zone)
      do {
        return try await database.record(for: id)["value"] as? String ?? ""
      } catch let error as CKError where error.code == .userDeletedZone && !isFirstRound {
        throw SyncError(
          .accountChanged,
          "The user has deleted this app's data from iCloud. Call adoptAccount() to send it again.")
      } catch let error as CKError
        where [.unknownItem, .zoneNotFound, .userDeletedZone].contains(error.code)
      {
        let record = CKRecord(recordType: "RosterEpoch", recordID: id)
        let value: String = UUID().uuidString
        record["value"] = value
        _ = try await database.save(CKRecordZone(zoneID: zone))
        _ = try await database.save(record)
        return value
      }
    }
  }

  extension SyncError {
    fileprivate init(_ error: CKError) {
      let isFinal: Bool = [.notAuthenticated, .permissionFailure, .missingEntitlement].contains(
        error.code)
      let cause: String =
        error.code == .quotaExceeded ? "The user's storage is full." : error.localizedDescription
      self.init(isFinal ? .unauthorized : .unavailable, "iCloud cannot sync. \(cause)")
    }
  }
#endif
