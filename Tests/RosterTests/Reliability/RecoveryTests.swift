import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(15))) struct RecoveryTests {
  private typealias Dish = Kitchen.Dish

  @Test func rowsDrawnBlankDuringASuspensionAreDrawnAgain() async throws {
    let kitchen = try Kitchen((0..<100).map { Dish(name: "\($0)") })
    let list = FetchedDataSource(Dish.self, in: kitchen.store)
    try await list.settled()
    await kitchen.store.suspend()
    let table = StrictTable(list)
    #expect(table.rows[0][90].name == "" && list.error == nil)
    kitchen.store.resume()
    try await list.settled()
    #expect(table.rows[0][90].name == "90" && table.violations == [])
  }

  @Test func aSuspensionThatNoRowMissesDeliversOnlyWhatWasWritten() async throws {
    let kitchen = try Kitchen([Dish(name: "a")])
    let (list, table) = try await kitchen.show()
    await kitchen.store.suspend()
    try shell(kitchen.url, "INSERT INTO Dish (name) VALUES ('b')")
    kitchen.store.resume()
    try await list.settled()
    #expect(table.batches == [ListChanges(insertedRows: [[0, 1]])])
  }

  @Test func aListFollowsABackupRestoredOverItsStore() async throws {
    let kitchen = try Kitchen([Dish(name: "a")])
    let (list, table) = try await kitchen.show()
    let copy = kitchen.scratch["copy"]
    try await kitchen.store.backUp(to: copy)
    try await kitchen.store.add(Dish(name: "b"))
    try await list.settled()
    try restore(kitchen.url, from: copy)
    try await list.settled()
    #expect(table.rows[0].map(\.name) == ["a"])
    #expect(table.violations == [])
  }
}
