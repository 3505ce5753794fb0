import RosterStore

/// What a synchronizer does by itself, between `start()` and `stop()`.
extension Synchronizer {
  /// Syncs now, and again whenever this device or the server has something new.
  ///
  /// ```swift
  /// let sync = try await Synchronizer(models, models: [Album.self, Photo.self], through: server)
  /// sync.start()
  /// ```
  ///
  /// A failure sets `error`. If it may pass by itself, as when the server cannot be reached, the
  /// synchronizer tries again after a pause of up to a minute, or as long as the server asks.
  /// Otherwise it stops. While the controller is suspended, it waits.
  ///
  /// A running synchronizer keeps itself alive until it stops. Calling this again does nothing.
  public func start() {
    guard loop == nil else { return }
    loop = Task {
      let (rounds, round) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
      let moving = Task { await keepMovingAssets(after: rounds) }
      await run { round.yield() }
      moving.cancel()
      await moving.value
      if !Task.isCancelled { loop = nil }
    }
  }

  /// Stops syncing, and returns once the requests and writes that `start()` began have ended. The
  /// app's writes are still recorded, and are sent by a later round.
  public func stop() async {
    let running: Task<Void, Never>? = loop
    loop = nil
    running?.cancel()
    await running?.value
  }

  /// It runs beside the rounds, so that a long transfer holds up no row.
  private func keepMovingAssets(after rounds: AsyncStream<Void>) async {
    var pacing = Pacing()
    for await _ in rounds {
      do {
        try await moveAssets()
        pacing.didSucceed()
      } catch let error as RosterError where error.code == .suspended {
        transferError = nil
      } catch {
        try? await Task.sleep(for: pacing.pause(after: error))
        // Try again after a round, which also finds out if the account or the key has changed.
        waiting?.cancel()
      }
    }
  }

  private func run(afterEachRound: () -> Void) async {
    while !Task.isCancelled {
      do {
        if counts?.hasWork == true {
          try await Task.sleep(until: pacing.nextSend)
          pacing.willSend()
        }
        try await runRound(sparingNewWrites: true)
        afterEachRound()
        try await waitForWork()
        pacing.didSucceed()
      } catch let error as RosterError where error.code == .suspended {
        await waitWhileSuspended()
      } catch {
        guard !Task.isCancelled else { return }
        roundError = error
        guard error.mayPassByItself else { return }
        try? await Task.sleep(for: pacing.pause(after: error))
      }
    }
  }

  private func waitWhileSuspended() async {
    _ = try? await awaitSuccess { [controller = ledger.controller] in
      do { try controller.checkOpen() } catch let error as RosterError
        where error.code == .suspended
      {
        return Task.isCancelled
      }
      return true
    }
  }

  /// Waits until the server or this device has something new.
  private func waitForWork() async throws {
    let wait = Task { [service, ledger] in try await service.waitForChanges(ledger) }
    waiting = wait
    // A write during the round had no wait to cancel. Count again, which cancels this wait if there
    // is something to send.
    ledger.didWrite()
    do {
      try await withTaskCancellationHandler {
        try await wait.value
      } onCancel: {
        wait.cancel()
      }
    } catch  where wait.isCancelled {}
  }
}

extension Error {
  var mayPassByItself: Bool {
    if let error = self as? SyncError {
      return error.code == .unavailable || error.retryAfter != nil
    }
    return ![.closed, .damaged, .newerStore, .needsMigration].contains((self as? RosterError)?.code)
  }
}
