#if canImport(UIKit) && !os(watchOS)
  import UIKit

  extension UIScrollView {
    /// Whether the end of the content is in view, to within two points.
    var showsEnd: Bool {
      contentOffset.y + bounds.height - adjustedContentInset.bottom >= contentSize.height - 2
    }

    /// The range of `contentOffset.y`, from the top of the content to its end.
    private var offsets: ClosedRange<CGFloat> {
      let end: CGFloat = contentSize.height + adjustedContentInset.bottom - bounds.height
      return -adjustedContentInset.top...max(end, -adjustedContentInset.top)
    }

    /// Scrolls to the very end, since a footer or a margin may follow the last row.
    func scrollPastLastRow() {
      layoutIfNeeded()
      contentOffset.y = offsets.upperBound
    }

    /// Runs `update`, and scrolls so that one row stays in the same place on screen. `oldTop` is
    /// the row's top edge before the update, and `newTop` reads it afterwards.
    func compensate(from oldTop: CGFloat?, to newTop: () -> CGFloat?, during update: () -> Void) {
      let onScreen: CGFloat? = oldTop.map { $0 - contentOffset.y }
      UIView.performWithoutAnimation {
        update()
        // Adjust twice, because rows that come into view may be taller than their estimated height.
        for _ in 0..<2 {
          layoutIfNeeded()
          guard let onScreen, let top: CGFloat = newTop() else { return }
          contentOffset.y = min(max(top - onScreen, offsets.lowerBound), offsets.upperBound)
        }
      }
    }
  }
#endif
