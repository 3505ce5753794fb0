import Foundation
import Roster
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// What CouchDB 3.4 is documented to say after failed sign-ins. The tests' server has no lockout.
private let lockout = Data(
  """
  {"error":"forbidden",\
  "reason":"Account is temporarily locked due to multiple authentication failures"}
  """.utf8)

@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct RetryAfterTests {
  @Test(.needsNginx) func theHeaderMayHoldSeconds() async throws {
    let wait: Duration = try await askedWait(at: "busy")
    #expect(wait == Duration.seconds(120))
  }

  @Test(.needsNginx) func theHeaderMayHoldADate() async throws {
    let wait: Duration = try await askedWait(at: "closed")
    let named = Date(timeIntervalSince1970: 4_102_444_800)  // The first day of 2100.
    let difference: Double = Double(wait.components.seconds) - named.timeIntervalSinceNow
    #expect(abs(difference) < 600)
  }

  /// By itself, a synchronizer would try again within a second.
  @Test(arguments: [403, 429, 503]) func aSynchronizerWaitsAndThenCarriesOn(status: Int)
    async throws
  {
    let reply = HTTPReply(status: status, body: status == 403 ? lockout : Data(), retryAfter: "2")
    let hasRefused = Locked(false)
    let transport = WatchedTransport { _ in hasRefused.exchange(true) ? nil : reply }
    let database = try await TestDatabase()
    let phone = try await Device(database.service(over: transport))
    try await phone.store.add(Tag(id: "a"))
    phone.sync.start()
    try await until { phone.sync.lastSynced != nil || !phone.sync.isRunning }
    await phone.sync.stop()

    try #require(await database.documentCount() == 1)
    let pause: Duration = transport.requests[0].time.duration(to: transport.requests[1].time)
    #expect(pause >= Duration.seconds(2))
  }

  @Test func aLockoutThatNamesNoTimeIsWaitedOutForMinutes() async throws {
    let transport = WatchedTransport { _ in HTTPReply(status: 403, body: lockout) }
    let database = try await TestDatabase()
    let phone = try await Device(database.service(over: transport))
    phone.sync.start()
    try await until { phone.sync.error != nil }
    let error = try #require(phone.sync.error as? SyncError)
    #expect(error.code == .unavailable)
    #expect(error.retryAfter == Duration.seconds(300))
    #expect(phone.sync.isRunning)
    await phone.sync.stop()
    #expect(transport.requests.count == 1)
  }

  /// How long nginx asks a device to wait at this path.
  private func askedWait(at path: String) async throws -> Duration {
    let url = try #require(URL(string: "\(TestDatabase.nginx)/\(path)"))
    let device = try await Device(CouchDB(database: url, user: "ann", password: "secret"))
    let error = await #expect(throws: SyncError.self) { try await device.sync.syncNow() }
    #expect(error?.code == .unavailable)
    return try #require(error?.retryAfter)
  }
}
