import Foundation
import RosterSync
import TestSupport
import Testing

@MainActor struct EarlierSyncTests {
  typealias Expense = EarlierServer.Expense

  let models: [any Model.Type] = [EarlierServer.Folder.self, Expense.self]
  let migrations = [EarlierServer.shipped, .earlierSync]

  @Test func aStoreAndAServerFromDb2a876CarryOnWithTheirPendingEdits() async throws {
    let server = try EarlierServer()
    let device = try await Device(
      server, models, migrations: migrations, in: EarlierServer.deviceFolder())
    let fresh = try await Device(server, models, migrations: migrations)
    try await syncAll(fresh, device)
    try await fresh.sync.syncNow()
    let expected = [
      "apart There here 12", "clash There one\ntwo 12", "editedHere Here one\ntwo 12",
      "editedThere There one\ntwo 12", "new   5", "quiet Shop one\ntwo 12", "taken Shop taken 20",
      "takenClash There one\ntwo 12", "takenNew   3",
    ]
    for each in [device, fresh] {
      #expect(
        try await each.all(Expense.self).map { "\($0.id) \($0.payee) \($0.notes) \($0.dollars)" }
          == expected)
      #expect(try await each.all(EarlierServer.Folder.self).map(\.name) == ["Trip"])
      #expect(each.sync.pendingCount + each.sync.setAsideCount == 0)
    }
    let conflicts = try await device.sync.conflicts(of: Expense.self).map(\.overruled)
    #expect(conflicts.map { "\($0.id) \($0.payee)" }.sorted() == ["clash Here", "takenClash Here"])
    // A device that has not been updated can still read the rows that nobody has touched.
    #expect(await server.log.count { $0.name == "Expense/quiet" } == 1)

    try await device.store.update(Expense.self, id: "quiet") { $0.notes = "One\ntwo" }
    try await fresh.store.update(Expense.self, id: "quiet") { $0.notes += "\nthree" }
    try await syncAll(device, fresh)
    #expect(try await device.store.fetch(Expense.self, id: "quiet")?.notes == "One\ntwo\nthree")
  }

  @Test func recordsFromDb2a876GoThroughLaterMigrationsOnce() async throws {
    struct Price: Model {
      var id = ""
      var dollars = 0
    }
    let later =
      migrations + [
        Migration("Cents") {
          try $0.transform("Expense") { (old: Price) in
            Price(id: old.id, dollars: old.dollars * 100)
          }
        }
      ]
    let server = try EarlierServer()
    let device = try await Device(
      server, models, migrations: later, in: EarlierServer.deviceFolder())
    let fresh = try await Device(server, models, migrations: later)
    try await syncAll(fresh, device)
    #expect(
      try await fresh.all(Expense.self).map(\.dollars) == [
        1200, 1200, 1200, 1200, 500, 1200, 2000, 1200, 300,
      ])
    #expect(try await device.all(Expense.self) == fresh.all(Expense.self))
  }

  @Test(arguments: [true, false]) func withoutTheMarkerSyncStopsAndGivesTheLine(isFresh: Bool)
    async throws
  {
    let server = try EarlierServer()
    let (saves, folder) = (
      await server.log.count, try isFresh ? Scratch() : EarlierServer.deviceFolder()
    )
    var device = try await Device(server, models, migrations: [EarlierServer.shipped], in: folder)
    let error = await #expect(throws: RosterError.self) { try await device.sync.syncNow() }
    #expect(error?.description.contains(".earlierSync") == true)
    #expect(await server.log.count == saves)
    device = try await device.reopened(server, models, migrations: migrations)
    try await device.sync.syncNow()
    #expect(try await device.store.fetch(Expense.self, id: "quiet")?.payee == "Shop")
  }
}
