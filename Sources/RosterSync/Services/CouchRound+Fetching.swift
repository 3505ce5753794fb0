import Foundation

extension CouchRound {
  /// Fetches and merges the changes after `progress.sequence`. Each page is merged while the server
  /// works on the next.
  ///
  /// If `expectingEchoes` is true, the pages come without documents. An echo is recognized by its
  /// revision, and any other change is then fetched by its id.
  mutating func fetch(expectingEchoes: Bool) async throws {
    @Sendable func changes(since sequence: String?, in round: CouchRound) async throws
      -> CouchChangesPage?
    {
      guard let sequence else { return nil }
      // Without the last two options CouchDB writes one row at a time, each with a sequence, which
      // costs more than the rows themselves.
      let options = """
        limit=\(Self.pageSize)&include_docs=\(!expectingEchoes)&conflicts=true\
        &buffer_response=true&seq_interval=\(Self.pageSize)
        """
      let path = "_changes?\(options)&since=\(sequence.escaped)"
      return try await round.client.send("GET", path, to: round.database).decoded()
    }
    var current: CouchChangesPage? = try await changes(since: progress.sequence, in: self)
    while let page = current, !page.results.isEmpty {
      let round: CouchRound = self
      let isFull: Bool = page.results.count == Self.pageSize
      async let next: CouchChangesPage? = changes(
        since: isFull ? page.lastSequence : nil, in: round)
      var copies: [String: CouchDocument?] = [:]
      var versions: [(name: String, version: Data?)] = []
      for change in page.results {
        guard let name = CouchDocument.name(of: change.id) else { continue }
        let isDeleted: Bool = change.deleted == true
        // A revision that this store has may have gained a rival.
        let isPlain: Bool = !isDeleted && change.doc?.rivals == nil
        versions.append((name, isPlain ? change.changes.first?["rev"].map { Data($0.utf8) } : nil))
        if isDeleted || change.doc != nil { copies[name] = .some(isDeleted ? nil : change.doc) }
      }
      if progress.sequence == "0", !expectingEchoes {
        // The key record may be anywhere among the changes.
        let found: [CouchDocument?] = try await documents(named: [KeyRecord.name])
        try ledger.checkKey(against: found.first??.payload, beside: versions.map(\.name))
      }
      let names: [String] = try await ledger.outdated(among: versions)
      let records: [SyncRecord] = try await records(named: names, known: copies)
      try await commit(records, sequence: page.lastSequence)
      current = try await next
    }
  }

  /// The server's copies of some records, fetching those that are not `known`.
  ///
  /// Whenever the attachments reach `pageBytes`, the records so far are committed and left out of
  /// the result, so that few are held in memory.
  mutating func records(named names: [String], known: [String: CouchDocument?]) async throws
    -> [SyncRecord]
  {
    var copies: [String: CouchDocument?] = known
    for wanted in requests(for: names.filter { known[$0] == nil }, name: { $0 }) {
      for (name, copy) in zip(wanted, try await documents(named: wanted)) {
        copies[name] = .some(copy)
      }
    }
    var records: [SyncRecord] = []
    var incomplete: [Int] = []
    var size: Int = 0
    for name in names {
      let copy: CouchDocument? = copies[name] ?? nil
      let length: Int? = copy?.attachments?["payload"]?.length
      guard length ?? 0 <= SyncRecord.sizeLimit else {
        try await ledger.refuse(
          name, because: "it is past the limit of \(SyncRecord.sizeLimit >> 20) MiB for one row")
        continue
      }
      // A cluster may accept two saves of one revision. Each is merged, and the one that the server
      // shows goes last, since the next save has to name it.
      for revision in copy?.rivals ?? [] {
        incomplete.append(records.count)
        records.append(SyncRecord(name: name, payload: Data(), version: Data(revision.utf8)))
      }
      if length != nil { incomplete.append(records.count) }
      records.append(
        SyncRecord(
          name: name, payload: copy?.payload ?? Data(),
          version: copy?.revision.map { Data($0.utf8) }))
      size += length ?? 0
      guard size >= Self.pageBytes else { continue }
      try await commit(completing(incomplete, of: records))
      records = []
      incomplete = []
      size = 0
    }
    return try await completing(incomplete, of: records)
  }

  /// Nil for each that the server lacks.
  private func documents(named names: [String]) async throws -> [CouchDocument?] {
    let found: CouchLookup = try await client.send(
      "POST", "_all_docs?include_docs=true&conflicts=true&buffer_response=true",
      body: ["keys": names.map { CouchDocument.prefix + $0 }], to: database
    ).decoded()
    return found.rows.map(\.doc)
  }

  /// Fetches the payloads of the records at these places. A revision that has been
  /// replaced meanwhile is left out, as its successor is among the changes to come.
  private func completing(_ places: [Int], of records: [SyncRecord]) async throws -> [SyncRecord] {
    guard !places.isEmpty else { return records }
    let wanted: [[String: String]] = places.map { records[$0] }.map {
      [
        "id": CouchDocument.prefix + $0.name,
        "rev": String(decoding: $0.version ?? Data(), as: UTF8.self),
      ]
    }
    var payloads: [[String: String]: Data] = [:]
    for part in requests(for: wanted, name: { $0["id"] ?? "" }) {
      let found: CouchRevisions = try await client.send(
        "POST", "_bulk_get?attachments=true", body: ["docs": part], to: database
      ).decoded()
      for document in found.results.flatMap(\.docs).compactMap(\.ok) {
        payloads[["id": document.id, "rev": document.revision ?? ""]] =
          document.attachments?["payload"]?.data ?? document.payload ?? Data()
      }
    }
    var complete: [SyncRecord?] = records
    for (place, revision) in zip(places, wanted) {
      complete[place] = payloads[revision].map {
        SyncRecord(name: records[place].name, payload: $0, version: records[place].version)
      }
    }
    return complete.compactMap { $0 }
  }

  /// Splits a list so that no request is too large for a proxy, however long the names are.
  private func requests<Item>(for items: [Item], name: (Item) -> String) -> [[Item]] {
    var parts: [[Item]] = []
    var room: Int = 0
    for item in items {
      let size: Int = name(item).utf8.count
      if size > room || parts.isEmpty {
        parts.append([])
        room = 128 << 10
      }
      parts[parts.count - 1].append(item)
      room -= size
    }
    return parts
  }
}
