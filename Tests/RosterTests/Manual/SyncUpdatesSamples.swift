import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

@MainActor struct SyncUpdatesSamples {
  enum Shipped {
    struct Recipe: Model {
      var id = UUID()
      var time = ""
    }
  }

  struct Recipe: Model {
    var id = UUID()
    var time = ""
    var minutes = 0
  }

  struct Expense: Model {
    var id = UUID()
    var amount = 0
  }

  func addingMinutes() -> Migration {
    let minutes = Migration("Add minutes") { migrator in
      struct Old: Model {
        var id = UUID()
        var time = ""
      }
      struct New: Model {
        var id = UUID()
        var minutes = 0
      }
      try migrator.transform("Recipe") { (old: Old) in
        New(id: old.id, minutes: Int(old.time) ?? 0)
      }
    }
    return minutes
  }

  func turningToCents() -> Migration {
    let cents = Migration("Dollars become cents") { migrator in
      struct Price: Model {
        var id = UUID()
        var amount = 0
      }
      try migrator.transform("Expense") { (old: Price) in
        Price(id: old.id, amount: old.amount * 100)
      }
    }
    return cents
  }

  func marked(minutes: Migration, cents: Migration) -> [Migration] {
    let migrations: [Migration] = [minutes, .earlierSync, cents]
    return migrations
  }

  func banner(for sync: Synchronizer) -> String? {
    let notice = sync.needsUpdate ? "Update the app to see your latest changes." : nil
    return notice
  }

  func launch(at url: URL, with migrations: [Migration], through server: InMemoryService)
    async throws -> (ModelController, Synchronizer)
  {
    let models = try await ModelController(
      .file(url), models: [Expense.self], migrations: migrations)
    let sync = try await Synchronizer(models, models: [Expense.self], through: server)
    try await sync.syncNow()
    return (models, sync)
  }

  @Test func aNewDeviceFillsInAnOlderAppsRow() async throws {
    let server = InMemoryService()
    let tablet = try await ModelController(.temporary, models: [Shipped.Recipe.self])
    let phone = try await ModelController(
      .temporary, models: [Recipe.self], migrations: [addingMinutes()])
    let older = try await Synchronizer(tablet, models: [Shipped.Recipe.self], through: server)
    let newer = try await Synchronizer(phone, models: [Recipe.self], through: server)
    try await tablet.add(Shipped.Recipe(time: "45"))
    try await older.syncNow()
    try await newer.syncNow()
    #expect(try await phone.fetch(Recipe.self).map(\.minutes) == [45])
  }

  @Test func dollarsBecomeCentsOnce() async throws {
    let scratch = try Scratch()
    let server = InMemoryService()
    let cents = [turningToCents()]
    let expense = Expense(amount: 12)
    let (tablet, older) = try await launch(at: scratch["tablet"], with: [], through: server)
    try await tablet.add(expense)
    try await older.syncNow()

    let (phone, newer) = try await launch(at: scratch["phone"], with: cents, through: server)
    #expect(try await phone.fetch(Expense.self).map(\.amount) == [1200])
    try await phone.update(Expense.self, id: expense.id) { $0.amount = 1250 }
    try await newer.syncNow()
    try await older.syncNow()
    #expect(try await tablet.fetch(Expense.self).map(\.amount) == [12])
    #expect(banner(for: older) != nil)

    try await tablet.close()
    let (updated, sync) = try await launch(at: scratch["tablet"], with: cents, through: server)
    #expect(try await updated.fetch(Expense.self).map(\.amount) == [1250])
    #expect(banner(for: sync) == nil)
    try await updated.close()
    try await phone.close()
    withExtendedLifetime(scratch) {}
  }
}
