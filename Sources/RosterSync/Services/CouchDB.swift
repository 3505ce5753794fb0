import Foundation

/// Syncs through one database of a CouchDB server.
public struct CouchDB: SyncService {
  private let client: CouchClient

  /// Signs in with a user name and a password. Throws `badAddress` for plain http to any host but
  /// this machine, or through a proxy.
  public init(database: URL, user: String, password: String) throws {
    self.init(try CouchClient(database) { _ in .basic(user: user, password: password) })
  }

  /// Signs in with a JSON Web Token.
  ///
  /// `token` is called before each request, so it should cache its result. If the server refuses
  /// the token, `token` is called once more, with `needsNew` set to true.
  public init(database: URL, token: @escaping @Sendable (_ needsNew: Bool) async throws -> String)
    throws
  {
    self.init(
      try CouchClient(database) {
        CouchClient.Credential(scheme: "Bearer", secret: try await token($0))
      })
  }

  init(_ client: CouchClient) { self.client = client }

  /// Runs one round. A synchronizer calls this.
  public func sync(_ ledger: SyncLedger) async throws {
    var round = try await CouchRound(client, ledger)
    try await round.run()
  }

  /// Returns when the database has changed, or after 25 seconds. A synchronizer calls this.
  public func waitForChanges(_ ledger: SyncLedger) async throws {
    let since: String = try await CouchProgress(in: ledger).sequence.escaped
    // The timeout is short, so that a proxy does not give up on the request.
    try await client.send("GET", "_changes?feed=longpoll&timeout=25000&limit=1&since=\(since)")
  }
}

extension String {
  /// This text, percent-encoded for use as one part of a path or a query.
  var escaped: String {
    let allowed: CharacterSet = .urlQueryAllowed.subtracting(CharacterSet(charactersIn: "/?&=+;"))
    return addingPercentEncoding(withAllowedCharacters: allowed) ?? ""
  }
}
