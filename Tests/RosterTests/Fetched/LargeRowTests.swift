import Foundation
import Roster
import TestSupport
import Testing

private struct Photo: Model, Equatable, Sortable, TextSearchable {
  var id = 0
  var data = Data()
  var caption = ""
  var stars = 0

  static var defaultSort: [Sort<Photo>] { [.ascending(\.id)] }
  static var searchedProperties: [PartialKeyPath<Photo>] { [\.caption] }
}

@MainActor @Suite(.timeLimit(.minutes(15))) struct LargeRowTests {
  private let scratch: Scratch
  private let store: ModelController
  private let photos = (0..<40).map {
    Photo(id: $0, data: Data(repeating: UInt8($0), count: 100_000), caption: "photo \($0)")
  }

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(
      .file(scratch["a"]), models: [Photo.self], durability: .relaxed)
    try await store.add(contentsOf: photos)
  }

  @Test func theLogHoldsNoCopyOfDataThatDidNotChange() async throws {
    try await store.update(Photo.self, where: #Predicate { $0.id < 20 }) { $0.stars = 1 }
    try shell(scratch["a"], "UPDATE Photo SET stars = 2")
    #expect(try shell(scratch["a"], #"SELECT count(data) FROM "_roster_log:Photo""#) == "0")
  }

  @Test func aSnapshotStillHasTheDataAfterLaterWrites() async throws {
    let list = FetchedDataSource(Photo.self, in: store)
    try await list.settled()
    try store.writeAndWait { transaction in
      try transaction.update(Photo.self, where: #Predicate { _ in true }) { $0.stars = 1 }
      try transaction.update(Photo.self, id: 1) { $0.data = Data([1]) }
      try transaction.delete(Photo.self, id: 2)
    }
    try store.writeAndWait { try $0.update(Photo.self, id: 3) { $0.data = Data([3]) } }
    try shell(
      scratch["a"],
      """
      UPDATE Photo SET stars = 2; UPDATE Photo SET data = x'04' WHERE id = 4;
      DELETE FROM Photo WHERE id = 5; REPLACE INTO Photo (id) VALUES (6);
      UPDATE Photo SET id = 99 WHERE id = 7
      """)
    #expect(list.sections[0].reversed() == photos.reversed())
    try await list.settled()
    #expect(Array(list.sections[0]) == (try await store.fetch(Photo.self)))
  }

  @Test func aStoreOfFormat1GetsTheIndexOfItsTextAndTheNewTrigger() async throws {
    try await store.close()
    let trigger = #"SELECT sql FROM sqlite_schema WHERE name = '_roster_after_update:Photo'"#
    let index = #"SELECT sql FROM sqlite_schema WHERE name = '_roster_text:Photo'"#
    let before = try shell(scratch["a"], "\(trigger); \(index)")
    try shell(
      scratch["a"],
      """
      DROP TABLE _roster_format; DROP TABLE _roster_facts; DROP TABLE _roster_history;
      DROP TABLE _roster_builds;
      DROP INDEX "_roster_text:Photo"; DROP TRIGGER "_roster_after_update:Photo";
      CREATE TRIGGER "_roster_after_update:Photo" AFTER UPDATE ON Photo BEGIN SELECT 1; END;
      PRAGMA user_version = 1
      """)
    let upgraded = try await ModelController(.file(scratch["a"]), models: [Photo.self])
    #expect(try await upgraded.fetch(Photo.self) == photos)
    #expect(try shell(scratch["a"], "\(trigger); \(index)") == before)
  }

  @Test func dataStandsLastAndASearchPassesItBy() async throws {
    let columns = "SELECT group_concat(name) FROM pragma_table_info('Photo')"
    #expect(try shell(scratch["a"], columns) == "id,caption,stars,_roster_text,data")
    let search = "EXPLAIN QUERY PLAN SELECT id FROM Photo WHERE instr(_roster_text, x'61')"
    #expect(try shell(scratch["a"], search).contains("COVERING INDEX"))
  }
}
