import Foundation
import RosterStore
import TestSupport
import Testing

@Suite struct ChangeLogTests {
  private let length = #"SELECT count(*) FROM "_roster_log:Cookbook""#

  @Test func aLogThatOnlyTheShellFillsIsTrimmedByAProgramWithoutItsModel() async throws {
    let scratch = try Scratch()
    try await openStore(Cookbook.self, at: .file(scratch["a"])).close()
    try shell(
      scratch["a"],
      """
      WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 6000)
      INSERT INTO Cookbook (title) SELECT i FROM n
      """)
    try await openStore(Recipe.self, at: .file(scratch["a"])).close()
    #expect(try shell(scratch["a"], length) == "4096")
  }

  @Test func largeOldValuesAreNotKept() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, at: .file(scratch["a"]))
    let id = UUID()
    for letter in "abcdefgh" {
      try await store.save(Cookbook(id: id, title: String(repeating: letter, count: 3 << 20)))
    }
    try await store.close()
    #expect(try shell(scratch["a"], length) == "2")
  }
}
