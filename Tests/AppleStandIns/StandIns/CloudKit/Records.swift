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

public protocol CKRecordKeyValueSetting: AnyObject {
  /// Not in CloudKit.
  var fields: RecordFields { get }
}

extension CKRecordKeyValueSetting {
  public subscript<T: CKRecordValueProtocol>(key: CKRecord.FieldKey) -> T? {
    get { (fields.values[key] ?? nil) as? T }
    set { fields.values[key] = .some(newValue) }
  }

  public subscript(key: CKRecord.FieldKey) -> (any CKRecordValueProtocol)? {
    get { fields.values[key] ?? nil }
    set { fields.values[key] = .some(newValue) }
  }
}

/// Not in CloudKit: the plain fields of a record, or its encrypted ones.
public final class RecordFields: CKRecordKeyValueSetting, @unchecked Sendable {
  /// Nil inside is a field that is to be cleared. One that is not mentioned keeps its value.
  var values: [String: (any CKRecordValueProtocol)?] = [:]

  public var fields: RecordFields { self }
}

public final class CKRecord: CKRecordKeyValueSetting, @unchecked Sendable {
  public typealias RecordType = String
  public typealias FieldKey = String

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
  public var encryptedValues: any CKRecordKeyValueSetting & Sendable { secretValues }
  public var fields: RecordFields { plainValues }
  let secretValues: RecordFields = .init()
  let plainValues: RecordFields = .init()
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

  /// A copy with only these fields. Nil stands for all.
  func keeping(_ keys: [String]?) -> CKRecord {
    guard let keys else { return self }
    let copy = CKRecord(recordType: recordType, recordID: recordID)
    copy.changeTag = changeTag
    copy.plainValues.values = plainValues.values.filter { keys.contains($0.key) }
    copy.secretValues.values = secretValues.values.filter { keys.contains($0.key) }
    return copy
  }

  /// The bytes of its fields, without its assets.
  var size: Int {
    (Array(plainValues.values.values) + secretValues.values.values).reduce(0) {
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

  public init(_ code: Code) { self.init(code, retryAfterSeconds: nil) }

  /// Not in CloudKit.
  public init(_ code: Code, retryAfterSeconds: Double?) {
    self.code = code
    self.retryAfterSeconds = retryAfterSeconds
  }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
public let CKErrorUserDidResetEncryptedDataKey: String = "CKUserDidResetEncryptedDataKey"
