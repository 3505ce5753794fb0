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

  func send(_ request: URLRequest) async throws -> HTTPReply {
    let reply = Locked(HTTPReply())
    try await link { reply.exchange(try await session.send(request)) }
    return reply.current
  }
}

/// A server in memory over a link that fails, three records to a request.
struct UnreliableService: SyncService {
  let server: InMemoryService
  let link: Link
  /// How often the server has lost data. That never happens during a round.
  let losses: Locked<Int>

  func sync(_ ledger: SyncLedger) async throws {
    try await link {}
    try await ledger.use(account: "memory")
    var seen =
      try await ledger.state().map { try JSONDecoder().decode([Int].self, from: $0) } ?? [-1, 0]
    if seen[0] != losses.current {
      try await ledger.reset()
      seen = [losses.current, 0]
      try await ledger.receive([], state: JSONEncoder().encode(seen))
    }
    // As on a real server, a record that is saved meanwhile moves to the end.
    while case (let news, let end) = await server.records(after: seen[1]), end != seen[1] {
      let page = Array(news.prefix(3))
      seen[1] = news.count > 3 ? await server.position(after: page[2]) : end
      try await link {}
      try await ledger.receive(page, state: JSONEncoder().encode(seen))
    }
    while case let records = try await ledger.pending(limit: 3, bytes: 1 << 20), !records.isEmpty {
      try await link { await server.save(records) }
      try await ledger.receive(server.copies(of: records))
    }
  }
}

extension InMemoryService {
  /// How many saves of rows it has accepted.
  var saveCount: Int { log.count { $0.name != KeyRecord.name } }
  /// Without the key's record.
  var copies: [SyncRecord] { records(after: 0).news.filter { $0.name != KeyRecord.name } }

  func position(after record: SyncRecord) -> Int { (log.firstIndex(of: record) ?? 0) + 1 }

  /// Goes back to what it held after so many saves of rows.
  func restore(toSave count: Int) {
    var earlier: [String: SyncRecord] = [:]
    for record in log.prefix(count == 0 ? 0 : count + 1) {
      earlier[record.name] = SyncRecord(name: record.name, payload: record.payload, version: nil)
    }
    wipe()
    save(earlier.values.sorted { $0.name < $1.name })
  }
}
