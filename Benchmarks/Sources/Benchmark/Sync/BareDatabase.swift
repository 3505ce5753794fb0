import Foundation
import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A new database on the server of `Scripts/couchdb.sh`, and the bare calls that move its documents.
struct BareDatabase {
  static let server: String? = ProcessInfo.processInfo.environment["ROSTER_COUCHDB"]
  private static let password: String =
    ProcessInfo.processInfo.environment["ROSTER_COUCHDB_PASSWORD"] ?? ""

  private let name: String = "bench-\(UUID())".lowercased()

  init() async throws { try await send("PUT", "") }

  func service() throws -> CouchDB {
    try CouchDB(database: url(""), user: "admin", password: Self.password)
  }
  func remove() async throws { try await send("DELETE", "") }

  /// Every document, a thousand to a page. Only each page's sequence is parsed.
  func download(withDocuments: Bool = true) async throws -> [Data] {
    var (pages, since): ([Data], Substring) = ([], "0")
    while true {
      pages.append(
        try await send(
          "GET",
          "_changes?include_docs=\(withDocuments)&limit=1000&buffer_response=true&seq_interval=1000&since=\(since)"
        ))
      let end = String(decoding: pages[pages.count - 1].suffix(400), as: UTF8.self)
      guard let match = end.firstMatch(of: #/"last_seq":"([^"]*)","pending":[1-9]/#) else {
        return pages
      }
      since = match.1
    }
  }

  /// Where the changes have got to.
  func sequence() async throws -> Substring {
    let info = String(decoding: try await send("GET", ""), as: UTF8.self)
    return info.firstMatch(of: #/"update_seq":"([^"]*)"/#)?.1 ?? ""
  }

  /// The documents that have changed, with their attachments.
  func changes(since sequence: Substring) async throws -> Data {
    try await send("GET", "_changes?include_docs=true&attachments=true&since=\(sequence)")
  }

  func upload(_ bodies: [Data]) async throws {
    for body in bodies { try await send("POST", "_bulk_docs", body) }
  }

  /// The body that saves a page's documents anew.
  static func body(saving page: Data) throws -> Data {
    struct Page: Decodable {
      struct Change: Decodable { let doc: [String: String] }
      let results: [Change]
    }
    let documents: [[String: String]] = try JSONDecoder().decode(Page.self, from: page).results.map
    {
      $0.doc.filter { $0.key != "_rev" }
    }
    return try JSONEncoder().encode(["docs": documents])
  }

  private func url(_ path: String) throws -> URL {
    guard let url = URL(string: "\(Self.server ?? "")/\(name)/\(path)") else {
      throw WrongResult(what: path)
    }
    return url
  }

  @discardableResult
  private func send(_ method: String, _ path: String, _ body: Data? = nil) async throws -> Data {
    var request = URLRequest(url: try url(path))
    (request.httpMethod, request.httpBody) = (method, body)
    request.allHTTPHeaderFields = [
      "Authorization": "Basic " + Data("admin:\(Self.password)".utf8).base64EncodedString(),
      "Content-Type": "application/json",
    ]
    let (data, response): (Data, URLResponse) = try await URLSession.shared.data(for: request)
    try check((response as? HTTPURLResponse)?.statusCode ?? 500 < 300, "\(method) \(path)")
    return data
  }
}
