#if canImport(CloudKit)
  import CloudKit
  import RosterSync

  /// Keeps each chunk in a record of its own, in the zone of the rows. A round does not ask for its field.
  struct ZoneAssets: AssetServer {
    static let recordType: String = "RosterChunk"

    let container: CKContainer
    let zone: CKRecordZone.ID
    /// The user to whom the store is bound.
    let user: String

    func missingChunks(among names: [String]) async throws -> [String] {
      let found: [CKRecord?] = try await records(named: names, fields: [])
      return zip(names, found).filter { $1 == nil }.map(\.0)
    }

    func chunk(named name: String) async throws -> Data? {
      try await records(named: [name], fields: ["chunk"]).first??.encryptedValues["chunk"] as? Data
    }

    func saveChunk(_ chunk: Data, named name: String) async throws {
      let record = CKRecord(recordType: ZoneAssets.recordType, recordID: id(of: name))
      record.encryptedValues["chunk"] = chunk
      try await request { database in
        let results: [CKRecord.ID: Result<CKRecord, any Error>] = try await database.modifyRecords(
          saving: [record], deleting: [], savePolicy: .allKeys, atomically: false
        ).saveResults
        for result in results.values { _ = try result.get() }
      }
    }

    func deleteChunks(named names: [String]) async throws {
      try await request { database in
        let results: [CKRecord.ID: Result<Void, any Error>] = try await database.modifyRecords(
          saving: [], deleting: names.map(id), savePolicy: .allKeys, atomically: false
        ).deleteResults
        for result in results.values { try result.unlessUnknown() }
      }
    }

    private func id(of name: String) -> CKRecord.ID {
      CKRecord.ID(recordName: "chunk-\(name)", zoneID: zone)
    }

    private func records(named names: [String], fields: [String]) async throws -> [CKRecord?] {
      let ids: [CKRecord.ID] = names.map(id)
      return try await request { database in
        let results: [CKRecord.ID: Result<CKRecord, any Error>] = try await database.records(
          for: ids, desiredKeys: fields)
        return try ids.map { try results[$0]?.unlessUnknown() }
      }
    }

    /// A transfer may outlast a round, and the database is that of whoever is signed in now.
    private func request<T>(_ body: (CKDatabase) async throws -> T) async throws -> T {
      do {
        guard try await container.userRecordID().recordName == user else {
          throw SyncError(.accountChanged, "Someone else has signed in to iCloud during a sync.")
        }
        return try await body(container.privateCloudDatabase)
      } catch let error as CKError {
        try Task.checkCancellation()
        throw SyncError(error)
      }
    }
  }

  extension Result {
    /// Nil if the server has no such record.
    @discardableResult
    fileprivate func unlessUnknown() throws -> Success? {
      if case .failure(let error) = self, (error as? CKError)?.code == .unknownItem { return nil }
      return try get()
    }
  }
#endif
