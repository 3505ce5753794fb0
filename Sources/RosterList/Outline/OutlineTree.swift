import Foundation

/// Where an outline's levels come from.
@MainActor package protocol OutlineLoader<Element> {
  associatedtype Element: Identifiable & Sendable

  func isExpandable(_ element: Element) -> Bool
  func children(of element: Element) -> any DataSource<Element>
  /// Tells a list from `children(of:)` that its parent has a new value.
  func update(_ children: any DataSource<Element>, of element: Element)
  /// An error that concerns the whole tree, and not one level.
  var error: (any Error)? { get }
  /// Whether the levels learn of one change at different times.
  var loadsInBackground: Bool { get }
  /// Returns once all loaded levels show every earlier write.
  func settle() async throws
}

/// What the levels of one outline share.
@MainActor package struct OutlineTree<Element: Identifiable & Sendable> {
  package let loader: any OutlineLoader<Element>
  let observers: ListObservers<(level: OutlineDataSource<Element>, changes: ListChanges)> = .init()

  /// Told whenever a call of `settled()` on any level is about to end.
  let settlements: ListObservers<Void> = .init()

  package init(_ loader: some OutlineLoader<Element>) { self.loader = loader }
}

/// The error for a row of an outline that is its own ancestor.
public struct OutlineCycle: Error, CustomStringConvertible, LocalizedError {
  /// Names a row in the cycle by its id.
  public let description: String

  package init(through id: some Hashable) {
    description = "The outline has a cycle: the row with id \(id) is its own ancestor."
  }

  /// The same as `description`.
  public var errorDescription: String? { description }
}
