import Foundation
import Roster
import RosterSync
import Testing

protocol TinyAPI: Sendable {
  /// Changes whenever the server loses data, as when it is wiped or restored.
  func epoch() async throws -> UUID
  /// The records that were saved after a position, and the position now.
  func changes(after position: Int) async throws -> (records: [SyncRecord], position: Int)
  /// Saves each record whose version is current. Returns what the server then has of each.
  func save(_ records: [SyncRecord]) async throws -> [SyncRecord]
}

actor TinyServer: TinyAPI {
  private let id = UUID()
  private var log: [SyncRecord] = []
  private var latest: [String: SyncRecord] = [:]

  func epoch() -> UUID { id }

  func changes(after position: Int) -> (records: [SyncRecord], position: Int) {
    let news = log.dropFirst(position).filter { latest[$0.name]?.version == $0.version }
    return (Array(news), log.count)
  }

  func save(_ records: [SyncRecord]) -> [SyncRecord] {
    for var record in records where record.version == latest[record.name]?.version {
      record.version = Data(UUID().uuidString.utf8)
      log.append(record)
      latest[record.name] = record
    }
    // A nil version says that the server has no such record.
    return records.map {
      latest[$0.name] ?? SyncRecord(name: $0.name, payload: Data(), version: nil)
    }
  }
}

struct TinyService: SyncService {
  /// How far this store has read. The ledger keeps it.
  struct Progress: Codable {
    var epoch: UUID
    var position = 0
  }

  let server: any TinyAPI
  let user: String

  func sync(_ ledger: SyncLedger) async throws {
    // 1. Once the server has answered, say whose rows these are.
    let epoch = try await server.epoch()
    try await ledger.use(account: user)

    // 2. If the server has lost data, compare everything again.
    var progress = Progress(epoch: epoch)
    if let state = try await ledger.state() {
      let saved = try JSONDecoder().decode(Progress.self, from: state)
      if saved.epoch == epoch {
        progress = saved
      } else {
        try await ledger.reset()
      }
    }

    // 3. Fetch all that is new. The progress is committed with the last record.
    let news = try await server.changes(after: progress.position)
    progress.position = news.position
    try await ledger.receive(news.records, state: JSONEncoder().encode(progress))

    // 4. Send. A stale save brings back the server's copy, and the merged row is pending again.
    while true {
      let batch = try await ledger.pending(limit: 100, bytes: 1 << 20)
      if batch.isEmpty { return }
      let copies = try await server.save(batch)
      try await ledger.receive(copies)
    }
  }
}

@MainActor struct SyncServersSamples {
  struct Album: Model {
    var id = UUID()
    var title = ""
    var rating = 0
  }

  /// Lets another device sync between a round's fetch and its save, so that the save is stale.
  actor RacingServer: TinyAPI {
    private let server: TinyServer
    private var rival: Synchronizer?
    private(set) var staleSaves = 0

    init(_ server: TinyServer) { self.server = server }

    func beforeNextSave(sync rival: Synchronizer) { self.rival = rival }

    func epoch() async -> UUID { await server.epoch() }

    func changes(after position: Int) async -> (records: [SyncRecord], position: Int) {
      await server.changes(after: position)
    }

    func save(_ records: [SyncRecord]) async throws -> [SyncRecord] {
      let other = rival
      rival = nil
      try await other?.syncNow()
      let copies = await server.save(records)
      for (record, copy) in zip(records, copies) where record.payload != copy.payload {
        staleSaves += 1
      }
      return copies
    }
  }

  func connect(_ models: ModelController, to server: any TinyAPI) async throws -> Synchronizer {
    let service = TinyService(server: server, user: "ann")
    let sync = try await Synchronizer(models, models: [Album.self], through: service)
    return sync
  }

  func askForAPause() throws {
    throw SyncError(.unavailable, "The server is busy.", retryAfter: .seconds(120))
  }

  @Test func aStaleSaveIsMergedAndSentAgain() async throws {
    let server = TinyServer()
    let racing = RacingServer(server)
    let phone = try await ModelController(.temporary, models: [Album.self])
    let laptop = try await ModelController(.temporary, models: [Album.self])
    let first = try await connect(phone, to: racing)
    let second = try await connect(laptop, to: server)
    let album = Album(title: "Summer")
    try await phone.add(album)
    try await first.syncNow()
    try await second.syncNow()
    #expect(try await laptop.fetch(Album.self).map(\.title) == ["Summer"])

    try await phone.update(Album.self, id: album.id) {
      $0.title = "Beach"
      $0.rating = 5
    }
    try await laptop.update(Album.self, id: album.id) { $0.title = "Sea" }
    await racing.beforeNextSave(sync: second)
    try await first.syncNow()
    try await second.syncNow()

    let staleSaves = await racing.staleSaves
    #expect(staleSaves == 1)
    let onPhone = try await phone.fetch(Album.self)
    let onLaptop = try await laptop.fetch(Album.self)
    #expect(onPhone.map(\.title) == onLaptop.map(\.title))
    #expect(onPhone.map(\.rating) == [5])
    #expect(onLaptop.map(\.rating) == [5])
    // Either title may be the later one. The other is kept.
    let overruled: [String] = try await first.conflicts(of: Album.self).map(\.overruled.title)
    let titles: [String] = onPhone.map(\.title) + overruled
    #expect(titles.sorted() == ["Beach", "Sea"])
    #expect(first.pendingCount == 0)
  }

  @Test func aServerThatHasLostItsRecordsGetsThemAgain() async throws {
    let phone = try await ModelController(.temporary, models: [Album.self])
    let laptop = try await ModelController(.temporary, models: [Album.self])
    try await phone.add(Album(title: "Summer"))
    try await connect(phone, to: TinyServer()).syncNow()

    let empty = TinyServer()
    try await connect(phone, to: empty).syncNow()
    try await connect(laptop, to: empty).syncNow()
    #expect(try await laptop.fetch(Album.self).map(\.title) == ["Summer"])
  }
}
