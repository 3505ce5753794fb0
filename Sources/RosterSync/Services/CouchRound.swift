import Foundation

/// One sync round with CouchDB. It has four stages:
///
/// 1. Check that the database has not been wiped or restored. If it has, start from nothing.
/// 2. Fetch the changes since the last round, and merge them.
/// 3. Send the pending records.
/// 4. Fetch again, to move past the echoes: the changes that this round's own saves made.
struct CouchRound {
  /// How far a store has got with a database.
  struct CouchProgress: Codable {
    var device: UUID = .init()
    var sequence: String = "0"
    /// The same as in this device's `CouchMarker`. Nil until anything has been exchanged.
    var mark: UUID?

    init() {}

    init(in ledger: SyncLedger) async throws {
      self =
        try await ledger.state().flatMap { try? JSONDecoder().decode(CouchProgress.self, from: $0) }
        ?? CouchProgress()
    }
  }

  /// A local document on the server, by which a device notices that the database has lost data.
  ///
  /// A database that was wiped or restored accepts old sequences, and silently skips changes. So
  /// each device writes a new mark before it commits each step, and later finds the mark gone or
  /// older if that has happened. `previous` is for a device that died between writing the mark and
  /// committing the step.
  private struct CouchMarker: Codable {
    let mark: UUID
    let previous: UUID?
  }

  private static let pageSize: Int = 1000
  private static let pageBytes: Int = 4 << 20

  private let client: CouchClient
  private let ledger: SyncLedger
  private var progress: CouchProgress

  init(_ client: CouchClient, _ ledger: SyncLedger) async throws {
    self.client = client
    self.ledger = ledger
    progress = try await CouchProgress(in: ledger)
  }

  mutating func run() async throws {
    let isIntact: Bool = try await serverRemembers()
    try await ledger.use(account: client.address)
    if !isIntact {
      try await ledger.reset()
      progress = CouchProgress()
    }
    try await fetch(expectingEchoes: false)
    var hasSent = false
    while try await sendPending() { hasSent = true }
    if hasSent { try await fetch(expectingEchoes: true) }
  }

  private var markerPath: String { "_local/roster-\(progress.device)" }

  /// Whether the server still has this device's last mark.
  private func serverRemembers() async throws -> Bool {
    // Ask even if there is no mark yet, as the server must answer before the account is bound.
    let reply: CouchClient.Reply = try await client.send("GET", markerPath, expecting: [404])
    guard let mark = progress.mark else { return true }
    let marker: CouchMarker? = reply.status == 404 ? nil : try reply.decoded()
    return [marker?.mark, marker?.previous].contains(mark)
  }

  /// Writes a new mark to the server, and then merges the records and saves the progress.
  private mutating func commit(_ records: [SyncRecord], sequence: String? = nil) async throws {
    guard try await serverRemembers() else {
      throw SyncError(.unavailable, "\(client.address) was wiped or restored during a sync.")
    }
    let marker = CouchMarker(mark: UUID(), previous: progress.mark)
    try await client.send("PUT", markerPath, body: marker)
    progress.mark = marker.mark
    progress.sequence = sequence ?? progress.sequence
    try await ledger.receive(records, state: JSONEncoder().encode(progress))
  }

  /// Fetches and merges the changes after `progress.sequence`. Each page is merged while the server
  /// works on the next.
  ///
  /// If `expectingEchoes` is true, the pages come without documents. An echo is recognized by its
  /// revision, and any other change is then fetched by its id.
  private mutating func fetch(expectingEchoes: Bool) async throws {
    @Sendable func changes(since sequence: String?, from client: CouchClient) async throws
      -> CouchChangesPage?
    {
      guard let sequence else { return nil }
      // Without the last two options CouchDB writes one row at a time, each with a sequence, which
      // costs more than the rows themselves.
      let options = """
        limit=\(Self.pageSize)&include_docs=\(!expectingEchoes)\
        &buffer_response=true&seq_interval=\(Self.pageSize)
        """
      return try await client.send("GET", "_changes?\(options)&since=\(sequence.escaped)").decoded()
    }
    var current: CouchChangesPage? = try await changes(since: progress.sequence, from: client)
    while let page = current, !page.results.isEmpty {
      let client: CouchClient = self.client
      let isFull: Bool = page.results.count == Self.pageSize
      async let next: CouchChangesPage? = changes(
        since: isFull ? page.lastSequence : nil, from: client)
      var copies: [String: CouchDocument?] = [:]
      var versions: [(name: String, version: Data?)] = []
      for change in page.results {
        guard let name = CouchDocument.name(of: change.id) else { continue }
        let isDeleted: Bool = change.deleted == true
        versions.append(
          (name, isDeleted ? nil : change.changes.first?["rev"].map { Data($0.utf8) }))
        if isDeleted || change.doc != nil { copies[name] = .some(isDeleted ? nil : change.doc) }
      }
      let names: [String] = try await ledger.outdated(among: versions)
      let records: [SyncRecord] = try await records(named: names, known: copies)
      try await commit(records, sequence: page.lastSequence)
      current = try await next
    }
  }

  /// Goes once through the pending records, and returns whether there were any. While the server
  /// works on a batch, the one before is committed and the next is read.
  private mutating func sendPending() async throws -> Bool {
    var batch: [SyncRecord] = try await ledger.pending(limit: Self.pageSize, bytes: Self.pageBytes)
    var answered: (records: [SyncRecord], reply: CouchClient.Reply)?
    while let last = batch.last {
      let client: CouchClient = self.client
      let records: [SyncRecord] = batch
      async let reply: CouchClient.Reply = Self.post(records, to: client)
      if let answered { try await conclude(answered.records, with: answered.reply) }
      batch = try await ledger.pending(
        limit: Self.pageSize, bytes: Self.pageBytes, after: last.name)
      answered = (records, try await reply)
    }
    if let answered { try await conclude(answered.records, with: answered.reply) }
    return answered != nil
  }

  private static func post(_ records: [SyncRecord], to client: CouchClient) async throws
    -> CouchClient.Reply
  {
    try await client.send(
      "POST", "_bulk_docs", body: ["docs": records.map(CouchDocument.init)], expecting: [400, 413])
  }

  /// Acts on the server's reply to a save: records the new versions, merges the server's copies of
  /// the records that met a conflict, and reports those that were refused.
  private mutating func conclude(_ records: [SyncRecord], with reply: CouchClient.Reply)
    async throws
  {
    guard reply.status < 400 else {
      // One document fails its whole batch, so the halves are tried until it is found.
      guard records.count == 1 else {
        let middle: Int = records.count / 2
        for half in [Array(records[..<middle]), Array(records[middle...])] {
          try await conclude(half, with: Self.post(half, to: client))
        }
        return
      }
      let reason: String =
        reply.status == 413 ? "it is too large for the server" : "the server cannot take it"
      return try await ledger.refuse(records[0].name, because: "\(reason) (HTTP \(reply.status))")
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
    for copy in copies
    where conflicts.contains(where: { $0.name == copy.name && $0.version == copy.version }) {
      try await ledger.refuse(
        copy.name, because: "the server reports a conflict with no other version")
    }
  }

  /// The server's copies of some records, fetching those that are not `known`.
  ///
  /// Whenever the attachments reach `pageBytes`, the records so far are committed and left out of
  /// the result, so that few are held in memory.
  private mutating func records(named names: [String], known: [String: CouchDocument?]) async throws
    -> [SyncRecord]
  {
    var copies: [String: CouchDocument?] = known
    let wanted: [String] = names.filter { known[$0] == nil }.map { CouchDocument.prefix + $0 }
    if !wanted.isEmpty {
      let found: CouchLookup = try await client.send(
        "POST", "_all_docs?include_docs=true&buffer_response=true", body: ["keys": wanted]
      ).decoded()
      for row in found.rows { copies[CouchDocument.name(of: row.key) ?? ""] = .some(row.doc) }
    }
    var records: [SyncRecord] = []
    var size: Int = 0
    for name in names {
      let copy: CouchDocument? = copies[name] ?? nil
      var record = SyncRecord(
        name: name, payload: copy?.payload ?? Data(), version: copy?.revision.map { Data($0.utf8) })
      if let copy, let length = copy.attachments?["payload"]?.length {
        guard length <= SyncRecord.sizeLimit else {
          try await ledger.refuse(name, because: Merger.tooLarge)
          continue
        }
        record.payload = try await client.send(
          "GET", "\(copy.id.escaped)/payload?rev=\((copy.revision ?? "").escaped)"
        ).body
        size += length
      }
      records.append(record)
      guard size >= Self.pageBytes else { continue }
      try await commit(records)
      records = []
      size = 0
    }
    return records
  }
}
