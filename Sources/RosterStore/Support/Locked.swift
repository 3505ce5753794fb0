import Foundation

/// A value behind a lock. `Mutex` would need iOS 18.
final class Locked<Value>: @unchecked Sendable {
  private let lock: NSLock = .init()
  private var value: Value

  package init(_ value: Value) { self.value = value }

  var current: Value { withLock { $0 } }

  /// Sets the value, and returns the one before.
  @discardableResult
  func exchange(_ new: Value) -> Value {
    var other = new
    withLock { swap(&$0, &other) }
    return other
  }

  @discardableResult
  func withLock<T>(_ body: (inout Value) throws -> T) rethrows -> T {
    lock.lock()
    defer { lock.unlock() }
    return try body(&value)
  }
}
