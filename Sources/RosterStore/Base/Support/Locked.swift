import Foundation

/// A value behind a lock. `Mutex` would need iOS 18.
package final class Locked<Value>: @unchecked Sendable {
  private let lock: NSLock = .init()
  private var value: Value

  package init(_ value: Value) { self.value = value }

  package var current: Value { withLock { $0 } }

  /// Sets the value, and returns the one before.
  @discardableResult
  package func exchange(_ new: Value) -> Value {
    var other = new
    withLock { swap(&$0, &other) }
    return other
  }

  @discardableResult
  package func withLock<T>(_ body: (inout Value) throws -> T) rethrows -> T {
    lock.lock()
    defer { lock.unlock() }
    return try body(&value)
  }
}
