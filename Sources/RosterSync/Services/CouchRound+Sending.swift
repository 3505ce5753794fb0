import Foundation

extension CouchRound {
  /// Goes once through the pending records, and returns whether there were any. While the server
  /// works on a batch, the one before is committed and the next is read.
  mutating func sendPending() async throws -> Bool {
    var batch: [SyncRecord] = try await ledger.pending(limit: Self.pageSize, bytes: batchBytes)
    var answered: (records: [SyncRecord], reply: HTTPReply)?
    while let last = batch.last {
      let round: CouchRound = self
      let records: [SyncRecord] = batch
      async let reply: HTTPReply = round.post(records)
      if let answered { try await conclude(answered.records, with: answered.reply) }
      batch = try await ledger.pending(limit: Self.pageSize, bytes: batchBytes, after: last.name)
      answered = (records, try await reply)
    }
    if let answered { try await conclude(answered.records, with: answered.reply) }
    return answered != nil
  }

  private func post(_ records: [SyncRecord], expecting expected: [Int] = [400, 413]) async throws
    -> HTTPReply
  {
    try await client.send(
      "POST", "_bulk_docs", body: ["docs": records.map(CouchDocument.init)], to: database,
      expecting: expected)
  }

  /// Acts on the server's reply to a save: records the new versions, merges the server's copies of
  /// the records that met a conflict, and reports those that were refused.
  private mutating func conclude(_ records: [SyncRecord], with reply: HTTPReply) async throws {
    guard reply.status < 400 else {
      return try await narrowDown(records, refusedWith: reply.status)
    }
    let outcomes: [CouchSaveResult] = try reply.decoded()
    guard outcomes.count == records.count else {
      throw SyncError(.unavailable, "\(client.address) has not answered for every record.")
    }
    var accepted: [SyncRecord] = []
    var conflicts: [SyncRecord] = []
    for (record, outcome) in zip(records, outcomes) {
      if outcome.error == nil, let revision = outcome.rev {
        accepted.append(
          SyncRecord(name: record.name, payload: record.payload, version: Data(revision.utf8)))
      } else if outcome.error == "conflict" {
        conflicts.append(record)
      } else {
        try await ledger.refuse(
          record.name, because: "the server refuses it (\((outcome.reason ?? "").prefix(200)))")
      }
    }
    let copies: [SyncRecord] = try await self.records(named: conflicts.map(\.name), known: [:])
    try await commit(accepted + copies)
    // If the server's copy has the very version that the save named, sending the record again would
    // meet the same conflict for ever.
    let named: [String: Data?] = Dictionary(conflicts.map { ($0.name, $0.version) }) { $1 }
    let shown: [String: Data?] = Dictionary(copies.map { ($0.name, $0.version) }) { $1 }
    for (name, version) in shown where named[name] == version {
      try await ledger.refuse(name, because: "the server reports a conflict with no other version")
    }
  }

  /// One document can fail its whole request, so the halves are tried until it is found.
  private mutating func narrowDown(_ records: [SyncRecord], refusedWith status: Int) async throws {
    // If the server does not even take an empty request, no record is to blame, and this throws.
    if status == 400 { _ = try await post([], expecting: []) }
    guard records.count == 1 else {
      if status == 413 {
        batchBytes = max(
          min(batchBytes, records.reduce(0) { $0 + $1.payload.count } / 2), 256 << 10)
      }
      let middle: Int = records.count / 2
      for half in [Array(records[..<middle]), Array(records[middle...])] {
        try await conclude(half, with: post(half))
      }
      return
    }
    // The fault may have passed by now.
    if status == 400, case let reply = try await post(records), reply.status < 400 {
      return try await conclude(records, with: reply)
    }
    let reason: String =
      status == 413 ? "it is too large for the server" : "the server cannot take it"
    try await ledger.refuse(records[0].name, because: "\(reason) (HTTP \(status))")
  }
}
