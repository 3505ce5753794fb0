import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes the requests to one CouchDB database. The credentials go to that address and nowhere else.
actor CouchClient {
  /// The secret, and the scheme of the `Authorization` header that carries it.
  struct Credential: Equatable, Sendable {
    let scheme: String
    let secret: String

    static func basic(user: String, password: String) -> Credential {
      Credential(scheme: "Basic", secret: Data("\(user):\(password)".utf8).base64EncodedString())
    }
  }

  private struct Complaint: Decodable { let reason: String }

  private struct DatabaseInfo: Decodable {
    let name: String

    enum CodingKeys: String, CodingKey { case name = "db_name" }
  }

  let address: CouchAddress
  private let credential: @Sendable (_ needsNew: Bool) async throws -> Credential
  private let transport: any HTTPTransport
  /// The last credential that the server accepted, and the database that it led to.
  private var verified: (credential: Credential, database: String)?

  init(
    _ database: URL, over transport: (any HTTPTransport)? = nil,
    credential: @escaping @Sendable (Bool) async throws -> Credential
  ) throws {
    address = try CouchAddress(database)
    self.credential = credential
    self.transport = transport ?? PrivateSession(usesProxy: !address.isPlain)
  }

  /// The name of the database that the present credential leads to. Behind a proxy, one address may
  /// serve each user's own.
  func databaseName() async throws -> String { try await verify(credential(false)).database }

  /// Throws unless the status is a success, or is one that is `expected`. `path` is escaped already.
  /// With a `database`, the request is sent only with a credential that leads to that one.
  @discardableResult
  nonisolated func send(
    _ method: String, _ path: String, body: (any Encodable)? = nil, to database: String? = nil,
    expecting expected: [Int] = []
  ) async throws -> HTTPReply {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .withoutEscapingSlashes
    let json: HTTPBody? = try body.map { HTTPBody(data: try encoder.encode($0)) }
    return try await send(method, path, bytes: json, to: database, expecting: expected)
  }

  /// The same, for a body that need not be JSON.
  nonisolated func send(
    _ method: String, _ path: String, bytes data: HTTPBody?, to database: String?,
    expecting expected: [Int]
  ) async throws -> HTTPReply {
    func attempt(with credential: Credential) async throws -> (HTTPReply, Credential) {
      let signedIn: (credential: Credential, database: String) = try await verify(credential)
      guard signedIn.database == database ?? signedIn.database else {
        throw SyncError(.accountChanged, "Someone else has signed in to \(address) during a sync.")
      }
      return (try await perform(method, path, data, with: signedIn.credential), signedIn.credential)
    }
    var (reply, used): (HTTPReply, Credential) = try await attempt(with: credential(false))
    // CouchDB answers 400 to a token whose key it no longer has. Verifying shows if that is the cause.
    if reply.status == 401 || (reply.status == 400 && used.scheme == "Bearer") {
      await forgetCredential()
      (reply, used) = try await attempt(with: used)
    }
    try check(reply, to: used, expecting: expected)
    return reply
  }

  private func forgetCredential() { verified = nil }

  /// Asks the server which database a new credential leads to. One that it refuses is renewed once.
  private func verify(_ given: Credential) async throws -> (
    credential: Credential, database: String
  ) {
    if let verified, verified.credential == given { return verified }
    var used: Credential = given
    var reply: HTTPReply = try await perform("GET", "", nil, with: used)
    func isRefused() -> Bool {
      reply.status == 401 || (reply.status == 400 && used.scheme == "Bearer")
    }
    if isRefused(), case let renewed = try await credential(true), renewed != given {
      used = renewed
      reply = try await perform("GET", "", nil, with: used)
    }
    if isRefused() { reply.status = 401 }
    try check(reply, to: used, expecting: [])
    let result: (Credential, String) = (used, try reply.decoded(DatabaseInfo.self).name)
    verified = result
    return result
  }

  private nonisolated func check(_ reply: HTTPReply, to used: Credential, expecting expected: [Int])
    throws
  {
    guard !(200..<300).contains(reply.status) else { return }
    let reason: String = (try? reply.decoded(Complaint.self).reason) ?? "no reason is given"
    // A missing database is an error even for a caller that expects a 404 for a document.
    if expected.contains(reply.status), reason != "Database does not exist." { return }
    // A refusal's error leaves out the server's words, as they might repeat the credentials.
    switch reply.status {
    case 403 where reason.contains("temporarily locked"):
      throw SyncError(
        .unavailable, "\(address) has locked this user out for a while, after failed sign-ins.",
        retryAfter: reply.wait ?? .seconds(300))
    case 401, 403:
      throw SyncError(
        .unauthorized, "\(address) does not accept the credentials (HTTP \(reply.status)).")
    case 300..<400:
      throw SyncError(
        .badAddress, "\(address) redirects elsewhere. Give the database's own address.")
    default:
      let safe: String = used.secret.isEmpty ? reason : reason.replacing(used.secret, with: "…")
      throw SyncError(
        .unavailable, "\(address) answered with HTTP \(reply.status): \(safe.prefix(200))",
        retryAfter: reply.wait)
    }
  }

  private nonisolated func perform(
    _ method: String, _ path: String, _ body: HTTPBody?, with credential: Credential
  )
    async throws -> HTTPReply
  {
    guard let url = URL(string: "\(address)/\(path)") else {
      throw SyncError(.badAddress, "\(address) is not the address of a database.")
    }
    guard credential.secret.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw SyncError(
        .unauthorized, "The token has a space or a character that a header cannot hold.")
    }
    var request = URLRequest(url: url)
    request.httpMethod = method
    request.httpBody = body?.data
    request.allHTTPHeaderFields = [
      "Content-Type": body?.type ?? "application/json", "Accept": "application/json",
      "Authorization": "\(credential.scheme) \(credential.secret)",
    ]
    do {
      return try await transport.send(request)
    } catch let error as URLError {
      try Task.checkCancellation()
      throw SyncError(.unavailable, "\(address) cannot be reached: \(error.localizedDescription)")
    }
  }
}

extension HTTPReply {
  func decoded<T: Decodable>(_ type: T.Type = T.self) throws -> T {
    guard let value = try? JSONDecoder().decode(type, from: body) else {
      throw SyncError(.unavailable, "The server's reply is not one of CouchDB's.")
    }
    return value
  }

  /// How long the server asks to be left alone: it gives either seconds or a date.
  fileprivate var wait: Duration? {
    guard let retryAfter else { return nil }
    let format = DateFormatter()
    format.locale = Locale(identifier: "en_US_POSIX")
    format.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
    let seconds: Double? =
      UInt32(retryAfter).map(Double.init) ?? format.date(from: retryAfter)?.timeIntervalSinceNow
    return seconds.map { .seconds(max($0, 0)) }
  }
}
