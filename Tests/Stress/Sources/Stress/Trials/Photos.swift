import Foundation
import Roster
import RosterSync
import Support

/// Assets under a key, on a device that is killed, and on a disk that is full. A photo's bytes follow
/// from its row's id, so the right outcome is known.
@MainActor enum Photos {
  struct Photo: Model {
    var id = ""
    var image: StoredAsset?
  }

  @MainActor private struct Device {
    let store: ModelController
    let sync: Synchronizer

    init(_ url: URL, through service: some SyncService) async throws {
      store = try await ModelController(.file(url), models: [Photo.self], durability: .relaxed)
      sync = try await Synchronizer(
        store, models: [Photo.self], through: service, key: SyncKey(data: Data(noise: 32)))
    }

    func add(_ number: Int) async throws {
      try await store.add(Photo(id: "\(number)", image: store.addAsset(bytes(number))))
    }

    /// Checks that every row has its bytes without the server, and that compacting leaves no others.
    @discardableResult func checkPhotos(in url: URL) async throws -> Set<String> {
      try await store.compact()
      let reader = try await ModelController(reading: .file(url), models: [Photo.self])
      let photos = try await reader.fetch(Photo.self)
      for photo in photos {
        guard let image = photo.image, try await reader.data(of: image) == bytes(Int(photo.id) ?? 0)
        else { throw Failure(description: "Photo \(photo.id) has other bytes") }
      }
      try await reader.close()
      let stored = try shell(url, "SELECT count(DISTINCT asset) FROM _roster_chunks")
      try check(stored == "\(photos.count)", "\(stored) assets are left for \(photos.count) rows")
      try checkIntegrity(of: url)
      return Set(photos.map(\.id))
    }
  }

  /// Large enough to take two writes.
  private static func bytes(_ number: Int) -> Data { Data(noise: 4_500_000, seed: number) }

  static func victim(_ arguments: [String]) async throws {
    let service = try Server.service(port: Int(arguments[1]) ?? 0)
    let device = try await Device(URL(filePath: arguments[0]), through: service)
    say("ready")
    try await device.add(Int(arguments[2]) ?? 0)
    say("added")
    try await device.sync.syncNow()
    say("synced")
    _ = await hear()
  }

  static func killed() async throws {
    guard Server.isAtHand else { return say("skipped: there is no CouchDB") }
    let (server, scratch) = (try await Server(), try Scratch())
    let service = try Server.service(port: server.port)
    let peer = try await Device(scratch["peer"], through: service)
    var killer = Killer()
    var promised: Set<String> = []
    var ends = [0, 0, 0]
    for step in 0..<count(quick: 8, long: 80) {
      try await peer.add(-1 - step)
      try await peer.sync.syncNow()
      let child = try Child("photograph", scratch["victim"].path, server.port, step)
      // Every other kill falls inside the add.
      let said = try killer.kill(child, during: 1 + step % 2, kind: step % 2)
      promised.formUnion(said > 0 ? ["\(-1 - step)", "\(step)"] : ["\(-1 - step)"])
      ends[said] += 1
    }
    let victim = try await Device(scratch["victim"], through: service)
    for device in [victim, peer] { try await device.sync.syncNow() }
    for (device, name) in [(victim, "victim"), (peer, "peer")] {
      try check(
        try await device.checkPhotos(in: scratch[name]).isSuperset(of: promised), "A photo is lost")
    }
    say("\(ends[0]) kills in an add, \(ends[1]) in a sync, and \(ends[2]) after it")
  }

  static func fullDisk() async throws {
    signal(SIGXFSZ, SIG_IGN)
    var random = SeededRandom(seed: seed)
    let rounds = count(quick: 2, long: 20)
    for _ in 0..<rounds {
      let (server, scratch) = (InMemoryService(), try Scratch())
      let peer = try await Device(scratch["peer"], through: server)
      let device = try await Device(scratch["full"], through: server)
      try await peer.add(1)
      try await peer.sync.syncNow()
      guard let image = try await peer.store.fetch(Photo.self)[0].image else { return }

      try Usage.cap(RLIMIT_FSIZE, at: 700_000 + random.below(1_300_000))
      try await refusal(.diskFull) { try await device.add(2) }
      try await refusal(.diskFull) { try await device.sync.syncNow() }
      try await refusal(.diskFull) { try await peer.store.export(image, to: scratch["out"]) }
      try Usage.cap(RLIMIT_FSIZE, at: nil)
      try check(!FileManager.default.fileExists(atPath: scratch["out"].path), "Half a file is left")
      try check(try await device.store.total(Photo.self) == 1, "The row has waited for its photo")

      try await device.add(2)
      try await device.sync.syncNow()
      try check(try await device.checkPhotos(in: scratch["full"]) == ["1", "2"], "A photo is lost")
      for each in [peer, device] { try await each.store.close() }
    }
    say("\(rounds) times filled by an add, a fetch and an export, and then freed")
  }
}
