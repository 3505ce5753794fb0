#if canImport(CloudKit)
  import CloudKit
  import RosterSync

  /// Tells one life of a zone from the next. It is saved with a new zone, in a record of its own.
  ///
  /// The text is a random value. If the zone was made after the user had purged the app's data, a slash
  /// and an id of that purge follow. So a device that still has the data learns of the purge, even if
  /// another has made the zone again by then.
  struct ZoneEpoch: Equatable {
    let text: String

    /// Nil if no purge is known.
    var purge: Substring? { text.split(separator: "/").dropFirst().first }
  }

  extension ZoneEpoch {
    private init(purge: Substring?) {
      text = UUID().uuidString + (purge.map { "/\($0)" } ?? "")
    }

    /// Reads it, and first makes the zone if that is missing. Throws `accountChanged` if the user has
    /// purged the data since this store had the `known` epoch.
    static func current(of zone: CKRecordZone.ID, in database: CKDatabase, known: ZoneEpoch?)
      async throws -> ZoneEpoch
    {
      let id = CKRecord.ID(recordName: "epoch", zoneID: zone)
      let epoch: ZoneEpoch
      do {
        epoch = ZoneEpoch(text: try await database.record(for: id)["value"] as? String ?? "")
      } catch let error as CKError where error.isEncryptionReset {
        // The records can no longer be read by anyone, and the user has not asked to lose them.
        _ = try await database.deleteRecordZone(withID: zone)
        return try await ZoneEpoch(purge: known?.purge).saved(as: id, in: database)
      } catch let error as CKError where error.code == .userDeletedZone {
        guard known == nil else { throw purged }
        return try await ZoneEpoch(purge: UUID().uuidString[...]).saved(as: id, in: database)
      } catch let error as CKError where [.unknownItem, .zoneNotFound].contains(error.code) {
        return try await ZoneEpoch(purge: known?.purge).saved(as: id, in: database)
      }
      if let known, let purge = epoch.purge, purge != known.purge { throw purged }
      return epoch
    }

    private static let purged: SyncError = .init(
      .accountChanged,
      "The user has deleted this app's data from iCloud. Call adoptAccount() to send it again.")

    private func saved(as id: CKRecord.ID, in database: CKDatabase) async throws -> ZoneEpoch {
      let record = CKRecord(recordType: "RosterEpoch", recordID: id)
      record["value"] = text
      _ = try await database.save(CKRecordZone(zoneID: id.zoneID))
      _ = try await database.save(record)
      return self
    }
  }

  extension CKError {
    fileprivate var isEncryptionReset: Bool {
      code == .zoneNotFound && userInfo[CKErrorUserDidResetEncryptedDataKey] != nil
    }
  }
#endif
