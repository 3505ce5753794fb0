#if canImport(CloudKit)
  import CloudKit
  import RosterSync

  extension ZoneRound {
    func sendPending() async throws {
      // These limits are well within CloudKit's, which are about 400 records and 2 MB for a request.
      while case let rows = try await ledger.pending(limit: 200, bytes: 1 << 20), !rows.isEmpty {
        try await send(rows[...])
      }
    }

    /// CloudKit's limits may change, so a request that is too large is sent in halves.
    private func send(_ rows: ArraySlice<SyncRecord>) async throws {
      do {
        try await save(rows)
      } catch let error as CKError where error.code == .limitExceeded {
        guard rows.count > 1 else {
          for row in rows {
            try await ledger.refuse(row.name, because: "iCloud finds it too large")
          }
          return
        }
        let half: Int = rows.count / 2
        try await send(rows.prefix(half))
        try await send(rows.dropFirst(half))
      }
    }

    private func save(_ rows: ArraySlice<SyncRecord>) async throws {
      let assets: URL = .temporaryDirectory.appending(path: "roster-assets-\(UUID())")
      defer { try? FileManager.default.removeItem(at: assets) }
      let records: [CKRecord] = try rows.map { try .make(from: $0, in: zone, assets: assets) }
      let results: [CKRecord.ID: Result<CKRecord, any Error>] = try await database.modifyRecords(
        saving: records, deleting: [], savePolicy: .ifServerRecordUnchanged, atomically: false
      ).saveResults

      var accepted: [SyncRecord] = []
      var failures: [(row: SyncRecord, id: CKRecord.ID, error: any Error)] = []
      for (row, record) in zip(rows, records) {
        switch results[record.recordID] {
        case .success(let saved):
          accepted.append(
            SyncRecord(name: row.name, payload: row.payload, version: saved.systemFields))
        case .failure(let error): failures.append((row, record.recordID, error))
        case nil: throw SyncError(.unavailable, "iCloud's reply leaves out a record.")
        }
      }
      try await ledger.receive(accepted)
      // The whole request's error may be given for each of its records.
      if accepted.isEmpty, let first = failures.first?.error as? CKError,
        first.code == .limitExceeded
      {
        throw first
      }
      for failure in failures { try await handle(failure.error, of: failure.row.name, failure.id) }
    }

    private func handle(_ error: any Error, of name: String, _ id: CKRecord.ID) async throws {
      switch (error as? CKError)?.code {
      case .serverRecordChanged:
        // Fetch the server's copy, because the one that comes with the error lacks its asset.
        let copy: CKRecord = try await database.record(for: id)
        guard copy.rowName == name else {
          return try await ledger.refuse(name, because: "the server's copy is malformed")
        }
        try await receive([copy])
      case .unknownItem:
        // A nil version tells the ledger that the server does not have this record.
        try await ledger.receive([SyncRecord(name: name, payload: Data(), version: nil)])
      case .limitExceeded, .invalidArguments:
        try await ledger.refuse(name, because: "iCloud refuses it (\(error.localizedDescription))")
      default: throw error
      }
    }
  }
#endif
