import Foundation

/// Decides where a web view may go.
public protocol NavigationPolicy: Sendable {
  /// Whether a page or a frame may load `url`.
  func isAllowed(_ url: URL) -> Bool
}

/// Follows another policy while it is locked, and allows every http and https site while it is not.
public final class LockablePolicy: NavigationPolicy, @unchecked Sendable {
  private let policy: any NavigationPolicy
  private let mutex: NSLock = .init()
  private var locked: Bool = true

  /// Wraps `policy`, and starts locked.
  public init(_ policy: any NavigationPolicy) { self.policy = policy }

  /// Whether only the wrapped policy's addresses are allowed. A change applies from the next
  /// navigation on.
  public var isLocked: Bool {
    get { mutex.withLock { locked } }
    set { mutex.withLock { locked = newValue } }
  }

  /// Whether a page or a frame may load `url`.
  public func isAllowed(_ url: URL) -> Bool { (!isLocked && url.isWeb) || policy.isAllowed(url) }
}
