import Foundation

/// Decides when `Maintenance` runs. It lives on the writer's queue, and uses the writer's
/// connection.
///
/// | When | What |
/// |---|---|
/// | The WAL is long | Trim the logs, and checkpoint |
/// | No write for half a second | Let derived data catch up, trim the logs, and checkpoint. Start the features' tidying |
/// | No commit by anyone for 1.5 s more | Blank the logs' old values |
/// | Closing or suspending | All of these but the tidying |
final class Housekeeper: @unchecked Sendable {
  /// The writer's context, while the writer is connected.
  weak var context: ReadContext?
  /// Has derived data do the work that it has put off. That takes a write.
  var catchUp: () throws -> Void = {}

  /// Runs a feature's `tidy`.
  var tidy: @Sendable (any Feature.Type) async -> Void = { _ in }

  private let isTidying: Locked<Bool> = .init(false)
  private let queue: DispatchQueue
  private let subscriptions: Subscriptions
  private var maintenance: Maintenance = .init()
  /// Counts writes, so that an alarm can tell whether there has been one since it was set.
  private var writes: Int = 0
  private let idleAlarm: Alarm
  private let forgetAlarm: Alarm

  init(queue: DispatchQueue, subscriptions: Subscriptions) {
    self.queue = queue
    self.subscriptions = subscriptions
    idleAlarm = Alarm(on: queue)
    forgetAlarm = Alarm(on: queue)
  }

  /// Call it after each write, and after opening.
  func didWrite() {
    writes += 1
    maintainWhenIdle()
    guard isUrgent else { return }
    queue.async { if self.isUrgent { self.maintain() } }
  }

  /// Runs maintenance now. `freesSpace` also shrinks the WAL's file.
  func maintain(freesSpace: Bool = false) {
    guard let context else { return }
    let didTrim: Bool = maintenance.run(
      context, subscriptions: subscriptions, freesSpace: freesSpace)
    if !didTrim, !subscriptions.isEmpty { maintainWhenIdle() }
  }

  /// Blanks the logs' old values after 1.5 s with no commit by anyone. It keeps trying for as long
  /// as a list still needs some of them.
  func forgetSoon() {
    forgetAlarm.set(in: 1.5) { [weak self, writes] in
      guard let self, self.writes == writes else { return }
      if !forgetOldValues(keepingFor: subscriptions) { forgetSoon() }
    }
  }

  /// Does all outstanding work before the writer disconnects. If the store is only suspended, the
  /// old values that its lists still need are kept. A failure loses nothing, and whoever opens the
  /// store next tries again.
  func willDisconnect(forGood: Bool) {
    try? catchUp()
    maintain()
    _ = forgetOldValues(keepingFor: forGood ? nil : subscriptions)
  }

  private var isUrgent: Bool { context.map(maintenance.isUrgent) ?? false }

  private func maintainWhenIdle() {
    // Resetting the alarm at every write would cost more than a small write does. Instead, it
    // checks for newer writes when it rings.
    guard !idleAlarm.isSet else { return }
    idleAlarm.set(in: 0.5) { [weak self, writes] in
      guard let self else { return }
      guard self.writes == writes else { return maintainWhenIdle() }
      // A failure loses nothing: the rows stay noted, and are tried again after the next write.
      try? catchUp()
      // If `catchUp` wrote, that has set the alarm again, which is needless.
      idleAlarm.cancel()
      maintain()
      forgetSoon()
      startTidying()
    }
  }

  private func startTidying() {
    guard let context else { return }
    let due: [any Feature.Type] = context.features
      .filter { (try? $0.needsTidying(in: context)) == true }.map { type(of: $0) }
    guard !due.isEmpty, !isTidying.exchange(true) else { return }
    Task.detached(priority: .utility) { [tidy, isTidying] in
      for feature in due { await tidy(feature) }
      isTidying.exchange(false)
    }
  }

  /// Returns false if it is worth another try.
  private func forgetOldValues(keepingFor subscriptions: Subscriptions?) -> Bool {
    guard let context else { return true }
    do {
      return try maintenance.forgetOldValues(context, keepingFor: subscriptions)
    } catch {
      return error.rosterCode != .busy
    }
  }
}
