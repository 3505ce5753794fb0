import Foundation
import Roster

struct Photo: Sortable, TextSearchable {
  var id: Int = 0
  var data: Data = .init()
  var caption: String = ""
  var date: Date = .distantPast
  var stars: Int = 0

  static var defaultSort: [Sort<Self>] { [.ascending(\.date)] }
  static var searchedProperties: [PartialKeyPath<Self>] { [\.caption] }
}

/// Rows that hold 1 MB each: 1,000 of them at full size.
@MainActor final class Photos {
  private let apps: Apps
  private let count: Int
  private var figures: Figures { apps.figures }

  init(_ apps: Apps) async throws {
    self.apps = apps
    count = max(apps.size / 1000, 20)
    let raw: RawDatabase = try openRaw()
    let data = Data((0..<1_000_000).map { UInt8(truncatingIfNeeded: $0) })
    for (name, data) in [("photos", data), ("captions", Data())] {
      let store: ModelController = try apps.folder.open(name, [Photo.self])
      var dice = Dice(3)
      for id in 1...count {
        let date = Date(timeIntervalSinceReferenceDate: Double(id))
        let photo = Photo(id: id, data: data, caption: dice.words(length: 40), date: date)
        try await store.add(photo)
        guard !data.isEmpty else { continue }
        try raw.run("INSERT INTO photo VALUES (?, ?, ?, 0, ?)", [id, photo.caption, date, data])
      }
      try await store.close()
    }
  }

  /// Scrolls through all, and edits two in five. For the process that measures memory.
  static func browse(_ url: URL) async throws -> FetchedDataSource<Photo> {
    let store = try await ModelController(.file(url), models: [Photo.self], durability: .relaxed)
    let list = FetchedDataSource(Photo.self, in: store)
    try await list.settled()
    try check(list.sections[0].allSatisfy { $0.data.count == 1_000_000 }, "scrolling the photos")
    try await rate(in: store, list, stars: 2)
    return list
  }

  func run() async throws {
    figures.record(
      "photos memory", try Memory.inChild(of: "photos", store: apps.folder["photos"])[1])
    try openRaw().run("UPDATE photo SET stars = 2 WHERE id <= ?", [count * 2 / 5])
    try await measureRating()
    let lists: [(name: String, list: FetchedDataSource<Photo>)] = try ["photos", "captions"].map {
      ($0, FetchedDataSource(Photo.self, in: try apps.folder.open($0, [Photo.self])))
    }
    let raw: RawDatabase = try openRaw()
    for round in 0..<50 {
      let term: String = ["kal", "mi"][round % 2]
      let expected: [Int] = try figures.time("raw search photos") {
        try raw.rows("SELECT id FROM photo WHERE caption LIKE ?", ["%\(term)%"]) { $0.integer(0) }
      }
      for (name, list) in lists {
        try await figures.time("search \(name)") {
          list.searchTerm = term
          try await list.settled()
        }
        try check(list.sections.flatMap(\.ids) == expected, "searching the photos")
      }
    }
    let list: FetchedDataSource<Photo> = lists[0].list
    try await figures.watchingStalls(as: "photos stall") {
      list.searchTerm = ""
      try await list.settled()
      for row in 0..<count {
        _ = figures.time("read a photo") { list[[0, row]] }
        try await Task.sleep(for: .microseconds(100))
      }
    }
    for id in 1...count {
      try figures.time("raw read a photo") {
        try raw.rows("SELECT data FROM photo WHERE id = ?", [id]) { $0.data(0) }
      }
    }
  }

  /// Both files have just been opened, so their WALs hold this write alone.
  private func measureRating() async throws {
    let store: ModelController = try apps.folder.open("photos", [Photo.self])
    try await store.compact()
    let list = FetchedDataSource(Photo.self, in: store)
    try await list.settled()
    try await figures.watchingStalls(as: "photos stall") {
      try await figures.time("rate photos") { try await Photos.rate(in: store, list, stars: 3) }
    }
    figures.record("photos WAL", try apps.folder.size(of: "photos-wal"))
    let copies: [Int] = try RawDatabase(apps.folder["photos"])
      .rows(#"SELECT count(data) FROM "_roster_log:Photo""#) { $0.integer(0) }
    try check(copies == [0], "the log's copies of the data")
    try await store.close()

    let raw: RawDatabase = try openRaw()
    try figures.time("raw rate photos") {
      try raw.run("UPDATE photo SET stars = 3 WHERE id <= ?", [count * 2 / 5])
      return try raw.rows("SELECT id FROM photo ORDER BY date") { $0.integer(0) }
    }
    figures.record("raw photos WAL", try apps.folder.size(of: "raw photos-wal"))
    withExtendedLifetime(raw) {}
  }

  private static func rate(in store: ModelController, _ list: FetchedDataSource<Photo>, stars: Int)
    async throws
  {
    let last: Int = list.count * 2 / 5
    try await store.update(Photo.self, where: #Predicate { $0.id <= last }) { $0.stars = stars }
    try await list.settled()
    try check(list[[0, last - 1]].stars == stars, "rating the photos")
  }

  private func openRaw() throws -> RawDatabase {
    try RawDatabase(
      apps.folder["raw photos"],
      schema: """
        CREATE TABLE IF NOT EXISTS photo (id INTEGER PRIMARY KEY, caption TEXT, date REAL,
          stars INTEGER, data BLOB);
        CREATE INDEX IF NOT EXISTS photo_order ON photo (date);
        """)
  }
}
