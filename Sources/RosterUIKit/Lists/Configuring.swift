#if canImport(UIKit) && !os(watchOS)
  import UIKit

  /// Lets an adapter keep a closure for the app's cell class without being generic over that class.
  @MainActor func configuring<Cell: UIView, Element>(
    _ configure: @escaping @MainActor (Cell, Element) -> Void
  ) -> @MainActor (UIView, Element) -> Void {
    { view, element in
      guard let cell = view as? Cell else {
        return assertionFailure(
          "The reuse identifier gives a \(type(of: view)), not a \(Cell.self).")
      }
      configure(cell, element)
    }
  }
#endif
