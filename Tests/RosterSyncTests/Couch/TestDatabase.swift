import Foundation
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A new database on the server that `Scripts/couchdb.sh` has started.
struct TestDatabase {
  static let environment = ProcessInfo.processInfo.environment
  static let password = environment["ROSTER_COUCHDB_PASSWORD"] ?? ""

  static let isAtHand = environment["ROSTER_COUCHDB"] != nil

  static let server = environment["ROSTER_COUCHDB"] ?? ""
  /// The address of the nginx in front of the server. `Scripts/couchdb.sh` lists its paths.
  static let nginx = environment["ROSTER_NGINX"] ?? ""

  let url: URL

  init(named name: String = "test-\(UUID())", on server: String = TestDatabase.server) async throws
  {
    url = try #require(URL(string: "\(server)/\(name)".lowercased()))
    try await send("PUT")
  }

  func service() throws -> CouchDB {
    try CouchDB(database: url, user: "admin", password: Self.password)
  }

  func service(password: String = password, link: @escaping Link) throws -> CouchDB {
    CouchDB(
      try CouchClient(url, over: UnreliableTransport(link: link)) { _ in
        .basic(user: "admin", password: password)
      })
  }

  func service(over transport: WatchedTransport) throws -> CouchDB {
    CouchDB(
      try CouchClient(url, over: transport) { _ in .basic(user: "admin", password: Self.password) })
  }

  /// Without the key's record.
  func documentCount() async throws -> Int {
    let rows = try #require(await send("GET", "_all_docs")["rows"] as? [[String: Any]])
    return rows.count { $0["id"] as? String != CouchDocument.prefix + KeyRecord.name }
  }

  func saveCount() async throws -> Int {
    try #require(
      (await send("GET")["update_seq"] as? String).flatMap { Int($0.prefix { $0.isNumber }) })
  }

  /// A request of the admin's, which must succeed.
  @discardableResult func send(_ method: String, _ path: String = "", _ body: Any? = nil)
    async throws -> [String: Any]
  {
    var request = URLRequest(url: try #require(URL(string: "\(url)/\(path)")))
    request.httpMethod = method
    request.httpBody = try body.map {
      try JSONSerialization.data(withJSONObject: $0, options: .fragmentsAllowed)
    }
    request.allHTTPHeaderFields = [
      "Authorization": "Basic " + Data("admin:\(Self.password)".utf8).base64EncodedString(),
      "Content-Type": "application/json",
    ]
    let data = try await URLSession.shared.data(for: request).0
    let reply =
      try JSONSerialization.jsonObject(with: data, options: .fragmentsAllowed) as? [String: Any]
      ?? [:]
    try #require(reply["error"] == nil, "\(reply)")
    return reply
  }
}

extension Trait where Self == ConditionTrait {
  static var needsCouchDB: Self {
    .enabled(
      if: TestDatabase.isAtHand, "Run it through Scripts/couchdb.sh")
  }

  static var needsNginx: Self {
    .enabled(
      if: !TestDatabase.nginx.isEmpty, "Install nginx, and run it through Scripts/couchdb.sh")
  }
}
