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

  let url: URL

  init() async throws {
    url = try #require(
      URL(string: "\(Self.environment["ROSTER_COUCHDB"] ?? "")/test-\(UUID())".lowercased()))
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
}
