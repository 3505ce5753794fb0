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
    try await openStore(Cookbook.self, at: .file(scratch["a"])).close()
    try shell(scratch["a"], "INSERT INTO Cookbook (title) VALUES ('')")
    for letter in "abcdefgh" {
      try shell(scratch["a"], "UPDATE Cookbook SET title = printf('%.*c', 3 << 20, '\(letter)')")
    }
    try await openStore(Cookbook.self, at: .file(scratch["a"])).close()
    #expect(try shell(scratch["a"], length) == "2")
  }
}
