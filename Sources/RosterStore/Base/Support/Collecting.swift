import Dispatch

/// Fills an array. If `fill` throws, a long one is released on another thread, since that takes
/// longer than a cancelled read may.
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
