import Observation

/// The sections of several sources, one after another: pinned rows above the rest.
/// An id shows only in the first source that has it.
///
/// A change costs a look-up for each row that is hidden in this way, so let few be.
@MainActor @Observable
public final class JoinedDataSource<Element: Identifiable & Sendable>: DataSource {
  private typealias JoinedPart = JoinedStorage<Element>.JoinedPart

  private let sources: [any DataSource<Element>]
  private let observers: ListObservers<ListChanges> = .init()
  @ObservationIgnored private var observations: [ListObservation] = []
  /// For each source, those of its ids that an earlier one has too.
  @ObservationIgnored private var hidden: [Set<Element.ID>]
  private var storage: JoinedStorage<Element>

  /// Follows all of the sources.
  public init(_ sources: [any DataSource<Element>]) {
    let snapshots: [ListSnapshot<Element>] = sources.map { $0.snapshot }
    let hidden: [Set<Element.ID>] = Self.repeatedIDs(in: snapshots)
    self.sources = sources
    self.hidden = hidden
    storage = JoinedStorage(zip(snapshots, hidden).map(JoinedPart.init))
    observations = sources.enumerated().map { index, source in
      source.observe { [weak self] in self?.receive($0, from: index) }
    }
  }

  /// The list as it stands.
  public var snapshot: ListSnapshot<Element> { ListSnapshot(storage) }

  /// Whether any source is loading.
  public var isLoading: Bool { sources.contains { $0.isLoading } }

  /// That of the first source that has one.
  public var error: (any Error)? { sources.compactMap { $0.error }.first }

  /// Calls `handler` after each change, until the observation is cancelled or released.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Waits for every source.
  public func settled() async throws {
    for source in sources { try await source.settled() }
  }

  private func receive(_ changes: ListChanges, from index: Int) {
    let next: ListSnapshot<Element> = sources[index].snapshot
    observers.commit { self.show(next, after: changes, inPart: index) }
  }

  private func show(_ next: ListSnapshot<Element>, after changes: ListChanges, inPart index: Int)
    -> ListChanges?
  {
    let old: JoinedStorage<Element> = storage
    var snapshots: [ListSnapshot<Element>] = old.parts.map(\.snapshot)
    var touched = TouchedRows<Element>()
    touched.add(changes, from: snapshots[index], to: next)
    snapshots[index] = next
    if changes.isReload { hidden = Self.repeatedIDs(in: snapshots) }
    for id in touched.placed {
      let holders: [Int] = snapshots.indices.filter { snapshots[$0].indexPath(of: id) != nil }
      for part in hidden.indices { hidden[part].remove(id) }
      for part in holders.dropFirst() { hidden[part].insert(id) }
      // Another source may show the row now, as it has read it.
      if holders.first ?? index > index { touched.updated.insert(id) }
    }
    storage = JoinedStorage(
      snapshots.indices.map {
        $0 < index ? old.parts[$0] : JoinedPart(snapshots[$0], hiding: hidden[$0])
      }
    )
    touched.updated.subtract(hidden[index])
    touched.headers = Set(
      touched.headers.map { JoinedStorage<Element>.id(ofSection: $0, inPart: index) })
    if zip(old.parts, storage.parts).contains(where: {
      $0.hiddenSections.ranges != $1.hiddenSections.ranges
    }) {
      touched.changesSections = true
    }
    let joined: ListChanges = touched.changes(from: ListSnapshot(old), to: snapshot)
    return joined.isEmpty ? nil : joined
  }

  /// - Complexity: For each pair of snapshots, a look-up for each row of the shorter.
  private static func repeatedIDs(in snapshots: [ListSnapshot<Element>]) -> [Set<Element.ID>] {
    snapshots.enumerated().map { index, later in
      Set(
        snapshots[..<index].flatMap { earlier in
          let short: ListSnapshot<Element> = earlier.count < later.count ? earlier : later
          let long: ListSnapshot<Element> = earlier.count < later.count ? later : earlier
          return (0..<short.count).map(short.storage.id(at:)).filter {
            long.indexPath(of: $0) != nil
          }
        })
    }
  }
}
