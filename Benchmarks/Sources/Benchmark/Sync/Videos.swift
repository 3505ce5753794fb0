import Foundation
import Roster
import RosterSync

private struct Clip: Model {
  var id: UUID = .init()
  var likes: Int = 0
  var video: StoredAsset?
}

/// An asset of 1 GiB at full size, at the default durability, and what a key costs a first sync.
@MainActor struct Videos {
  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init(durability: .full)

  init(size: Int) { self.size = size }

  private var megabytes: Int { min(size * 1024 / 1_000_000, 1024) }

  func run() async throws {
    guard BareDatabase.server != nil else {
      return print("Assets are skipped: there is no CouchDB.")
    }
    let store: ModelController = try folder.open("clips", [Clip.self])
    try writeFile(folder["video"], megabytes: megabytes)
    for _ in 0..<3 { try await measureAdding(to: store) }
    try await store.close()
    let child: [Double] = try figures.time("whole way") {
      try Memory.inChild(of: "video", store: folder["video"])
    }
    let sent: Int = try await bytesSentForAnEdit()
    for round in 0..<3 {
      for key in [nil, SyncKey()] { try await measureFirstSync(round, key: key) }
    }
    let rows: String = min(size, 50_000).formatted()
    printTable(
      [
        "An asset of \(megabytes.formatted()) MiB, and a key", "Figure", "Against",
        "Ratio (target)",
      ],
      [
        figures.comparison("Adding it, against a flushed copy", "add", over: "copy", most: 5),
        figures.limit("The longest that another write waits meanwhile", "wait", most: 0.5),
        [
          "Adding, sending with a key, fetching and exporting it", duration(figures["whole way"]),
          "", "",
        ],
        [
          "The peak memory of that", mebibytes(child[1]), "",
          child[1] <= 64 * 0x1p20 ? "(64 MiB)" : "(64 MiB) missed",
        ],
        [
          "Bytes that the server gets for an edit beside 5 MiB", sent.formatted(), "",
          sent < 2000 ? "(2,000)" : "(2,000) missed",
        ],
        figures.comparison(
          "Sending \(rows) rows with a key, against without", "send true", over: "send false",
          most: 1.2),
        figures.comparison("Fetching them", "fetch true", over: "fetch false", most: 1.2),
      ])
  }

  /// What the process that measures memory runs.
  static func copyThroughServer(_ file: URL) async throws -> AnyObject {
    let database = try await BareDatabase()
    let key = SyncKey()
    let first = try await ModelController(.temporary, models: [Clip.self])
    let second = try await ModelController(.temporary, models: [Clip.self])
    let video: StoredAsset = try await first.addAsset(contentsOf: file)
    try await first.add(Clip(video: video))
    for store in [first, second] {
      try await Synchronizer(store, models: [Clip.self], through: database.service(), key: key)
        .syncNow()
    }
    let copy: URL = file.appendingPathExtension("copy")
    try await second.export(video, to: copy)
    try check(FileManager.default.contentsEqual(atPath: file.path, andPath: copy.path), "the video")
    for store in [first, second] { try await store.close() }
    try await database.remove()
    return Figures()
  }

  private func writeFile(_ url: URL, megabytes: Int) throws {
    var dice = Dice(1)
    try Data().write(to: url)
    let file = try FileHandle(forWritingTo: url)
    for _ in 0..<megabytes {
      try (0..<1 << 17).map { _ in dice.next() }.withUnsafeBytes { try file.write(contentsOf: $0) }
    }
    try file.synchronize()
  }

  private func measureAdding(to store: ModelController) async throws {
    try figures.time("copy") {
      try FileManager.default.copyItem(at: folder["video"], to: folder["copy"])
      try FileHandle(forWritingTo: folder["copy"]).synchronize()
    }
    try FileManager.default.removeItem(at: folder["copy"])
    let clip: Clip = try await store.add(Clip.self)
    let liking: Task<Double, any Error> = Task.detached {
      var longest: Double = 0
      while !Task.isCancelled {
        let start: Double = now()
        try await store.update(Clip.self, id: clip.id) { $0.likes += 1 }
        longest = max(longest, now() - start)
        try? await Task.sleep(for: .milliseconds(50))
      }
      return longest
    }
    try await figures.time("add") { try await store.addAsset(contentsOf: folder["video"]) }
    liking.cancel()
    figures.record("wait", try await liking.value)
  }

  /// The size of the one document that the edit has changed.
  private func bytesSentForAnEdit() async throws -> Int {
    let database = try await BareDatabase()
    let store: ModelController = try folder.open("likes", [Clip.self])
    let clip = Clip(video: try await store.addAsset(Data(count: 5 << 20)))
    try await store.add(clip)
    let sync = try await Synchronizer(store, models: [Clip.self], through: database.service())
    try await sync.syncNow()
    let before: Substring = try await database.sequence()
    try await store.update(Clip.self, id: clip.id) { $0.likes += 1 }
    try await sync.syncNow()
    let changes: Data = try await database.changes(since: before)
    try await database.remove()
    return changes.count
  }

  private func measureFirstSync(_ round: Int, key: SyncKey?) async throws {
    let database = try await BareDatabase()
    let count: Int = min(size, 50_000)
    for step in ["send", "fetch"] {
      let name = "\(step) \(key != nil)"
      let store: ModelController = try folder.open("\(name) \(round)", [UUIDItem.self], .relaxed)
      if step == "send" { try await store.add(contentsOf: (1...count).map(UUIDItem.init(number:))) }
      try await figures.time(name) {
        try await Synchronizer(
          store, models: [UUIDItem.self], through: database.service(), key: key
        )
        .syncNow()
      }
      try check(try await store.total(UUIDItem.self) == count, "a first sync")
      try await store.erase()
    }
    try await database.remove()
  }
}
