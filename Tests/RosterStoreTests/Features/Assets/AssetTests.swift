import Foundation
import RosterStore
import TestSupport
import Testing

private struct Clip: Codable, Equatable {
  var name = ""
  var sound: StoredAsset?
}

private struct Memory: Equatable, TextSearchable {
  var id = "memory"
  var caption = ""
  var tags: [String] = []
  var photo: StoredAsset?
  var more: [StoredAsset] = []
  var clip = Clip()

  static var searchedProperties: [PartialKeyPath<Memory>] { [\.caption, \.clip] }
}

private let day: Int64 = 86_400_000

@MainActor @Suite(.timeLimit(.minutes(15))) struct AssetTests {
  private let scratch: Scratch
  private let store: ModelController
  private let clock = Locked<Int64>(1000 * day)
  private let bytes = Data("Secret picture".utf8) + Data(noise: 1_200_000)

  init() throws {
    scratch = try Scratch()
    var options = StoreOptions(durability: .relaxed)
    options.now = { [clock] in clock.current }
    store = try ModelController(.file(scratch["store"]), models: [Memory.self], options: options)
  }

  private func refusal(_ body: () async throws -> Any) async -> RosterError? {
    await #expect(throws: RosterError.self) { _ = try await body() }
  }

  private func has(_ asset: StoredAsset) async -> Bool { (try? await store.data(of: asset)) != nil }

  private func filesHoldTheBytes() throws -> Bool {
    try ["store", "store-wal"].contains {
      try Data(contentsOf: scratch[$0]).range(of: bytes.prefix(14)) != nil
    }
  }

  /// Lets time pass, and waits for the sweep that follows a write.
  private func pass(days: Double) async throws {
    let now = clock.withLock {
      $0 += Int64(days * Double(day))
      return $0
    }
    try await store.write { _ in }
    try await eventually { try shell(scratch["store"], "SELECT * FROM _roster_sweep") == "\(now)" }
  }

  @Test(arguments: [0, 1, (512 << 10) - 1, 512 << 10, (512 << 10) + 1, (4 << 20) + 7])
  func bytesComeBackAsTheyWere(size: Int) async throws {
    let data = Data(noise: size + 3).dropFirst(3)
    try data.write(to: scratch["in"])
    for asset in [
      try await store.addAsset(data), try await store.addAsset(contentsOf: scratch["in"]),
    ] {
      try await store.save(Memory(photo: asset))
      #expect(try await store.fetch(Memory.self).map(\.photo) == [asset] && asset.size == size)
      try await store.export(asset, to: scratch["new/out"])
      #expect(try await store.data(of: asset) == data)
      #expect(try Data(contentsOf: scratch["new/out"]) == data)
    }
  }

  @Test func aFileThatCannotBeAnAssetIsRefusedByName() async throws {
    try Data().write(to: scratch["huge"])
    try FileHandle(forWritingTo: scratch["huge"]).truncate(atOffset: (2 << 30) + 1)
    mkfifo(scratch["pipe"].path, 0o600)
    let cases: [(URL, RosterError.Code)] = [
      (scratch["none"], .notFound), (scratch.url, .cannotOpen), (scratch["pipe"], .cannotOpen),
      (scratch["huge"], .limitExceeded), (scratch["store"], .misuse),
      (try #require(URL(string: "https://example.com/etc/hosts")), .cannotOpen),
    ]
    for (url, code) in cases {
      #expect(await refusal { try await store.addAsset(contentsOf: url) }?.code == code)
    }
    let asset = try await store.addAsset(bytes)
    #expect(await refusal { try await store.export(asset, to: scratch["store"]) }?.code == .misuse)
  }

  @Test func aCancelledAddLeavesNothing() async throws {
    _ = try await store.addAsset(Data())
    let adding = Task { [store] in try await store.addAsset(Data(count: 400 << 20)) }
    let count = "SELECT count(*) FROM _roster_chunks"
    try await eventually { try shell(scratch["store"], count) != "0" }
    adding.cancel()
    await #expect(throws: CancellationError.self) { try await adding.value }
    #expect(try shell(scratch["store"], count) == "0")
  }

  @Test func anotherStoresAssetIsRefusedWhereverItStands() async throws {
    let foreign = try await ModelController(.temporary, models: [Memory.self]).addAsset(bytes)
    for row in [
      Memory(photo: foreign), Memory(more: [foreign]), Memory(clip: Clip(sound: foreign)),
    ] {
      let error = await refusal { try await store.add(row) }
      #expect(error?.code == .missingReference && error?.description.contains("addAsset") == true)
    }
    #expect(await refusal { try await store.data(of: foreign) }?.code == .notFound)
    #expect(
      await refusal { try await store.importJSON(Memory.self, from: [Memory(photo: foreign)].json) }
        != nil)
    #expect(try await store.total(Memory.self) == 0)

    // Text that looks like an asset is only text.
    let text = String(decoding: try JSONEncoder().encode(foreign), as: UTF8.self)
    try await store.add(Memory(caption: text, tags: [text, "roster.asset"]))
    try await store.exportJSON(Memory.self, to: scratch["rows.json"])
  }

  @Test func anExportAsJSONPointsToABackup() async throws {
    try await store.add(Memory(clip: Clip(sound: store.addAsset(bytes))))
    let error = await refusal { try await store.exportJSON(Memory.self, to: scratch["rows.json"]) }
    #expect(
      error?.description.contains("backUp") == true && error?.description.contains("clip") == true)
    #expect(!FileManager.default.fileExists(atPath: scratch["rows.json"].path))
  }

  @Test func rowsAreUsedWithoutTheirBytesAndDamageIsFound() async throws {
    let photo = try await store.addAsset(bytes)
    try await store.add(Memory(caption: "Lake", photo: photo, clip: Clip(sound: photo)))
    try shell(scratch["store"], "UPDATE _roster_chunks SET bytes = zeroblob(length(bytes))")
    let history = UndoHistory(store)
    try await history.record("Delete") { _ = try await store.delete(Memory.self, id: "memory") }
    try await history.undo()
    #expect(try await store.fetch(Memory.self, where: .matching("lake")).map(\.photo) == [photo])
    #expect(try await store.total(Memory.self, where: .matching("asset")) == 0)
    #expect(await refusal { try await store.data(of: photo) }?.code == .damaged)
    #expect(await refusal { try await store.export(photo, to: scratch["out"]) }?.code == .damaged)
    #expect(!FileManager.default.fileExists(atPath: scratch["out"].path))
  }

  @Test func compactRemovesAnAssetOnceNoRowOrUndoStepHasIt() async throws {
    let photo = try await store.addAsset(bytes)
    try await store.add(contentsOf: [Memory(photo: photo), Memory(id: "copy", more: [photo])])
    try await store.delete(Memory.self, id: "copy")
    let history = UndoHistory(store)
    try await history.record("Delete") { _ = try await store.delete(Memory.self, id: "memory") }
    for _ in 0..<2 {
      try await store.compact()
      try await history.undo()
      try await store.compact()
      #expect(try await store.data(of: photo) == bytes)
      try await history.redo()
    }
    history.removeAll()
    try await store.compact()
    #expect(await !has(photo))
    #expect(try !filesHoldTheBytes())
    #expect(await refusal { try await store.add(Memory(photo: photo)) }?.code == .missingReference)
  }

  @Test func anAssetGoesADayAfterItsLastRow() async throws {
    var assets: [StoredAsset] = []
    for _ in 0..<5 { assets.append(try await store.addAsset(bytes)) }
    let (neverSaved, dropped, shared, outside, undoable) = (
      assets[0], assets[1], assets[2], assets[3], assets[4]
    )
    try await store.add(contentsOf: [
      Memory(photo: dropped, more: [shared]), Memory(id: "b", photo: shared),
      Memory(id: "c", photo: undoable),
    ])
    // Another tool writes its JSON with spaces.
    let json = String(decoding: try JSONEncoder().encode([outside]), as: UTF8.self)
    try shell(
      scratch["store"],
      "INSERT INTO Memory (id, more) VALUES ('d', '\(json.replacing(",", with: ", "))')")
    clock.withLock { $0 += day / 2 }
    try await store.delete(Memory.self, id: "memory")
    let history = UndoHistory(store)
    try await history.record("Delete") { _ = try await store.delete(Memory.self, id: "c") }

    try await pass(days: 0.6)
    #expect(await !has(neverSaved))
    #expect(await has(dropped))
    try await pass(days: 0.6)
    #expect(await !has(dropped))
    try await pass(days: 9)
    for asset in [shared, outside, undoable] { #expect(await has(asset)) }
    try await eventually {
      try shell(scratch["store"], "SELECT count(*) FROM _roster_chunks") == "9"
    }
    try await history.undo()
  }

  @Test func aBackupHasItsRowsAssetsAndNoOthers() async throws {
    let kept = try await store.addAsset(Data(noise: 700_000, seed: 1))
    let dropped = try await store.addAsset(bytes)
    try await store.add(Memory(photo: dropped))
    try await store.save(Memory(photo: kept))
    try await store.backUp(to: scratch["backup"])
    #expect(try Data(contentsOf: scratch["backup"]).range(of: bytes.prefix(14)) == nil)
    try await store.delete(Memory.self, id: "memory")
    try await store.compact()
    try await store.restore(from: scratch["backup"])
    let widget = try await ModelController(reading: .file(scratch["store"]), models: [Memory.self])
    #expect(try await widget.data(of: kept) == Data(noise: 700_000, seed: 1))
  }

  @Test func aProgramWithoutTheModelAndAMigrationBothKeepIt() async throws {
    enum Later {
      struct Other: Model { var id = 0 }
      struct Memory: Model {
        var id = ""
        var caption = ""
        var tags: [String] = []
        var picture: StoredAsset?
        var more: [StoredAsset] = []
        var clip = Clip()
      }
    }
    let photo = try await store.addAsset(bytes)
    try await store.add(Memory(photo: photo))
    try await store.close()
    let other = try await ModelController(.file(scratch["store"]), models: [Later.Other.self])
    try await other.compact()
    try await other.close()
    let rename = Migration("picture") {
      try $0.rename(property: "photo", to: "picture", in: "Memory")
    }
    let later = try await ModelController(
      .file(scratch["store"]), models: [Later.Memory.self], migrations: [rename])
    try await later.compact()
    #expect(
      try await later.data(of: #require(await later.fetch(Later.Memory.self)[0].picture)) == bytes)
  }
}

extension [Memory] {
  fileprivate var json: Data { get throws { try JSONEncoder().encode(self) } }
}
