import Foundation
import Roster
import Testing

@testable import RosterSync

/// The server has `require_valid_user`, so its 401 comes with a challenge. On Linux, a request whose
/// challenge is not answered never ends.
@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct SignInTests {
  let database: TestDatabase

  init() async throws { database = try await TestDatabase() }

  @Test func aWrongPasswordIsUnauthorized() async throws {
    let settings = try await database.send("GET", "../_node/_local/_config/chttpd")
    let requiresValidUser: String? = settings["require_valid_user"] as? String
    try #require(requiresValidUser == "true")
    try await expectUnauthorized(CouchDB(database: database.url, user: "nobody", password: "wrong"))
  }

  @Test(.needsNginx, arguments: ["", "/unprompted"])
  func aWrongPasswordIsUnauthorizedBehindNginx(path: String) async throws {
    let address = "\(TestDatabase.nginx)\(path)/\(database.url.lastPathComponent)"
    let url = try #require(URL(string: address))
    try await expectUnauthorized(CouchDB(database: url, user: "nobody", password: "wrong"))
  }

  #if os(Linux)
    @Test func anExpiredTokenIsRenewed() async throws {
      let key = try await SigningKey(for: database)
      let tokens = try Tokens(key.token(expiring: 1))
      try await expectUnauthorized(tokens.service(for: database))

      tokens.issued.exchange(try key.token())
      tokens.renewals.exchange(0)
      let phone = try await Device(tokens.service(for: database))
      try await phone.store.add(Tag(id: "a"))
      try await phone.sync.syncNow()
      #expect(tokens.renewals.current == 1)
      #expect(try await database.documentCount() == 1)
    }

    /// CouchDB answers 400 to a token with a bad signature, and not 401.
    @Test func aTokenIsRenewedAfterAChangeOfKeys() async throws {
      var key = try await SigningKey(for: database)
      let tokens = try Tokens(key.token())
      let phone = try await Device(tokens.service(for: database))
      try await phone.store.add(Tag(id: "before"))
      try await phone.sync.syncNow()

      try await key.change()
      tokens.issued.exchange(try key.token())
      try await phone.store.add(Tag(id: "after"))
      try await phone.sync.syncNow()
      #expect(tokens.transport.statuses.contains(400))
      #expect(tokens.renewals.current == 1)
      #expect(phone.sync.pendingCount + phone.sync.setAsideCount == 0)
      #expect(try await database.documentCount() == 2)
    }

    @Test func aChangeOfKeysWithNoNewTokenSetsNoRowAside() async throws {
      var key = try await SigningKey(for: database)
      let tokens = try Tokens(key.token())
      let phone = try await Device(tokens.service(for: database))
      try await phone.sync.syncNow()

      try await key.change()
      try await phone.store.add(Tag(id: "a"))
      let error = await #expect(throws: SyncError.self) { try await phone.sync.syncNow() }
      #expect(error?.code == .unauthorized)
      #expect(phone.sync.pendingCount == 1 && phone.sync.setAsideCount == 0)
    }
  #endif

  private func expectUnauthorized(
    _ service: CouchDB, sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    let device = try await Device(service)
    let error = await #expect(throws: SyncError.self, sourceLocation: sourceLocation) {
      try await device.sync.syncNow()
    }
    #expect(error?.code == .unauthorized, sourceLocation: sourceLocation)
  }
}

/// An app's source of tokens: it keeps one until it is asked for a new one.
private struct Tokens: Sendable {
  /// What a renewal gets.
  let issued: Locked<String>
  let renewals = Locked(0)
  let transport = WatchedTransport()
  private let cached: Locked<String>

  init(_ first: String) {
    issued = Locked(first)
    cached = Locked(first)
  }

  func service(for database: TestDatabase) throws -> CouchDB {
    let client = try CouchClient(database.url, over: transport) { needsNew in
      if needsNew {
        renewals.withLock { $0 += 1 }
        cached.exchange(issued.current)
      }
      return CouchClient.Credential(scheme: "Bearer", secret: cached.current)
    }
    return CouchDB(client)
  }
}
