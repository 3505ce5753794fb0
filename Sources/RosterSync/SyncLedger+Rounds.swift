import RosterStore

/// The parts of a round that are the same for every service.
extension SyncLedger {
  /// How long one transaction may go on before the app's own writes get their turn.
  private static let transactionTime: Duration = .milliseconds(100)

  /// Runs a round. A delete that arrives while records are being sent can be decided only after
  /// another fetch, so the service may be run a few times.
  ///
  /// - Parameters:
  ///   - retriesRefused: Whether to send again what the server has refused.
  ///   - sparesNewWrites: Whether what is written during the round waits for the next.
  func runRound(with service: any SyncService, retriesRefused: Bool, sparesNewWrites: Bool)
    async throws
  {
    try await lock.holding {
      try await checkMarker()
      if retriesRefused { try await write { try $0.connection.retryRefused() } }
      let cutoff: Int64? = sparesNewWrites ? controller.now : nil
      try await renewIdentityIfCopied()
      try await forgetStrangers()
      for _ in 0..<4 {
        let ledger: SyncLedger = forRound(cutoff: cutoff)
        do {
          try await service.sync(ledger)
        } catch let error as SyncError where error.code == .wrongKey {
          try await forgetStrangers()
          throw error
        }
        guard ledger.hasAskedForPending.current, try await hasDoubts(upTo: .undecided) else {
          break
        }
      }
      try await write { try $0.connection.set("lastSynced", to: .integer($0.now)) }
    }
  }

  var lock: RoundLock { RoundLock(for: controller) }

  /// Throws if the store was synced by db2a876, and the app does not say which migrations it had.
  func checkMarker() async throws {
    guard scope.enrolment.history.lacksMarker else { return }
    if try await controller.readSync({ try !$0.setting("hasForm1").isNull }) {
      try scope.checkMarker()
    }
  }

  /// Decides the deletes, and lets old values expire. Call it when the store has caught up.
  func decideDeletes() async throws {
    let hasExpired: Bool = try await controller.readSync { [now = controller.now, scope] in
      let sql = "SELECT 1 FROM \(SyncTables.records) WHERE expires <= ? \(scope.sqlAndIsInScope)"
      return try $0.first(sql, [.integer(now)]) != nil
    }
    if try await hasDoubts(upTo: .undecided) {
      try await repeating(DeleteJudge()) { judge, merger in
        try merger.settleNextDoubt() || judge.step(with: merger)
      }
    }
    if hasExpired { try await write { try $0.noteExpiredRows() } }
  }

  /// Settles the rows that others' comings and goings have put in doubt.
  func settleDoubts() async throws {
    guard try await hasDoubts(upTo: .expired) else { return }
    try await repeating(()) { _, merger in try merger.settleNextDoubt() }
  }

  /// Repeats a step until it returns false, in as many short transactions as that takes.
  func repeating<State: Sendable>(
    _ start: State, _ step: @escaping @Sendable (inout State, Merger) throws -> Bool
  ) async throws {
    let state = Locked<State>(start)
    while true {
      let isDone: Bool = try await write { merger in
        let end: ContinuousClock.Instant = .now + SyncLedger.transactionTime
        while try state.withLock({ try step(&$0, merger) }) {
          if .now >= end { return false }
        }
        return true
      }
      if isDone { return }
      // Another process looks for the lock every millisecond.
      try await Task.sleep(for: .milliseconds(2))
    }
  }

  private func hasDoubts(upTo doubt: SyncTables.Doubt) async throws -> Bool {
    try await controller.readSync { [scope] in try $0.hasDoubts(upTo: doubt, in: scope) }
  }

  private func renewIdentityIfCopied() async throws {
    var identity: DeviceIdentity = try await controller.readSync(DeviceIdentity.init)
    guard try identity.renewIfCopied(by: lock) else { return }
    try await write { [identity] in try $0.setIdentity(identity) }
  }
}
