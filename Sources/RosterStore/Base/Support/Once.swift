/// A value that is worked out when it is first needed, on whichever thread needs it.
final class Once<Value: Sendable>: Sendable {
  private let make: @Sendable () -> Value
  private let made: Locked<Value?> = .init(nil)

  init(_ make: @escaping @Sendable () -> Value) { self.make = make }

  /// Other threads wait while one works it out.
  var value: Value {
    made.withLock { made in
      let value: Value = made ?? make()
      made = .some(value)
      return value
    }
  }
}
