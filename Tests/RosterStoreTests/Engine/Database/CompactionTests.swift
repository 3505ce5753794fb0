import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// After `compact()`, and in a backup, nothing is left of a value that was deleted or replaced.
struct CompactionTests {
  struct Seal: Codable, Equatable { var motto = "" }

  struct Letter: ItemVersion, Sortable, TextSearchable {
    var id = 0
    var text = ""
    var seals: [Seal] = []
    var scan = Data()
    static var defaultSort: [Sort<Self>] { [.ascending(\.text)] }
    static var searchedProperties: [PartialKeyPath<Self>] { [\.text] }
  }

  struct Shelf: ShelfVersion { var id = 0 }

  let app: Versions
  let store: ModelController
  let kept = [Letter(id: 1, text: "edited", seals: [Seal()]), Letter(id: 2, text: "outside")]

  init() async throws {
    app = try Versions()
    store = try app.open([Letter.self])
    try await store.add(
      contentsOf: (0..<200).map {
        Letter(id: $0, text: "secret", seals: [Seal(motto: "secret")], scan: Data(count: 20_000))
      })
    try await store.save(kept[0])
    try await store.delete(Letter.self, where: #Predicate { $0.id != 1 && $0.id != 2 })
    try app.sql("UPDATE Item SET text = 'outside', seals = '[]', scan = x'' WHERE id = 2")
  }

  private func expectNoTrace(in url: URL) throws {
    var bytes = Data()
    for suffix in ["", "-wal"] {
      // It stays open, since closing a file would drop SQLite's locks on it.
      let descriptor = open(url.path + suffix, O_RDONLY)
      if descriptor >= 0 {
        bytes += try FileHandle(fileDescriptor: descriptor).readToEnd() ?? Data()
      }
    }
    #expect(bytes.range(of: Data("secret".utf8)) == nil && (1..<100_000).contains(bytes.count))
    #expect(try shell(url, "PRAGMA freelist_count; PRAGMA integrity_check") == "0\nok")
  }

  @Test(arguments: [true, false]) func compactingLeavesNoTrace(listsModel: Bool) async throws {
    let compacting = listsModel ? store : try app.open([Shelf.self])
    try await compacting.compact()
    try expectNoTrace(in: app.url)
    #expect(try await store.fetch(Letter.self) == kept)
    #expect(try await store.fetch(Letter.self, where: .searching("outside")) == [kept[1]])
  }

  @Test func aBackupHoldsNoTrace() async throws {
    try await store.backUp(to: app.scratch["copy"])
    try expectNoTrace(in: app.scratch["copy"])
    #expect(
      try await openStore(Letter.self, at: .file(app.scratch["copy"])).fetch(Letter.self) == kept)
  }

  @Test func aCompactedStoreOpensWithoutTheLockAndStillNoticesAChange() async throws {
    struct Blank: Codable, Equatable {}
    struct New: ItemVersion {
      var id = 0
      var text = ""
      var seals: [Blank] = []
      var scan = Data()
    }
    try await store.compact()
    _ = try Connection(path: app.url.path).transaction(writing: true) {
      try app.open([Letter.self])
    }
    await expectError(.needsMigration, naming: "motto") { try app.open([New.self]) }
  }

  @Test func aReaderThatStaysIsBusyAndLosesNothing() async throws {
    let reader = try Connection(path: app.url.path)
    try reader.execute("BEGIN; SELECT * FROM Item")
    let impatient = try openStore(Letter.self, at: .file(app.url), lockWait: 0.1)
    await expectError(.busy) { try await impatient.compact() }
    try reader.execute("COMMIT")
    try await store.compact()
    try expectNoTrace(in: app.url)
  }
}
