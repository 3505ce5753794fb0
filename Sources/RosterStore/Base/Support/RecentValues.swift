/// A cache of the values that were stored last.
///
/// Values go into `newer` until it reaches the budget. It then becomes `older`, and the previous
/// `older` is dropped. So the cache holds up to two budgets' worth, and needs no bookkeeping when a
/// value is read.
struct RecentValues<Key: Hashable, Value> {
  private let budget: (count: Int, bytes: Int)
  private var newer: [Key: Value] = [:]
  private var older: [Key: Value] = [:]
  private var newerBytes: Int = 0

  init(count: Int, bytes: Int = .max) { budget = (count, bytes) }

  subscript(key: Key) -> Value? { newer[key] ?? older[key] }

  var all: [Key: Value] { newer.merging(older) { newer, _ in newer } }

  mutating func store(_ value: Value, for key: Key, bytes: Int = 0) {
    if newer.count >= budget.count || newerBytes >= budget.bytes {
      swap(&newer, &older)
      newer.removeAll(keepingCapacity: true)
      newerBytes = 0
    }
    newer[key] = value
    newerBytes += bytes
  }
}

extension RecentValues: Sendable where Key: Sendable, Value: Sendable {}
