import Foundation

/// How far a store has got with a database.
struct CouchProgress: Codable {
  var device: UUID = .init()
  var sequence: String = "0"
  /// The same as in this device's marker. Nil until anything has been exchanged.
  var mark: UUID?

  init() {}

  init(in ledger: SyncLedger) async throws {
    self =
      try await ledger.state().flatMap { try? JSONDecoder().decode(CouchProgress.self, from: $0) }
      ?? CouchProgress()
  }
}

/// One sync round with CouchDB. It has four stages:
///
/// 1. Check that the database has not been wiped or restored. If it has, start from nothing.
/// 2. Fetch the changes since the last round, and merge them.
/// 3. Send the pending records.
/// 4. Fetch again, to move past the echoes: the changes that this round's own saves made.
///
/// No record's id stands in a path, since a proxy may decode it there, or find it too long.
struct CouchRound {
  /// A local document on the server, by which a device notices that the database has lost data.
  ///
  /// A database that was wiped or restored accepts old sequences, and silently skips changes. So
  /// each device writes a new mark before it commits each step, and later finds the mark gone or
  /// older if that has happened. `previous` is for a device that died between writing the mark and
  /// committing the step.
  private struct Marker: Codable {
    let mark: UUID
    let previous: UUID?
    /// Without it each write would have the same revision, and a node of a cluster that has missed
    /// some could answer with an old one.
    let revision: String?

    /// What the next write names. A cluster compares these revisions as text, and takes `0-2` for
    /// later than `0-10`. So they start at a number whose length will not change.
    static func revision(after stored: Marker?) -> String {
      let first = "0-9000000000"
      return stored?.revision.flatMap { $0.count == first.count ? $0 : nil } ?? first
    }

    enum CodingKeys: String, CodingKey {
      case mark, previous
      case revision = "_rev"
    }
  }

  static let pageSize: Int = 1000
  static let pageBytes: Int = 4 << 20

  let client: CouchClient
  let ledger: SyncLedger
  /// The name of the database that the round began with.
  let database: String
  /// How many bytes of payloads go into one request. It shrinks if the server finds one too large.
  var batchBytes: Int = CouchRound.pageBytes
  private(set) var progress: CouchProgress

  init(_ client: CouchClient, _ ledger: SyncLedger) async throws {
    self.client = client
    self.ledger = ledger
    database = try await client.databaseName()
    progress = try await CouchProgress(in: ledger)
  }

  mutating func run() async throws {
    let address: String = client.address.description
    // A store from db2a876 is bound to the address alone.
    try await ledger.use(
      account: "\(database) at \(address)", formerly: address,
      assets: CouchAssets(client: client, database: database))
    if progress.mark != nil, !remembers(try await marker()) {
      try await ledger.reset()
      progress = CouchProgress()
    }
    try await fetch(expectingEchoes: false)
    var hasSent = false
    while try await sendPending() { hasSent = true }
    if hasSent { try await fetch(expectingEchoes: true) }
  }

  /// Writes a new mark to the server, and then merges the records and saves the progress.
  mutating func commit(_ records: [SyncRecord], sequence: String? = nil) async throws {
    let stored: Marker? = try await marker()
    guard progress.mark == nil || remembers(stored) else {
      throw SyncError(.unavailable, "\(client.address) was wiped or restored during a sync.")
    }
    let marker = Marker(
      mark: UUID(), previous: progress.mark, revision: Marker.revision(after: stored))
    try await client.send("PUT", markerPath, body: marker, to: database)
    progress.mark = marker.mark
    progress.sequence = sequence ?? progress.sequence
    try await ledger.receive(records, state: JSONEncoder().encode(progress))
  }

  private var markerPath: String { "_local/roster-\(progress.device)" }

  private func marker() async throws -> Marker? {
    let reply: HTTPReply = try await client.send("GET", markerPath, to: database, expecting: [404])
    return reply.status == 404 ? nil : try reply.decoded()
  }

  /// Whether the server still has this device's last mark.
  private func remembers(_ marker: Marker?) -> Bool {
    [marker?.mark, marker?.previous].contains(progress.mark)
  }
}
