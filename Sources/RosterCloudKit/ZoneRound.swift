#if canImport(CloudKit)
  import CloudKit
  import RosterSync

  /// One sync round with a zone. It has four stages:
  ///
  /// 1. Check that the zone has not been made anew. If it has, start from nothing.
  /// 2. Subscribe to the database, once for each life of the zone.
  /// 3. Fetch the changes since the last round, and merge them.
  /// 4. Send the pending records.
  struct ZoneRound {
    /// How far a store has got with a zone. It is the ledger's state.
    private struct Progress: Codable {
      let epoch: String
      /// The archived change token. Nil until the first page has been fetched.
      var token: Data?
      var isSubscribed: Bool?
      /// Whether the whole zone has been fetched once. Until then, each row is being compared anyway.
      var hasCaughtUp: Bool?
    }

    let database: CKDatabase
    let zone: CKRecordZone.ID
    let ledger: SyncLedger
    private var progress: Progress

    init(_ database: CKDatabase, zone: CKRecordZone.ID, ledger: SyncLedger) async throws {
      self.database = database
      self.zone = zone
      self.ledger = ledger
      let stored: Progress? = try await ledger.state().flatMap {
        try? JSONDecoder().decode(Progress.self, from: $0)
      }
      let epoch: ZoneEpoch = try await .current(
        of: zone, in: database, known: stored.map { ZoneEpoch(text: $0.epoch) })
      if let stored, stored.epoch == epoch.text {
        progress = stored
      } else {
        progress = Progress(epoch: epoch.text)
        try await startOver()
      }
    }

    mutating func run() async throws {
      if progress.isSubscribed != true { try await subscribe() }
      while try await fetchPage() {}
      try await sendPending()
    }

    /// Forgets what the server was believed to have. The next fetch compares every row.
    private mutating func startOver() async throws {
      progress.token = nil
      progress.hasCaughtUp = false
      try await ledger.reset()
      try await saveProgress()
    }

    private func saveProgress() async throws {
      try await ledger.receive([], state: JSONEncoder().encode(progress))
    }

    private mutating func subscribe() async throws {
      let subscription = CKDatabaseSubscription(subscriptionID: "Roster")
      subscription.notificationInfo = CKSubscription.NotificationInfo(
        shouldSendContentAvailable: true)
      _ = try await database.save(subscription)
      progress.isSubscribed = true
      try await saveProgress()
    }

    /// Returns whether there is more to fetch.
    private mutating func fetchPage() async throws -> Bool {
      let token: CKServerChangeToken? = try progress.token.flatMap {
        try NSKeyedUnarchiver.unarchivedObject(ofClass: CKServerChangeToken.self, from: $0)
      }
      do {
        let page = try await database.recordZoneChanges(
          inZoneWith: zone, since: token, desiredKeys: CKRecord.rowFields)
        try await receive(page.modificationResultsByID.values.map { try $0.get().record })
        // Roster never deletes a row's record, so someone else has. A record's id is a hash, and does
        // not say which row it held.
        let hasLostRows: Bool = page.deletions.contains { $0.recordType != ZoneAssets.recordType }
        guard progress.hasCaughtUp != true || !hasLostRows else {
          try await startOver()
          return true
        }
        progress.token = try NSKeyedArchiver.archivedData(
          withRootObject: page.changeToken, requiringSecureCoding: true)
        if !page.moreComing { progress.hasCaughtUp = true }
        try await saveProgress()
        return page.moreComing
      } catch let error as CKError where error.code == .changeTokenExpired && token != nil {
        try await startOver()
        return true
      }
    }

    /// Merges the server's copies into the store. Those with assets are merged one at a time, so
    /// that few large payloads are in memory at once.
    func receive(_ copies: [CKRecord]) async throws {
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
  }
#endif
