import Foundation
import TestSupport

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

#if os(Linux)
  /// A key for tokens that the server accepts. Each has an id of its own, so a test that changes one
  /// disturbs no other.
  struct SigningKey {
    private let database: TestDatabase
    private let id = UUID().uuidString
    private var secret = ""

    init(for database: TestDatabase) async throws {
      self.database = database
      try await change()
    }

    /// Returns once the server accepts the new secret, and so refuses the old one.
    mutating func change() async throws {
      secret = UUID().uuidString
      let setting = "../_node/_local/_config/jwt_keys/hmac:\(id)"
      try await database.send("PUT", setting, Data(secret.utf8).base64EncodedString())
      var request = URLRequest(url: database.url)
      request.setValue("Bearer \(try token())", forHTTPHeaderField: "Authorization")
      let session = PrivateSession()
      while try await session.send(request).status != 200 {
        try await Task.sleep(for: .milliseconds(50))
      }
    }

    /// A token for an admin, signed by `openssl`. The time is in seconds since 1970.
    func token(expiring time: Int = 4_000_000_000) throws -> String {
      let header = #"{"alg":"HS256","typ":"JWT","kid":"\#(id)"}"#
      let claims = #"{"sub":"a","exp":\#(time),"_couchdb.roles":["_admin"]}"#
      let text = "\(encoded(Data(header.utf8))).\(encoded(Data(claims.utf8)))"
      let scratch = try Scratch()
      defer { withExtendedLifetime(scratch) {} }
      let file: URL = scratch["signature"]
      let sign =
        "printf %s \(text) | openssl dgst -sha256 -binary -hmac \(secret) -out \(file.path)"
      try shell(scratch["none"], ".system sh -c '\(sign)'")
      let signature = try Data(contentsOf: file)
      return "\(text).\(encoded(signature))"
    }

    private func encoded(_ data: Data) -> String {
      let plain: String = data.base64EncodedString()
      return plain.replacing("+", with: "-").replacing("/", with: "_").replacing("=", with: "")
    }
  }
#endif
