public enum CKAccountStatus: Sendable {
  case couldNotDetermine, available, restricted, noAccount, temporarilyUnavailable
}

public final class CKContainer: Sendable {
  public let privateCloudDatabase: CKDatabase

  public init(identifier: String) { privateCloudDatabase = CKDatabase() }
  /// Not in CloudKit.
  public init(_ database: CKDatabase) { privateCloudDatabase = database }

  public func accountStatus() async throws -> CKAccountStatus {
    await privateCloudDatabase.user == nil ? .noAccount : .available
  }

  public func userRecordID() async throws -> CKRecord.ID { try await privateCloudDatabase.userID() }
}

/// One user's private database with one zone, and the limits that Apple documents.
public actor CKDatabase {
  public typealias Link =
    @Sendable (_ request: @Sendable () async throws -> Void) async throws -> Void

  /// Not in CloudKit, as all below up to `record(for:)`.
  public private(set) var user: String? = "ann"
  public private(set) var saveCount: Int = 0
  /// The bytes of the fields that `recordZoneChanges` has given out.
  public private(set) var changedBytes: Int = 0
  public private(set) var sendsSilentPushes: Bool = false
  private var isFull: Bool = false
  private var isEncryptionReset: Bool = false
  private var recordLimit: Int = 400
  private var tokenGeneration: Int = 0
  /// What the next request to save records fails with.
  private var nextFailure: CKError?
  /// Why there is no zone. Nil if there is one.
  private var absence: CKError.Code? = .zoneNotFound
  private var records: [CKRecord.ID: CKRecord] = [:]
  private var deletions: [CKRecord.ID: (type: String, number: Int)] = [:]
  private let assets: URL = .temporaryDirectory.appending(path: "stand-in-assets-\(UUID())")
  private let link: Link

  /// `link` runs each request, and may lose or repeat it.
  public init(link: @escaping Link = { try await $0() }) { self.link = link }

  deinit { try? FileManager.default.removeItem(at: assets) }

  public func signIn(as user: String?) { self.user = user }
  public func setFull(_ isFull: Bool) { self.isFull = isFull }

  public func setRecordLimit(_ limit: Int) { recordLimit = limit }
  public func expireTokens() { tokenGeneration += 1 }
  public func failNextSave(with error: CKError) { nextFailure = error }
  /// The zone then seems to be missing, until it is deleted.
  public func resetEncryptedData() { isEncryptionReset = true }

  public func deleteZone(byUser: Bool) {
    isEncryptionReset = false
    (records, deletions, absence) = ([:], [:], byUser ? .userDeletedZone : .zoneNotFound)
  }

  /// As in the developer's console.
  public func deleteRecords(ofType type: String) {
    delete(records.values.filter { $0.recordType == type }.map(\.recordID))
  }

  public func recordCount(ofType type: String) -> Int {
    records.values.count { $0.recordType == type }
  }

  public func record(for id: CKRecord.ID) async throws -> CKRecord {
    try await request {}
    if isEncryptionReset {
      var error = CKError(.zoneNotFound)
      error.isEncryptionReset = true
      throw error
    }
    guard let record = records[id] else { throw CKError(absence ?? .unknownItem) }
    return record
  }

  public func records(for ids: [CKRecord.ID], desiredKeys: [CKRecord.FieldKey]? = nil) async throws
    -> [CKRecord.ID: Result<CKRecord, any Error>]
  {
    try await request {}
    guard ids.count <= 400 else { throw CKError(.limitExceeded) }
    var results: [CKRecord.ID: Result<CKRecord, any Error>] = [:]
    for id in ids {
      results[id] =
        records[id].map { .success($0.keeping(desiredKeys)) }
        ?? .failure(CKError(absence ?? .unknownItem))
    }
    return results
  }

  public func save(_ zone: CKRecordZone) async throws -> CKRecordZone {
    try await request { await self.makeZone() }
    return zone
  }

  public func save(_ record: CKRecord) async throws -> CKRecord {
    try await save([record])[0].get()
  }

  public func save(_ subscription: CKSubscription) async throws -> CKSubscription {
    try await request {}
    sendsSilentPushes = subscription.notificationInfo?.shouldSendContentAvailable == true
    return subscription
  }

  public func deleteRecordZone(withID id: CKRecordZone.ID) async throws -> CKRecordZone.ID {
    try await request { await self.deleteZone(byUser: false) }
    return id
  }

  public func modifyRecords(
    saving batch: [CKRecord], deleting: [CKRecord.ID],
    savePolicy: CKModifyRecordsOperation.RecordSavePolicy = .ifServerRecordUnchanged,
    atomically: Bool = true
  ) async throws -> (
    saveResults: [CKRecord.ID: Result<CKRecord, any Error>],
    deleteResults: [CKRecord.ID: Result<Void, any Error>]
  ) {
    if let failure = nextFailure.take() { throw failure }
    guard batch.count <= recordLimit, batch.reduce(0, { $0 + $1.size }) <= 2_000_000 else {
      throw CKError(.limitExceeded)
    }
    let results: [Result<CKRecord, any Error>] = try await save(
      batch, overwrites: savePolicy == .allKeys
    )
    .map { $0.mapError { $0 } }
    delete(deleting)
    return (
      Dictionary(uniqueKeysWithValues: zip(batch.map(\.recordID), results)),
      Dictionary(uniqueKeysWithValues: deleting.map { ($0, .success(())) })
    )
  }

  func userID() throws -> CKRecord.ID {
    guard let user else { throw CKError(.notAuthenticated) }
    return CKRecord.ID(recordName: user, zoneID: CKRecordZone.ID(zoneName: "_defaultZone"))
  }

  /// At most three records, so that rows arrive apart.
  public func recordZoneChanges(
    inZoneWith zone: CKRecordZone.ID, since start: CKServerChangeToken?,
    desiredKeys: [CKRecord.FieldKey]? = nil, resultsLimit: Int? = nil
  )
    async throws -> (
      modificationResultsByID: [CKRecord.ID: Result<RecordZoneChange.Modification, any Error>],
      deletions: [RecordZoneChange.Deletion], changeToken: CKServerChangeToken, moreComing: Bool
    )
  {
    try await request {}
    if let absence { throw CKError(absence) }
    if let start, start.generation != tokenGeneration { throw CKError(.changeTokenExpired) }
    let token: Int = start?.place ?? 0
    let news: [CKRecord] = records.values.filter { $0.changeTag ?? 0 > token }.sorted {
      $0.changeTag ?? 0 < $1.changeTag ?? 0
    }
    let end: Int = news.count > 3 ? news[2].changeTag ?? 0 : saveCount
    let page: [CKRecord] = news.prefix(3).map { $0.keeping(desiredKeys) }
    changedBytes += page.reduce(0) { $0 + $1.size }
    return (
      Dictionary(
        uniqueKeysWithValues: page.map { ($0.recordID, .success(.init(record: $0))) }),
      deletions.filter { $1.number > token && $1.number <= end }
        .map { .init(recordID: $0, recordType: $1.type) },
      CKServerChangeToken(place: end, generation: tokenGeneration), news.count > 3
    )
  }

  func save(_ batch: [CKRecord], overwrites: Bool = false) async throws -> [Result<
    CKRecord, CKError
  >] {
    let reply = Reply()
    try await request { await reply.set(self.apply(batch, overwrites: overwrites)) }
    return await reply.results
  }

  private actor Reply {
    var results: [Result<CKRecord, CKError>] = []

    func set(_ results: [Result<CKRecord, CKError>]) { self.results = results }
  }

  private func makeZone() { absence = nil }

  private func request(_ body: @Sendable () async throws -> Void) async throws {
    do { try await link(body) } catch { throw CKError(.networkFailure) }
  }

  private func delete(_ ids: [CKRecord.ID]) {
    for record in ids.compactMap({ records.removeValue(forKey: $0) }) {
      saveCount += 1
      deletions[record.recordID] = (record.recordType, saveCount)
    }
  }

  private func apply(_ batch: [CKRecord], overwrites: Bool) -> [Result<CKRecord, CKError>] {
    batch.map { record in
      let (old, name): (CKRecord?, String) = (records[record.recordID], record.recordID.recordName)
      if let absence { return .failure(CKError(absence)) }
      if record.size > 1_000_000 { return .failure(CKError(.limitExceeded)) }
      if name.utf8.count > 255 || name.hasPrefix("_") || !name.allSatisfy(\.isASCII) {
        return .failure(CKError(.invalidArguments))
      }
      if isFull { return .failure(CKError(.quotaExceeded)) }
      if !overwrites, old?.changeTag != record.changeTag {
        return .failure(CKError(old == nil ? .unknownItem : .serverRecordChanged))
      }
      let saved = CKRecord(recordType: record.recordType, recordID: record.recordID)
      saved.plainValues.values = (old?.plainValues.values ?? [:]).merging(record.plainValues.values)
      { $1 }
      saved.secretValues.values = (old?.secretValues.values ?? [:]).merging(
        record.secretValues.values
      ) { $1 }
      for case (let key, let asset as CKAsset) in record.plainValues.values {
        let copy: URL = assets.appending(path: UUID().uuidString)
        try? FileManager.default.createDirectory(at: assets, withIntermediateDirectories: true)
        guard let file = asset.fileURL,
          (try? FileManager.default.copyItem(at: file, to: copy)) != nil
        else {
          return .failure(CKError(.assetFileNotFound))
        }
        saved[key] = CKAsset(fileURL: copy)
      }
      saveCount += 1
      saved.changeTag = saveCount
      (records[record.recordID], deletions[record.recordID]) = (saved, nil)
      return .success(saved)
    }
  }
}
