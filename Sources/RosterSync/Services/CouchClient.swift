import Foundation
import RosterStore

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes the requests to one CouchDB database. The credentials go to that address and nowhere else.
final class CouchClient: Sendable {
  /// The secret, and the scheme of the `Authorization` header that carries it.
  struct Credential: Sendable {
    let scheme: String
    let secret: String

    static func basic(user: String, password: String) -> Credential {
      Credential(scheme: "Basic", secret: Data("\(user):\(password)".utf8).base64EncodedString())
    }
  }

  struct Reply {
    let status: Int
    let body: Data

    func decoded<T: Decodable>(_ type: T.Type = T.self) throws -> T {
      guard let value = try? JSONDecoder().decode(type, from: body) else {
        throw SyncError(.unavailable, "The server's reply is not one of CouchDB's.")
      }
      return value
    }
  }

  private struct Complaint: Decodable { let reason: String }

  /// With no slash at its end.
  let address: String
  private let credential: @Sendable (_ needsNew: Bool) async throws -> Credential
  private let transport: any HTTPTransport

  init(
    _ database: URL, over transport: any HTTPTransport = PrivateSession(),
    credential: @escaping @Sendable (Bool) async throws -> Credential
  ) throws {
    address = try CouchClient.address(of: database)
    self.credential = credential
    self.transport = transport
  }

  /// Throws unless the status is a success, or is one that is `expected`. `path` is escaped already.
  @discardableResult
  func send(
    _ method: String, _ path: String, body: (any Encodable)? = nil, expecting expected: [Int] = []
  )
    async throws -> Reply
  {
    guard let url = URL(string: "\(address)/\(path)") else {
      throw SyncError(.badAddress, "\(address) is not the address of a database.")
    }
    var request = URLRequest(url: url)
    request.httpMethod = method
    request.httpBody = try body.map { try JSONEncoder.nested.encode($0) }
    request.allHTTPHeaderFields = [
      "Content-Type": "application/json", "Accept": "application/json",
    ]
    var used: Credential = try await credential(false)
    var reply: Reply = try await perform(request, with: used)
    if reply.status == 401, case let renewed = try await credential(true),
      renewed.secret != used.secret
    {
      used = renewed
      reply = try await perform(request, with: renewed)
    }
    guard !(200..<300).contains(reply.status) else { return reply }
    let reason: String = (try? reply.decoded(Complaint.self).reason) ?? "no reason is given"
    // CouchDB answers 400 to a token that it cannot parse.
    let isBadToken: Bool = reply.status == 400 && request.httpBody == nil && used.scheme == "Bearer"
    // A missing database is an error even for a caller that expects a 404 for a document.
    guard !expected.contains(reply.status) || reason == "Database does not exist." else {
      return reply
    }
    // A refusal's error leaves out the server's words, as they might repeat the credentials.
    switch reply.status {
    case _ where isBadToken, 401, 403:
      throw SyncError(
        .unauthorized, "\(address) does not accept the credentials (HTTP \(reply.status)).")
    case 300..<400:
      throw SyncError(
        .badAddress, "\(address) redirects elsewhere. Give the database's own address.")
    default:
      let safe: String = used.secret.isEmpty ? reason : reason.replacing(used.secret, with: "…")
      throw SyncError(
        .unavailable, "\(address) answered with HTTP \(reply.status): \(safe.prefix(200))")
    }
  }

  private func perform(_ plain: URLRequest, with credential: Credential) async throws -> Reply {
    guard credential.secret.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw SyncError(
        .unauthorized, "The token has a space or a character that a header cannot hold.")
    }
    var request: URLRequest = plain
    request.setValue(
      "\(credential.scheme) \(credential.secret)", forHTTPHeaderField: "Authorization")
    do {
      let (status, body): (Int, Data) = try await transport.send(request)
      return Reply(status: status, body: body)
    } catch let error as URLError {
      try Task.checkCancellation()
      throw SyncError(.unavailable, "\(address) cannot be reached: \(error.localizedDescription)")
    }
  }

  private static func address(of database: URL) throws -> String {
    guard var parts = URLComponents(url: database, resolvingAgainstBaseURL: true),
      parts.user == nil,
      parts.password == nil, parts.query == nil, parts.fragment == nil
    else {
      throw SyncError(
        .badAddress,
        "A database's address may hold no user, password or query. Pass credentials apart.")
    }
    while parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath.removeLast() }
    parts.scheme = parts.scheme?.lowercased()
    parts.encodedHost = parts.encodedHost?.lowercased()
    let host: String = parts.encodedHost ?? ""
    guard ["http", "https"].contains(parts.scheme), !host.isEmpty, !parts.path.isEmpty,
      let address = parts.string
    else {
      throw SyncError(.badAddress, "A database's address has the form https://example.com/name.")
    }
    let isThisMachine: Bool = host.wholeMatch(of: #/localhost|127(\.\d{1,3}){3}|\[::1\]/#) != nil
    guard parts.scheme == "https" || isThisMachine else {
      throw SyncError(
        .badAddress,
        "\(address) is plain http, which would show the credentials to the network. Use https.")
    }
    return address
  }
}
