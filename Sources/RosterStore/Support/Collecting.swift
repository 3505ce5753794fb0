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
      DispatchQueue.global(qos: .utility).asyncAfter(deadline: .now() + 0.1) { doomed.exchange([]) }
    }
    throw error
  }
}
