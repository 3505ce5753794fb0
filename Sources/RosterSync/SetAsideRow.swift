/// A row that sync keeps, but cannot show or cannot send.
public struct SetAsideRow: Equatable, Sendable, CustomStringConvertible {
  /// Why a row is set aside. A struct, so that reasons can be added.
  public struct Reason: Hashable, Sendable {
    /// Part of the file format.
    let stored: Int64

    /// This app does not sync its model. It is kept for one that does.
    public static let unknownModel: Reason = .init(stored: 1)
    /// This version of the app cannot decode it, or a constraint of its own refuses it. Each new
    /// synchronizer tries again.
    public static let unreadable: Reason = .init(stored: 2)
    /// Its parent has been deleted, and a delete rule would have deleted it too. It comes back if
    /// the parent does, or if it gets another.
    public static let parentIsGone: Reason = .init(stored: 3)
    /// The server has refused it, the server's copy is malformed, or it is larger than
    /// `SyncRecord.sizeLimit`. This device's own row stays as it is.
    public static let refused: Reason = .init(stored: 4)
  }

  /// The name of its model. Empty for a record that this device's key does not open.
  public let model: String
  /// Its id, as text.
  public let id: String
  /// Why it is set aside.
  public let reason: Reason
  /// Names the row and the cause.
  public let description: String
}
