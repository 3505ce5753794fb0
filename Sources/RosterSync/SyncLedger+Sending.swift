import RosterStore

extension SyncLedger {
  /// The times between which writes are left for the next round.
  var sparing: (Int64, Int64)? { cutoff.map { ($0, controller.now) } }

  /// The next records to save, as the server is to get them. See `pending`.
  func nextBatch(limit: Int, bytes: Int, after name: String) async throws -> [SyncRecord] {
    if name.isEmpty {
      let requests: [SyncRecord] = try await controller.readSync {
        try SharedAssets(connection: $0).unsentRequests(limit: limit)
      }
      if !requests.isEmpty { return try await sealing { _ in requests } }
    }
    let last: String = try await controller.readSync { try trueName(of: name, on: $0) } ?? ""
    // Rows that had nothing to send yet give no records, so look until none is left.
    while true {
      try await settleDoubts()
      let isLinedUp: Bool =
        !name.isEmpty && last.utf8.lexicographicallyPrecedes(queue.current.end.utf8)
      let start: String = isLinedUp ? queue.current.end : last
      try await lineUp(after: start, batchSize: limit)
      let linedUp = [String](queue.current.names.prefix(limit))
      let hasUnsent: Bool = try await controller.readSync { [scope] in
        try !linedUp.isEmpty
          || !$0.unsent(in: scope, limit: 1, after: start, sparing: sparing).names.isEmpty
      }
      guard hasUnsent else {
        queue.exchange(AliasQueue())
        return []
      }
      let records: [SyncRecord] = try await sealing { [scope] merger in
        let unsent: (names: [String], turn: Entry.Turn) =
          try linedUp.isEmpty
          ? merger.connection.unsent(in: scope, limit: limit, after: start, sparing: sparing)
          : (linedUp, .first)
        let taken: (records: [SyncRecord], rowCount: Int) = try merger.take(unsent, bytes: bytes)
        queue.withLock { $0.remove(first: taken.rowCount) }
        return taken.records
      }
      if !records.isEmpty { return records }
    }
  }

  /// Takes some records in a write, which also notes their aliases, and seals them afterwards.
  private func sealing(_ take: @escaping @Sendable (Merger) throws -> [SyncRecord]) async throws
    -> [SyncRecord]
  {
    let (records, aliases, identity): ([SyncRecord], [String], DeviceIdentity) = try await write {
      merger in
      let records: [SyncRecord] = try take(merger)
      let aliases: [String] = try records.compactMap { try cipher?.alias(of: $0.name) }
      for (record, alias) in zip(records, aliases) { try merger.noteAlias(alias, of: record.name) }
      return (records, aliases, try merger.identity())
    }
    identity.note(in: lock)
    return try seal(records, as: aliases)
  }
}
