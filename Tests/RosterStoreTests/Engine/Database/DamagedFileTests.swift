import Foundation
import RosterStore
import TestSupport
import Testing

@Suite struct DamagedFileTests {
  private let scratch: Scratch
  private let recipes = (0..<200).map { Recipe(name: "Recipe \($0)") }
  private var url: URL { scratch["store"] }

  init() async throws {
    scratch = try Scratch()
    let store = try open()
    try await store.add(contentsOf: recipes)
    try await store.close()
  }

  private func open() throws -> ModelController {
    try openStore(Cookbook.self, Recipe.self, at: .file(url))
  }

  private func expectRefusal(_ code: RosterError.Code, naming word: String) async throws {
    let before = try Data(contentsOf: url)
    await expectError(code, naming: word, url.path) { try open() }
    #expect(try Data(contentsOf: url) == before)
  }

  @Test func aTruncatedFileIsRefusedUntouchedWhereverItEnds() async throws {
    let whole = try Data(contentsOf: url)
    for length in [16, 50, 99, 100, 4096, 5000, whole.count - 4096, whole.count - 1] {
      try whole.prefix(length).write(to: url)
      try await expectRefusal(length == 16 ? .notAStore : .damaged, naming: "store")
    }
  }

  @Test func anEmptiedFileKeepsItsWriteAheadLog() async throws {
    let log = Data(repeating: 1, count: 5000)
    try Data().write(to: url)
    try log.write(to: scratch["store-wal"])
    try await expectRefusal(.damaged, naming: "truncated")
    #expect(try Data(contentsOf: scratch["store-wal"]) == log)
  }

  @Test func aWipedPageGivesAnErrorOrTheRightRows() async throws {
    let whole = try Data(contentsOf: url)
    var refusals = 0
    for start in stride(from: 4096, to: whole.count, by: 4096) {
      var damaged = whole
      damaged.resetBytes(in: start..<start + 4096)
      try damaged.write(to: url)
      var store: ModelController?
      do {
        store = try open()
        #expect(try await store?.fetch(Recipe.self) == recipes)
      } catch {
        #expect((error as? RosterError)?.code == .damaged, "\(error)")
        refusals += 1
      }
      try await store?.close()
      #expect(try Data(contentsOf: url) == damaged)
    }
    #expect(refusals > 0)
  }

  @Test func aNewerFormatIsRefusedUntouched() async throws {
    try shell(url, "PRAGMA user_version = 4")
    try await expectRefusal(.newerStore, naming: "version 4")
  }

  @Test(arguments: ["DELETE", "WAL"])
  func anotherProgramsDatabaseIsRefusedUntouched(mode: String) async throws {
    try FileManager.default.removeItem(at: url)
    try shell(url, "PRAGMA journal_mode = \(mode); CREATE TABLE Recipe (name)")
    let before = Set(try FileManager.default.contentsOfDirectory(atPath: scratch.url.path))
    try await expectRefusal(.notAStore, naming: "another program")
    #expect(
      before.isSuperset(of: try FileManager.default.contentsOfDirectory(atPath: scratch.url.path)))
  }

  @Test func aPathThatCannotHoldAStoreSaysWhy() async throws {
    await expectError(.cannotOpen, naming: "directory") {
      try openStore(Cookbook.self, at: .file(scratch.url))
    }
    await expectError(.cannotOpen, naming: "cannot be made") {
      try openStore(Cookbook.self, at: .file(scratch["store/inner/store"]))
    }
  }
}
