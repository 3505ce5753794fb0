import Foundation
import Roster
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// iOS ends an app that is suspended while it holds a lock on a shared file.
@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct SuspendedRoundTests {
  let database: TestDatabase
  let phone: Device
  /// Whether the first save has begun. It gets no answer, so its round goes on until it is ended.
  let isStalled: Locked<Bool>

  init() async throws {
    let isStalled = Locked(false)
    let transport = WatchedTransport { request in
      if WatchedTransport.Request(request).isSave, !isStalled.exchange(true) {
        try await Task.sleep(for: .seconds(3600))
      }
      return nil
    }
    self.isStalled = isStalled
    database = try await TestDatabase()
    phone = try await Device(database.service(over: transport))
    try await phone.store.add(Tag(id: "a"))
  }

  @Test func aStartedSynchronizerLetsGoAndCarriesOn() async throws {
    phone.sync.start()
    try await suspendInMidRound()
    try await until { !phone.sync.isSyncing }
    #expect(phone.sync.isRunning)

    phone.store.resume()
    try await until { phone.sync.lastSynced != nil }
    await phone.sync.stop()
    #expect(try await database.documentCount() == 1)
  }

  @Test func syncNowThrowsAndTheNextRoundSends() async throws {
    let sync: Synchronizer = phone.sync
    let round = Task { try await sync.syncNow() }
    try await suspendInMidRound()
    let error = await #expect(throws: RosterError.self) { try await round.value }
    #expect(error?.code == .suspended)

    phone.store.resume()
    try await sync.syncNow()
    #expect(try await database.documentCount() == 1)
  }

  private func suspendInMidRound() async throws {
    try await until { isStalled.current }
    let wasLocked: Bool = try isLocked()
    await phone.store.suspend()
    let staysLocked: Bool = try isLocked()
    #expect(wasLocked)
    #expect(!staysLocked)
  }

  private func isLocked() throws -> Bool {
    let descriptor: Int32 = open(phone.url.path + "-sync", O_RDONLY | O_CLOEXEC)
    try #require(descriptor >= 0)
    defer { close(descriptor) }
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else { return true }
    flock(descriptor, LOCK_UN)
    return false
  }
}
