import Foundation

extension FetchedDataSource {
  /// Shows `step` more rows if the list is full and the row is near an end that the limit cuts off.
  /// Call it as each row comes into view, and the list grows at that end as the user scrolls.
  ///
  /// From then on the rows that are shown stay when others arrive, and `limit` rises to hold them.
  /// Setting `limit`, `limitsFromEnd` or `limitsAround` ends that.
  public func raiseLimit(by step: Int, ifNear indexPath: IndexPath) {
    guard let limit, count >= limit, step > 0, let position: Int = snapshot.position(of: indexPath)
    else { return }
    let cutsStart: Bool = limitsFromEnd || limitsAround != nil
    let cutsEnd: Bool = !limitsFromEnd || limitsAround != nil
    let margin: Int = min(step, count) / 4
    let isNearCutStart: Bool = cutsStart && position <= margin
    let isNearCutEnd: Bool = cutsEnd && count - 1 - position <= margin
    guard isNearCutStart || isNearCutEnd else { return }
    // The `min` keeps the sum from overflowing.
    let added: Int = min(step, .max - limit)
    let above: Int = min(version?.rowsAboveFocus ?? 0, limit) + (isNearCutStart ? added : 0)
    change { $0.raiseLimit(to: limit + added, aboveFocus: above) }
  }
}
