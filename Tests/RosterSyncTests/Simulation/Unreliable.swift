import Foundation
import RosterStore

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Real HTTP over a link that fails.
struct UnreliableTransport: HTTPTransport {
  let link: Link
  let session = PrivateSession()

  func send(_ request: URLRequest) async throws -> (status: Int, body: Data) {
    let reply = Locked((status: 0, body: Data()))
    try await link { reply.exchange(try await session.send(request)) }
    return reply.current
  }
}

/// A server in memory over a link that fails, three records to a request.
struct UnreliableService: SyncService {
  let server: InMemoryService
  let link: Link

  func sync(_ ledger: SyncLedger) async throws {
    try await link {}
    try await ledger.use(account: "memory")
    let seen = try await ledger.state().map { try JSONDecoder().decode(Int.self, from: $0) } ?? 0
    let (news, end) = await server.records(after: seen)
    for first in stride(from: 0, to: news.count, by: 3) {
      try await link {}
      try await ledger.receive(Array(news[first...].prefix(3)))
    }
    if end != seen { try await ledger.receive([], state: JSONEncoder().encode(end)) }
    while case let records = try await ledger.pending(limit: 3, bytes: 1 << 20), !records.isEmpty {
      try await link { await server.save(records) }
      try await ledger.receive(server.copies(of: records))
    }
  }
}

extension InMemoryService {
  /// How many saves it has accepted.
  var saveCount: Int { records(after: 0).end }
  var copies: [SyncRecord] { records(after: 0).news }
}
