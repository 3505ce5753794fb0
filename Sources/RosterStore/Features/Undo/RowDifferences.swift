/// What one step has done to the store.
struct RowDifferences: Sendable {
  private(set) var rows: [RowName: RowDifference] = [:]
  /// The rows that the old values referred to, but that were not stored even then. An undo puts
  /// such a dangling reference back as it was, and does not take its target for newly deleted.
  var missing: Set<RowName> = []
  /// Keeps the assets of the old values in the store.
  var assetHolds: [AssetUsers.Hold] = []
  /// About how many bytes of memory it takes.
  private(set) var size: Int = 0
  /// The bytes that it has in the history's file.
  private(set) var filedSize: Int = 0

  var isEmpty: Bool { rows.isEmpty }

  mutating func append(_ next: RowDifference) {
    let name: RowName = next.name
    var all: RowDifference = next
    if let earlier = rows.removeValue(forKey: name) {
      size -= earlier.size
      filedSize -= earlier.filedSize
      all = earlier
      all.append(next)
    }
    guard !all.isEmpty else { return }
    rows[name] = all
    size += all.size
    filedSize += all.filedSize
  }

  mutating func append(contentsOf next: RowDifferences) {
    guard !isEmpty else {
      self = next
      return
    }
    missing.formUnion(next.missing)
    assetHolds += next.assetHolds
    for difference in next.rows.values { append(difference) }
  }

  func hasRemoved(_ name: RowName) -> Bool { rows[name].map { $0.after == nil } ?? false }
}
