import Foundation

// All waiting in Roster goes through this file. `keepTrying` waits for something that sends no
// signal, such as another process's lock. An `Alarm` runs something later.

/// The time that one wait may take.
struct Deadline {
  private let start: ContinuousClock.Instant = .now
  private let seconds: Double

  init(in seconds: Double) { self.seconds = seconds }

  var secondsWaited: Double { start.duration(to: .now) / .seconds(1) }
  var hasPassed: Bool { secondsWaited >= seconds }

  /// Blocks for a moment before the next try. Returns false, at once, if the time is up.
  ///
  /// The pause is short and random, so that processes which wait for one lock take turns.
  func pause() -> Bool {
    guard !hasPassed else { return false }
    usleep(.random(in: 100...1000))
    return true
  }
}

/// Repeats an attempt until it succeeds, and blocks the thread between tries. Returns false if
/// `seconds` pass first.
func keepTrying(for seconds: Double, _ attempt: () throws -> Bool) rethrows -> Bool {
  let deadline = Deadline(in: seconds)
  while try !attempt() {
    guard deadline.pause() else { return false }
  }
  return true
}

/// Like `keepTrying`, but suspends the task between tries. Cancelling the task does not end the
/// wait, unless `attempt` checks for that and throws.
@discardableResult
package func awaitSuccess(for seconds: Double = .infinity, _ attempt: () throws -> Bool)
  async throws -> Bool
{
  let deadline = Deadline(in: seconds)
  let alarm = Alarm()
  while try !attempt() {
    guard !deadline.hasPassed else { return false }
    // The longer it has waited, the less often it looks.
    let pause: Double = min(0.002 + deadline.secondsWaited / 10, 0.02)
    let wakeUp = Handover<Void>()
    alarm.set(in: pause) { wakeUp.finish {} }
    try await wakeUp.value()
  }
  withExtendedLifetime(alarm) {}
  return true
}

/// Runs one piece of work later, on a queue. Setting it again replaces the work that was due, and
/// releasing it cancels that.
package final class Alarm: Sendable {
  private let queue: DispatchQueue
  /// The timer is nil while nothing is due. Each new timer gets the next number, so that one which
  /// fires just after it was replaced can tell, and does nothing.
  private let due: Locked<(timer: (any DispatchSourceTimer)?, number: Int)> = .init((nil, 0))

  package init(on queue: DispatchQueue = .global()) { self.queue = queue }

  deinit { cancel() }

  package var isSet: Bool { due.withLock { $0.timer != nil } }

  /// Runs `work` after `seconds`. The system may delay it by up to 40% more, to save energy.
  package func set(in seconds: Double, _ work: @escaping @Sendable () -> Void) {
    let leeway: DispatchTimeInterval = .milliseconds(Int(seconds * 400))
    start(work) { $0.schedule(deadline: .now() + seconds, leeway: leeway) }
  }

  /// Runs `work` at a time on the wall clock, which keeps running while the device sleeps.
  func set(at date: Date, _ work: @escaping @Sendable () -> Void) {
    start(work) { $0.schedule(wallDeadline: .now() + max(date.timeIntervalSinceNow, 0)) }
  }

  func cancel() { due.withLock { $0.timer.take() }?.cancel() }

  private func start(
    _ work: @escaping @Sendable () -> Void, schedule: (any DispatchSourceTimer) -> Void
  ) {
    let new: any DispatchSourceTimer = DispatchSource.makeTimerSource(queue: queue)
    schedule(new)
    due.withLock { [due] current in
      current.timer?.cancel()
      let number: Int = current.number + 1
      current = (new, number)
      new.setEventHandler(qos: .utility) {
        guard let timer = due.withLock({ $0.number == number ? $0.timer.take() : nil }) else {
          return
        }
        timer.cancel()
        work()
      }
      new.activate()
    }
  }
}
