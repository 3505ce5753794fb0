import Foundation

/// Why a service cannot sync. It never holds a credential or a key.
public struct SyncError: Error, Sendable, CustomStringConvertible, LocalizedError {
  /// The kind of failure. A struct, so that codes can be added.
  public struct Code: Hashable, Sendable, CustomStringConvertible {
    /// The code's name.
    public let description: String

    private init(_ name: String = #function) { description = name }

    /// The server cannot be reached, or has failed. A synchronizer tries again.
    public static var unavailable: Code { Code() }
    /// The server does not accept the credentials, or nobody is signed in. A synchronizer stops,
    /// unless the error has a `retryAfter`.
    public static var unauthorized: Code { Code() }
    /// The store was last synced with another account. A synchronizer stops until `adoptAccount()`.
    public static var accountChanged: Code { Code() }
    /// The server's rows have another key than the synchronizer's, or one of the two has none. A
    /// synchronizer stops.
    public static var wrongKey: Code { Code() }
    /// The server's address cannot be used. A synchronizer stops.
    public static var badAddress: Code { Code() }
  }

  /// The kind of failure.
  public let code: Code
  /// The cause, and what to do about it.
  public let description: String
  /// How long a started synchronizer waits before it tries again, if the server has said so. With
  /// this, it tries again whatever the code.
  public let retryAfter: Duration?
  /// The same as `description`.
  public var errorDescription: String? { description }

  /// Makes an error, for a service of your own to throw.
  public init(_ code: Code, _ description: String, retryAfter: Duration? = nil) {
    self.retryAfter = retryAfter
    self.code = code
    self.description = description
  }
}
