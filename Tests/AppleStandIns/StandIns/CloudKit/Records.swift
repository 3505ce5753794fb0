@_exported import Foundation

public protocol CKRecordValueProtocol {}
extension String: CKRecordValueProtocol {}
extension Data: CKRecordValueProtocol {}

public final class CKAsset: CKRecordValueProtocol, Sendable {
  public let fileURL: URL?

  public init(fileURL: URL) { self.fileURL = fileURL }
}

public final class CKRecordZone: Sendable {
  public struct ID: Hashable, Sendable {
    public let zoneName: String

    public init(zoneName: String) { self.zoneName = zoneName }
  }

  public let zoneID: ID

  public init(zoneID: ID) { self.zoneID = zoneID }
}

public final class CKRecordKeyValueSetting {
  /// Nil inside is a field that is to be cleared. One that is not mentioned keeps its value.
  var values: [String: (any CKRecordValueProtocol)?] = [:]

  public subscript(key: String) -> (any CKRecordValueProtocol)? {
    get { values[key] ?? nil }
    set { values[key] = .some(newValue) }
  }
}

public final class CKRecord: @unchecked Sendable {
  public struct ID: Hashable, Sendable, Codable {
    public let recordName: String
    private let zoneName: String
    public var zoneID: CKRecordZone.ID { CKRecordZone.ID(zoneName: zoneName) }

    public init(recordName: String, zoneID: CKRecordZone.ID) {
      self.recordName = recordName
      zoneName = zoneID.zoneName
    }
  }

  private struct SystemFields: Codable {
    let type: String
    let id: ID
    let tag: Int?
  }

  public let recordType: String
  public let recordID: ID
  public let encryptedValues: CKRecordKeyValueSetting = .init()
  let plainValues: CKRecordKeyValueSetting = .init()
  var changeTag: Int?

  public init(recordType: String, recordID: ID) {
    self.recordType = recordType
    self.recordID = recordID
  }

  public init?(coder: NSCoder) {
    guard let text = coder.decodeObject(of: NSString.self, forKey: "fields"),
      let fields = try? JSONDecoder().decode(
        SystemFields.self, from: Data(String(describing: text).utf8))
    else { return nil }
    (recordType, recordID, changeTag) = (fields.type, fields.id, fields.tag)
  }

  public func encodeSystemFields(with coder: NSCoder) {
    let json: Data? = try? JSONEncoder().encode(
      SystemFields(type: recordType, id: recordID, tag: changeTag))
    coder.encode(
      NSString(string: String(decoding: json ?? Data(), as: UTF8.self)), forKey: "fields")
  }

  public subscript(key: String) -> (any CKRecordValueProtocol)? {
    get { plainValues[key] }
    set { plainValues[key] = newValue }
  }

  /// A copy with only these fields. Nil stands for all.
  func keeping(_ keys: [String]?) -> CKRecord {
    guard let keys else { return self }
    let copy = CKRecord(recordType: recordType, recordID: recordID)
    copy.changeTag = changeTag
    copy.plainValues.values = plainValues.values.filter { keys.contains($0.key) }
    copy.encryptedValues.values = encryptedValues.values.filter { keys.contains($0.key) }
    return copy
  }

  /// The bytes of its fields, without its assets.
  var size: Int {
    (Array(plainValues.values.values) + encryptedValues.values.values).reduce(0) {
      $0 + (($1 as? Data)?.count ?? 0)
    }
  }
}

public struct CKError: Error {
  public enum Code: Sendable {
    case partialFailure, networkFailure, notAuthenticated, permissionFailure, missingEntitlement,
      unknownItem
    case invalidArguments, serverRecordChanged, serverRejectedRequest, quotaExceeded, zoneNotFound
    case limitExceeded, userDeletedZone, assetFileNotFound, changeTokenExpired, requestRateLimited
  }

  public let code: Code
  public let retryAfterSeconds: Double?
  var isEncryptionReset: Bool = false
  public var userInfo: [String: Any] {
    isEncryptionReset ? [CKErrorUserDidResetEncryptedDataKey: true] : [:]
  }

  public init(_ code: Code, retryAfterSeconds: Double? = nil) {
    self.code = code
    self.retryAfterSeconds = retryAfterSeconds
  }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
public let CKErrorUserDidResetEncryptedDataKey: String = "CKUserDidResetEncryptedDataKey"
