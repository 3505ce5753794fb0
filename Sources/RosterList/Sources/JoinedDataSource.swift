import Observation

/// Shows the sections of several sources one after another, such as pinned rows above the rest. If
/// several sources have a row with the same id, only the first source shows it.
///
/// Each change costs a look-up for every row that is hidden in this way, so keep such rows few.
@MainActor @Observable
public final class JoinedDataSource<Element: Identifiable & Sendable>: DataSource {
  private typealias JoinedPart = JoinedStorage<Element>.JoinedPart

  private let sources: [any DataSource<Element>]
  private let observers: ListObservers<ListChanges> = .init()
  @ObservationIgnored private var observations: [ListObservation] = []
  /// For each source, the ids that it must not show because an earlier source has them too.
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

  /// The error of the first source that has one.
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

  /// Takes one source's new snapshot, and returns the batch for the joined list, or nil if the
  /// change does not show there.
  private func show(_ next: ListSnapshot<Element>, after changes: ListChanges, inPart index: Int)
    -> ListChanges?
  {
    let old: JoinedStorage<Element> = storage
    var snapshots: [ListSnapshot<Element>] = old.parts.map(\.snapshot)
    var touched = TouchedRows<Element>()
    touched.add(changes, from: snapshots[index], to: next)
    snapshots[index] = next
    if changes.isReload { hidden = Self.repeatedIDs(in: snapshots) }
    // For each row that may have come or gone, work out again which sources must hide it.
    for id in touched.placed {
      let holders: [Int] = snapshots.indices.filter { snapshots[$0].indexPath(of: id) != nil }
      for part in hidden.indices { hidden[part].remove(id) }
      for part in holders.dropFirst() { hidden[part].insert(id) }
      // If the first source that has the row is a later one, that source's copy may show from now
      // on, and it may hold other values.
      if holders.first ?? index > index { touched.updated.insert(id) }
    }
    storage = JoinedStorage(
      snapshots.indices.map {
        $0 < index ? old.parts[$0] : JoinedPart(snapshots[$0], hiding: hidden[$0])
      }
    )
    // An update to a hidden row changes nothing on screen.
    touched.updated.subtract(hidden[index])
    touched.headers = Set(
      touched.headers.map { JoinedStorage<Element>.id(ofSection: $0, inPart: index) })
    // A section also comes or goes when its first row shows, or its last row is hidden.
    if zip(old.parts, storage.parts).contains(where: {
      $0.hiddenSections.ranges != $1.hiddenSections.ranges
    }) {
      touched.changesSections = true
    }
    let joined: ListChanges = touched.changes(from: ListSnapshot(old), to: snapshot)
    return joined.isEmpty ? nil : joined
  }

  /// For each snapshot, the ids that an earlier snapshot has too.
  ///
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
