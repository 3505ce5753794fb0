import Observation

/// A list of values in memory. Set `elements`, and it works out which rows changed.
@MainActor @Observable
public final class ArrayDataSource<Element: Identifiable & Equatable & Sendable>: DataSource {
  private let sectionTitle: ((Element) -> String)?
  private let observers: ListObservers<ListChanges> = .init()
  private var storage: ArrayStorage<Element>

  /// The values to show. Setting them delivers the changes to every observer before it returns. If
  /// an observer's handler sets them, the changes wait until every observer has seen the current
  /// batch.
  ///
  /// - Complexity: O(n log n).
  public var elements: [Element] {
    didSet { observers.commit { [elements] in self.show(elements) } }
  }

  /// Makes a list of `elements`. If several have the same id, only the first is shown.
  ///
  /// Pass `sectionTitle` to group the elements by title. The sections come in the order of their
  /// first elements.
  ///
  /// ```swift
  /// let drafts = ArrayDataSource([Message(text: "Hello")])
  /// drafts.elements.append(Message(text: "Goodbye"))
  /// ```
  public init(_ elements: [Element], sectionTitle: ((Element) -> String)? = nil) {
    self.sectionTitle = sectionTitle
    self.storage = ArrayStorage(elements, sectionTitle: sectionTitle)
    self.elements = elements
  }

  /// The list as it stands.
  public var snapshot: ListSnapshot<Element> { ListSnapshot(storage) }

  /// Calls `handler` after each change, until the observation is cancelled or released.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  private func show(_ elements: [Element]) -> ListChanges? {
    let next = ArrayStorage(elements, sectionTitle: sectionTitle)
    let changes = ListChanges(from: storage, to: next)
    storage = next
    return changes.isEmpty ? nil : changes
  }
}
