/// A dictionary that is cheap to change while a snapshot holds a copy. Its entries are split among
/// many small dictionaries, and a change copies only one of them.
struct SplitDictionary<Key: Hashable, Value> {
  private var parts: [[Key: Value]] = .init(repeating: [:], count: 128)

  subscript(key: Key) -> Value? {
    get { parts[part(for: key)][key] }
    set { parts[part(for: key)][key] = newValue }
  }

  /// Changes a value in place, if there is one.
  mutating func update(_ key: Key, _ change: (inout Value) -> Void) {
    let part: Int = part(for: key)
    guard let index = parts[part].index(forKey: key) else { return }
    change(&parts[part].values[index])
  }

  private func part(for key: Key) -> Int { Int(key.hashValue.magnitude % UInt(parts.count)) }
}
