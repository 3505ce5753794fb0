import Foundation

extension FlatOutline {
  /// Where in the tree a row goes that is dropped on a line. The line is counted without that row,
  /// and so is the position among its new siblings.
  ///
  /// Just below an expanded row, it becomes that row's first child. Below a last child, several
  /// levels end at once. It then keeps its parent if it can, and otherwise joins the deepest.
  func destination(of id: Row.ID, droppedOn line: Int) -> (parent: Row.ID?, position: Int)? {
    guard let source: Int = indexPath(of: id)?[1], let own = place(of: id),
      (0..<count).contains(line)
    else { return nil }
    guard line > 0 else { return (nil, 0) }
    let above: Row.ID = self.id(at: line > source ? line : line - 1)
    guard levels[.below(above)] == nil else { return (above, 0) }
    let lineBelow: Int = line >= source ? line + 1 : line
    let depthBelow: Int = lineBelow < count ? depth(of: self.id(at: lineBelow)) ?? 0 : 0

    var deepest: (parent: Row.ID?, position: Int)?
    var sibling: Row.ID? = above
    while let (key, level, position) = sibling.flatMap(place), level.depth >= depthBelow {
      if key == own.key { return (key.parent, own.position <= position ? position : position + 1) }
      deepest = deepest ?? (key.parent, position + 1)
      sibling = key.parent
    }
    return deepest
  }
}
