/// Keeps an observer's handler registered. The calls end when this object is cancelled or released.
@MainActor public final class ListObservation {
  /// The only strong reference to the handler, so that releasing this object releases the handler.
  private var subscription: AnyObject?

  fileprivate init(_ subscription: AnyObject) { self.subscription = subscription }

  /// Stops the calls at once, and releases the handler.
  public func cancel() { subscription = nil }
}

/// The observers of one source. Each sees every change in order, whatever the others do meanwhile.
@MainActor package final class ListObservers<Change> {
  private final class ListSubscription {
    let handler: @MainActor (Change) -> Void

    init(_ handler: @escaping @MainActor (Change) -> Void) { self.handler = handler }
  }

  private struct WeakSubscription {
    weak var subscription: ListSubscription?
  }

  private var entries: [WeakSubscription] = []
  /// The updates that `commit` has queued, oldest first.
  private var waiting: [@MainActor () -> Change?] = []
  private var isDelivering: Bool = false

  package init() {}

  /// Adds a handler. If a change is being delivered, the new handler does not receive it, because
  /// the source already shows that change.
  package func add(_ handler: @escaping @MainActor (Change) -> Void) -> ListObservation {
    let subscription = ListSubscription(handler)
    entries.removeAll { $0.subscription == nil }
    entries.append(WeakSubscription(subscription: subscription))
    return ListObservation(subscription)
  }

  /// Delivers a change that the source already shows.
  ///
  /// Use `commit` instead if a handler could change the source in the middle of a delivery.
  package func send(_ change: Change) { commit { change } }

  /// Runs `update`, which replaces the source's snapshot, and delivers what it returns.
  ///
  /// If a handler calls this, the update is queued until every observer has seen the current
  /// change. So a handler always reads the snapshot that results from the change that it was given.
  /// If `update` returns nil, nothing is delivered.
  package func commit(_ update: @escaping @MainActor () -> Change?) {
    waiting.append(update)
    guard !isDelivering else { return }
    isDelivering = true
    defer { isDelivering = false }
    while !waiting.isEmpty {
      guard let change: Change = waiting.removeFirst()() else { continue }
      for entry in entries {
        let handler: (@MainActor (Change) -> Void)? = entry.subscription?.handler
        handler?(change)
      }
    }
  }
}
