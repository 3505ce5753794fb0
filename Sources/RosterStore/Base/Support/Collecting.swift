import Dispatch

/// Builds an array with `fill`.
///
/// If `fill` throws, a long array is released on another thread. Releasing it here would keep a
/// cancelled read from returning promptly.
func collecting<Element: Sendable>(_ fill: (inout [Element]) throws -> Void) rethrows -> [Element] {
  var elements: [Element] = []
  do {
    try fill(&elements)
    return elements
  } catch {
    if elements.count > 1000 { releaseLater(consume elements) }
    throw error
  }
}

/// Lets go of a large value on another thread.
func releaseLater<Value: Sendable>(_ value: consuming Value) {
  let doomed = Locked<Value?>(value)
  DispatchQueue.global(qos: .utility).async { doomed.exchange(nil) }
}
