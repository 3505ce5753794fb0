import Foundation

extension FetchedDataSource {
  /// Raises `limit` by `step` if the list is full and the row is near an end that the limit cuts
  /// off. Call it as each row comes into view, and the list grows as the user scrolls.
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
    self.limit = limit + min(step, .max - limit)
  }
}
