#if canImport(UIKit) && !os(watchOS)
  import UIKit

  /// Casts a dequeued cell to the app's own class, fills it in, and returns it.
  @MainActor func configured<View: UIView, Cell: UIView, Element>(
    _ view: View, _ element: Element, with configure: @MainActor (Cell, Element) -> Void
  ) -> View {
    if let cell = view as? Cell {
      configure(cell, element)
    } else {
      assertionFailure("The reuse identifier gives a \(type(of: view)), not a \(Cell.self).")
    }
    return view
  }
#endif
