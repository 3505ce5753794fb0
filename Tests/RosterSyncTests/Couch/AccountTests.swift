import Foundation
import Roster
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// At `/mine`, nginx serves the database of whoever signs in.
@MainActor @Suite(.needsNginx, .timeLimit(.minutes(15))) struct AccountTests {
  private let ann: User
  private let bob: User
  private let address: URL

  init() async throws {
    ann = try await User()
    bob = try await User()
    address = try #require(URL(string: "\(TestDatabase.nginx)/mine"))
  }

  @Test func bobOnAnnsDeviceGetsHerRowsOnlyIfTheAppSaysSo() async throws {
    let anns = try await Device(CouchDB(database: address, user: ann.name, password: ann.password))
    try await anns.store.add(Tag(id: "sent"))
    try await anns.sync.syncNow()
    try await anns.store.add(Tag(id: "pending"))

    let bobs = try await anns.reopened(
      CouchDB(database: address, user: bob.name, password: bob.password))
    let error = await #expect(throws: SyncError.self) { try await bobs.sync.syncNow() }
    #expect(error?.code == .accountChanged)
    #expect(try await bob.home.documentCount() == 0)

    try await bobs.sync.adoptAccount()
    try await bobs.sync.syncNow()
    #expect(try await bob.home.documentCount() == 2)
    #expect(try await ann.home.documentCount() == 1)
  }

  @Test func bobSigningInDuringARoundEndsIt() async throws {
    let signedIn = Locked<CouchClient.Credential>(.basic(user: ann.name, password: ann.password))
    let bobs: CouchClient.Credential = .basic(user: bob.name, password: bob.password)
    // A round asks for changes before it sends.
    let transport = WatchedTransport { request in
      if WatchedTransport.Request(request).asksForChanges { signedIn.exchange(bobs) }
      return nil
    }
    let client = try CouchClient(address, over: transport) { _ in signedIn.current }
    let phone = try await Device(CouchDB(client))
    try await phone.store.add(Tag(id: "pending"))
    let error = await #expect(throws: SyncError.self) { try await phone.sync.syncNow() }
    #expect(error?.code == .accountChanged)
    #expect(try await bob.home.documentCount() == 0)
  }
}

/// A new user of the server, with a database that no other user may open.
private struct User: Sendable {
  let name: String
  let password: String
  let home: TestDatabase

  init() async throws {
    name = UUID().uuidString.lowercased()
    password = UUID().uuidString
    home = try await TestDatabase(named: "home-\(name)")
    let account: [String: Any] = [
      "name": name, "password": password, "type": "user", "roles": [String](),
    ]
    try await home.send("PUT", "../_users/org.couchdb.user:\(name)", account)
    try await home.send("PUT", "_security", ["members": ["names": [name]]])
  }
}
