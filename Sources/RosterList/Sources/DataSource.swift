import Foundation
import Observation

/// A list that tells its observers exactly which rows change. One can feed several views.
@MainActor public protocol DataSource<Element>: AnyObject, Observable {
  /// What a row holds.
  associatedtype Element: Identifiable & Sendable

  /// The current sections and rows. It changes only when a batch is delivered to the observers.
  var snapshot: ListSnapshot<Element> { get }

  /// Calls `handler` on the main actor for every change, in order, after `snapshot` is replaced.
  ///
  /// Keep the observation that this returns. The calls end when it is cancelled or released.
  ///
  /// ```swift
  /// let observation = source.observe { changes in
  ///   changes.isReload ? view.reload(source.snapshot) : view.apply(changes, source.snapshot)
  /// }
  /// ```
  func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation

  /// Whether rows are still being loaded. The default is false.
  var isLoading: Bool { get }
  /// The error that has left the list incomplete or out of date. The default is nil.
  var error: (any Error)? { get }
  /// Waits until the list shows every change made before this call. The default returns at once.
  func settled() async throws
}

extension DataSource {
  public var isLoading: Bool { false }

  public var error: (any Error)? { nil }

  public func settled() async throws {}

  /// The sections of `snapshot`.
  public var sections: ListSections<Element> { snapshot.sections }

  /// The number of rows in `snapshot`.
  public var count: Int { snapshot.count }

  /// The row of `snapshot` at `[section, row]`, which must be in range.
  public subscript(indexPath: IndexPath) -> Element { snapshot[indexPath] }

  /// Where the row with this id stands in `snapshot`, or nil if it is not there.
  public func indexPath(of id: Element.ID) -> IndexPath? { snapshot.indexPath(of: id) }
}
