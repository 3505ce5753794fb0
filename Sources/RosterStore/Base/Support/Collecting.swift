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
    if elements.count > 1000 {
      let doomed = Locked<[Element]>(consume elements)
      DispatchQueue.global(qos: .utility).async { doomed.exchange([]) }
    }
    throw error
  }
}
