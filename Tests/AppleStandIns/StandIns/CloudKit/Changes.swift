public final class CKServerChangeToken: NSObject, NSSecureCoding, Sendable {
  let place: Int
  /// How often tokens had expired when it was given out.
  let generation: Int

  public static var supportsSecureCoding: Bool { true }

  init(place: Int, generation: Int) {
    self.place = place
    self.generation = generation
  }

  public init?(coder: NSCoder) {
    place = coder.decodeInteger(forKey: "place")
    generation = coder.decodeInteger(forKey: "generation")
  }

  public func encode(with coder: NSCoder) {
    coder.encode(place, forKey: "place")
    coder.encode(generation, forKey: "generation")
  }
}

extension CKDatabase {
  public enum RecordZoneChange {
    public struct Modification: Sendable { public let record: CKRecord }
    public struct Deletion: Sendable {
      public let recordID: CKRecord.ID
      public let recordType: CKRecord.RecordType
    }
  }
}

public enum CKModifyRecordsOperation {
  public enum RecordSavePolicy: Sendable { case ifServerRecordUnchanged, allKeys }
}

public class CKSubscription: @unchecked Sendable {
  public final class NotificationInfo: Sendable {
    public let shouldSendContentAvailable: Bool

    public init(shouldSendContentAvailable: Bool = false) {
      self.shouldSendContentAvailable = shouldSendContentAvailable
    }
  }

  public var notificationInfo: NotificationInfo?
}

public final class CKDatabaseSubscription: CKSubscription, @unchecked Sendable {
  public init(subscriptionID: String) {}
}
