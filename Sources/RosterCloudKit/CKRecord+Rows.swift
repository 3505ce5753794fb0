#if canImport(CloudKit)
  import CloudKit
  import CryptoKit
  import RosterSync

  /// Every row is a record of one type, so the container's schema never changes with the app's.
  extension CKRecord {
    /// The largest payload, in bytes, that is stored in the record itself. A larger one is sent as
    /// an asset.
    static let inlineLimit: Int = 64 << 10

    /// The fields of a row's record.
    static let rowFields: [String] = ["name", "payload", "asset"]

    /// Makes the CloudKit record for a row. A large payload is written to a file in the `assets`
    /// folder, which must stay until the record has been sent.
    static func make(from row: SyncRecord, in zone: CKRecordZone.ID, assets: URL) throws -> CKRecord
    {
      // Name the record by a hash of the row's name, because a record's name is limited to 255
      // ASCII characters, and is not encrypted.
      let digest: String = SHA256.hash(data: Data(row.name.utf8)).map { String(format: "%02x", $0) }
        .joined()
      // A row that the server already has starts from the system fields of the server's copy.
      let known: CKRecord? = try row.version.flatMap {
        CKRecord(coder: try NSKeyedUnarchiver(forReadingFrom: $0))
      }
      let record: CKRecord =
        known ?? CKRecord(recordType: "RosterRow", recordID: ID(recordName: digest, zoneID: zone))
      var asset: CKAsset?
      if row.payload.count > inlineLimit {
        try FileManager.default.createDirectory(at: assets, withIntermediateDirectories: true)
        try row.payload.write(to: assets.appending(path: digest))
        asset = CKAsset(fileURL: assets.appending(path: digest))
      }
      record.encryptedValues["name"] = Data(row.name.utf8)
      // An empty payload says that there is an asset.
      record.encryptedValues["payload"] = asset == nil ? row.payload : Data()
      record["asset"] = asset
      return record
    }

    /// The name of the row that this record holds; nil if it holds none.
    var rowName: String? {
      (encryptedValues["name"] as? Data).map { String(decoding: $0, as: UTF8.self) }
    }

    /// The record's metadata, archived. A later save uses it to tell CloudKit which version it
    /// replaces.
    var systemFields: Data {
      let archiver = NSKeyedArchiver(requiringSecureCoding: true)
      encodeSystemFields(with: archiver)
      archiver.finishEncoding()
      return archiver.encodedData
    }

    /// The row that this record holds; nil if its asset is larger than `SyncRecord.sizeLimit`.
    func syncRecord(named name: String) throws -> SyncRecord? {
      var payload: Data = encryptedValues["payload"] as? Data ?? Data()
      if payload.isEmpty, let file: URL = (self["asset"] as? CKAsset)?.fileURL {
        guard try file.resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0 <= SyncRecord.sizeLimit
        else { return nil }
        payload = try Data(contentsOf: file)
      }
      return SyncRecord(name: name, payload: payload, version: systemFields)
    }
  }
#endif
