import Foundation
import RosterStore

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Real HTTP that keeps a list of its requests. A test may change one, or answer for the server.
final class WatchedTransport: HTTPTransport {
  /// Returns nil to let the request go on to the server.
  typealias Interception = @Sendable (inout URLRequest) async throws -> HTTPReply?

  struct Request: Sendable {
    let address: String
    let body: Data
    let time: ContinuousClock.Instant

    init(_ request: URLRequest) {
      address = request.url?.absoluteString ?? ""
      body = request.httpBody ?? Data()
      time = .now
    }

    var isSave: Bool { address.hasSuffix("/_bulk_docs") }
    var asksForChanges: Bool { address.contains("/_changes") }

    func saves(_ text: String) -> Bool { isSave && body.range(of: Data(text.utf8)) != nil }
  }

  private let session = PrivateSession()
  private let intercept: Interception
  private let begun = Locked<[Request]>([])
  private let answered = Locked<[Int]>([])

  init(intercept: @escaping Interception = { _ in nil }) { self.intercept = intercept }

  /// The requests that have begun, in order.
  var requests: [Request] { begun.current }
  /// The status of each reply from the real server.
  var statuses: [Int] { answered.current }

  func clear() {
    begun.exchange([])
    answered.exchange([])
  }

  func send(_ request: URLRequest) async throws -> HTTPReply {
    begun.withLock { $0.append(Request(request)) }
    var changed = request
    if let reply = try await intercept(&changed) { return reply }
    let reply = try await session.send(changed)
    answered.withLock { $0.append(reply.status) }
    return reply
  }
}
