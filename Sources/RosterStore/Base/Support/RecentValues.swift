/// A cache that keeps what was stored last: at least one budget's worth, and at most two.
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
