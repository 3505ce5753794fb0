import Foundation

/// The error that Roster throws. Its description names the cause. It may give a row's id, but none
/// of the row's other values.
public struct RosterError: Error, Sendable, CustomStringConvertible, LocalizedError {
  /// The kind of failure. A struct, so that codes can be added.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// The code's name.
    public let description: String

    private init(_ name: String = #function) { description = name }

    /// Another row has that id or unique key.
    public static var duplicate: Code { Code() }
    /// There is no such row or file.
    public static var notFound: Code { Code() }
    /// An asset is not on this device yet, and cannot be fetched now.
    public static var notFetched: Code { Code() }
    /// A reference points at a row that is not stored, or a row names an asset that the store lacks.
    public static var missingReference: Code { Code() }
    /// A delete rule forbids the delete.
    public static var deleteDenied: Code { Code() }
    /// A value cannot be stored, or an imported one does not fit its property.
    public static var invalidValue: Code { Code() }
    /// A stored row does not fit its model.
    public static var undecodable: Code { Code() }
    /// A model is declared in a way that cannot be stored.
    public static var invalidModel: Code { Code() }
    /// The controller was not opened with that model.
    public static var unregisteredModel: Code { Code() }
    /// A filter, sort or grouping cannot be run.
    public static var invalidQuery: Code { Code() }
    /// Input is past a stated limit.
    public static var limitExceeded: Code { Code() }
    /// A call was made where it is not allowed, such as into the controller from inside `write`.
    public static var misuse: Code { Code() }
    /// The controller has been closed.
    public static var closed: Code { Code() }
    /// The controller is suspended.
    public static var suspended: Code { Code() }
    /// Another connection held its lock for too long.
    public static var busy: Code { Code() }
    /// There is no room to write.
    public static var diskFull: Code { Code() }
    /// The file may be read, but not written.
    public static var readOnly: Code { Code() }
    /// The file or its folder cannot be opened or made.
    public static var cannotOpen: Code { Code() }
    /// The system failed to read or write.
    public static var inputOutput: Code { Code() }
    /// The file is truncated or damaged.
    public static var damaged: Code { Code() }
    /// The file is not a database, or is another program's.
    public static var notAStore: Code { Code() }
    /// A newer version of Roster or of the app has written the store.
    public static var newerStore: Code { Code() }
    /// The models differ from the file in a way that takes a `Migration`.
    public static var needsMigration: Code { Code() }
    /// SQLite refused a statement for another reason.
    public static var sqlite: Code { Code() }
  }

  /// The kind of failure.
  public let code: Code
  /// The cause, and what to do about it.
  public let description: String
  /// The same as `description`.
  public var errorDescription: String? { description }

  package init(_ code: Code, _ description: String) {
    self.code = code
    self.description = description
  }
}

extension Error {
  var rosterCode: RosterError.Code? { (self as? RosterError)?.code }

  /// Whether trying again later may succeed, as when a device is unlocked. No commit announces such
  /// a change, so the caller has to retry by itself.
  var mayPass: Bool { [.busy, .diskFull, .inputOutput, .cannotOpen].contains(rosterCode) }
}
