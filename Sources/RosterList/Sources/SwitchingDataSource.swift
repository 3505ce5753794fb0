import Observation

/// Shows one of several lists, for a screen with states or tabs. Its views stay bound to it.
@MainActor @Observable
public final class SwitchingDataSource<Element: Identifiable & Sendable>: DataSource {
  private let observers: ListObservers<ListChanges> = .init()
  @ObservationIgnored private var observation: ListObservation?

  /// The list as it stands.
  public private(set) var snapshot: ListSnapshot<Element>

  /// The list that shows. Setting another delivers a reload, unless both are empty.
  public var current: any DataSource<Element> {
    didSet {
      guard current !== oldValue else { return }
      follow()
      show(.reload)
    }
  }

  /// Whether `current` is loading.
  public var isLoading: Bool { current.isLoading }

  /// The error of `current`.
  public var error: (any Error)? { current.error }

  /// Starts by showing `current`.
  public init(_ current: some DataSource<Element>) {
    self.snapshot = current.snapshot
    self.current = current
    follow()
  }

  /// Calls `handler` after each change, until the observation is cancelled or released.
  public func observe(_ handler: @escaping @MainActor (ListChanges) -> Void) -> ListObservation {
    observers.add(handler)
  }

  /// Waits for `current`.
  public func settled() async throws { try await current.settled() }

  private func follow() {
    observation = current.observe { [weak self] in self?.show($0) }
  }

  private func show(_ changes: ListChanges) {
    let next: ListSnapshot<Element> = current.snapshot
    observers.commit {
      guard !self.snapshot.sections.isEmpty || !next.sections.isEmpty else { return nil }
      self.snapshot = next
      return changes
    }
  }
}
