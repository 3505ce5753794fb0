#if canImport(CloudKit)
  import CloudKit
  import RosterSync

  /// A store's progress in syncing with a zone. It is saved in the store, as the ledger's state.
  struct EnginePlace: Codable {
    /// The zone's epoch, which changes if the zone is deleted and made again.
    let epoch: String
    /// The engine's own saved state; nil until it has reported one.
    var engine: CKSyncEngine.State.Serialization?
    /// A new value for each save, so that a session can tell whether another session has synced the
    /// store in the meantime.
    var mark: UUID = .init()
  }

  extension EnginePlace {
    init?(_ state: Data) {
      guard let place = try? JSONDecoder().decode(EnginePlace.self, from: state) else { return nil }
      self = place
    }
  }

  /// Runs one `CKSyncEngine`, with automatic sync turned off, and acts as its delegate. The engine
  /// is given no list of pending changes: each batch is read from the store.
  actor EngineSession: CKSyncEngineDelegate {
    private let database: CKDatabase
    private let zone: CKRecordZone.ID
    private let user: CKRecord.ID
    private let ledger: SyncLedger
    private var place: EnginePlace
    private var engine: CKSyncEngine?
    /// The first error. Once it is set, nothing more is sent, and the engine's state is not saved.
    private var failure: (any Error)?
    /// The rows of the batch that is being sent, by record id.
    private var sent: [CKRecord.ID: SyncRecord] = [:]
    /// Whether the current call to `sendChanges()` has sent a batch.
    private var hasSent: Bool = false
    /// True until a session that began with no saved state has fetched the whole zone. Every row
    /// that the server lacks is sent after that fetch.
    private var isComparing: Bool
    private let assets: URL = .temporaryDirectory.appending(path: "roster-assets-\(UUID())")

    init(
      _ database: CKDatabase, zone: CKRecordZone.ID, user: CKRecord.ID, place: EnginePlace,
      ledger: SyncLedger
    ) {
      self.database = database
      self.zone = zone
      self.user = user
      self.place = place
      self.ledger = ledger
      isComparing = place.engine == nil
    }

    /// Whether this session can run another round: it has not failed, and the store still holds the
    /// state that it last saved.
    func canGoOn(from stored: EnginePlace?) -> Bool { failure == nil && stored?.mark == place.mark }

    func end() {
      failure = failure ?? CancellationError()
      engine = nil
    }

    /// Runs one round: fetches the server's changes, and then sends until nothing is pending.
    func run() async throws {
      if engine == nil {
        try await keep(place.engine)
        var settings = CKSyncEngine.Configuration(
          database: database, stateSerialization: place.engine, delegate: self)
        settings.automaticallySync = false
        engine = CKSyncEngine(settings)
      }
      defer { try? FileManager.default.removeItem(at: assets) }
      try await engine?.fetchChanges(CKSyncEngine.FetchChangesOptions(scope: .zoneIDs([zone])))
      isComparing = false
      repeat {
        if let failure { throw failure }
        hasSent = false
        engine?.state.hasPendingUntrackedChanges = true
        // A partial failure is not an error here, since `handleEvent` has dealt with each record
        // that failed.
        do { try await engine?.sendChanges() } catch let error as CKError
          where error.code == .partialFailure
        {}
      } while hasSent || failure != nil
    }

    func handleEvent(_ event: CKSyncEngine.Event, syncEngine: CKSyncEngine) async {
      guard failure == nil else { return }
      do {
        switch event {
        case .stateUpdate(let update): try await keep(update.stateSerialization)
        case .accountChange(let change):
          if case .signIn(let current) = change.changeType, current == user { break }
          throw SyncError(.unavailable, "The iCloud account has changed during a sync.")
        case .fetchedRecordZoneChanges(let changes): try await receive(changes)
        case .didFetchRecordZoneChanges(let ending): if let error = ending.error { throw error }
        case .sentRecordZoneChanges(let outcome): try await receive(outcome)
        default: break
        }
      } catch {
        failure = error
      }
    }

    func nextRecordZoneChangeBatch(
      _ context: CKSyncEngine.SendChangesContext, syncEngine: CKSyncEngine
    ) async
      -> CKSyncEngine.RecordZoneChangeBatch?
    {
      guard failure == nil else { return nil }
      do {
        try? FileManager.default.removeItem(at: assets)
        // These limits are well within CloudKit's, which are 400 records and 2 MB for a request.
        let pending: [SyncRecord] = try await ledger.pending(limit: 200, bytes: 1 << 20)
        let records: [CKRecord] = try pending.map {
          try CKRecord.make(from: $0, in: zone, assets: assets)
        }
        sent = Dictionary(zip(records.map(\.recordID), pending)) { $1 }
        guard !records.isEmpty else { return nil }
        hasSent = true
        return CKSyncEngine.RecordZoneChangeBatch(recordsToSave: records, atomicByZone: false)
      } catch {
        failure = error
        return nil
      }
    }

    /// Saves the engine's state in the store.
    private func keep(_ state: CKSyncEngine.State.Serialization?) async throws {
      place = EnginePlace(epoch: place.epoch, engine: state)
      try await ledger.receive([], state: JSONEncoder().encode(place))
    }

    private func receive(_ changes: CKSyncEngine.Event.FetchedRecordZoneChanges) async throws {
      try await receive(
        copies: changes.modifications.map(\.record).filter { $0.recordID.zoneID == zone })
      // Roster never deletes a record, so someone else has. A record's id is a hash, and does not
      // say which row it held. So start again, and compare every row with the server.
      guard !isComparing, changes.deletions.contains(where: { $0.recordID.zoneID == zone }) else {
        return
      }
      try await ledger.reset()
      throw SyncError(
        .unavailable, "Records were deleted from iCloud by hand. The next round sends them again.")
    }

    /// Merges the server's copies into the store. Those with assets are merged one at a time, so
    /// that few large payloads are in memory at once.
    private func receive(copies: [CKRecord]) async throws {
      var small: [SyncRecord] = []
      for copy in copies {
        guard let name = copy.rowName else { continue }
        guard let record = try copy.syncRecord(named: name) else {
          try await ledger.refuse(name, because: "it is past the limit for one row")
          continue
        }
        if record.payload.count > CKRecord.inlineLimit {
          try await ledger.receive([record])
        } else {
          small.append(record)
        }
      }
      try await ledger.receive(small)
    }

    private func receive(_ outcome: CKSyncEngine.Event.SentRecordZoneChanges) async throws {
      try await ledger.receive(
        outcome.savedRecords.compactMap { saved in
          sent[saved.recordID].map {
            SyncRecord(name: $0.name, payload: $0.payload, version: saved.systemFields)
          }
        })
      for failed in outcome.failedRecordSaves {
        guard let name = sent[failed.record.recordID]?.name else { continue }
        switch failed.error.code {
        case .serverRecordChanged:
          // Fetch the server's copy, because the one that comes with the error lacks its asset.
          let copy: CKRecord = try await database.record(for: failed.record.recordID)
          if copy.rowName == name {
            try await receive(copies: [copy])
          } else {
            try await ledger.refuse(name, because: "the server's copy is malformed")
          }
        case .unknownItem:
          // A nil version tells the ledger that the server does not have this record.
          try await ledger.receive([SyncRecord(name: name, payload: Data(), version: nil)])
        case .limitExceeded, .invalidArguments, .serverRejectedRequest:
          try await ledger.refuse(
            name, because: "iCloud refuses it (\(failed.error.localizedDescription))")
        default: throw failed.error
        }
      }
    }
  }
#endif
