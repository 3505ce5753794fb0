import Foundation
import Roster
import RosterSync

/// Fetches rows that lack a rename and a transform, and rows that have had both. The server is in
/// memory, so that no network hides the difference.
@MainActor struct OldRows {
  private enum Earlier {
    struct Bill: Model {
      var id: UUID = .init()
      var shop: String = ""
      var notes: String = ""
      var date: Date = .now
      var amount: Int = 0
    }
  }

  private struct Bill: Model {
    var id: UUID = .init()
    var payee: String = ""
    var notes: String = ""
    var date: Date = .now
    var amount: Int = 0
  }

  private struct Price: Model {
    var id: UUID = .init()
    var amount: Int = 0
  }

  private static let migrations: [Migration] = [
    Migration("Payee") { try $0.rename(property: "shop", to: "payee", in: "Bill") },
    Migration("Cents") {
      try $0.transform("Bill") { (old: Price) in Price(id: old.id, amount: old.amount * 100) }
    },
  ]

  let count: Int
  let figures: Figures

  func measure() async throws {
    let old: InMemoryService = try await server(migrations: []) {
      Earlier.Bill(shop: "Shop \($0)", notes: "Lunch", amount: 12)
    }
    let current: InMemoryService = try await server(migrations: OldRows.migrations) {
      Bill(payee: "Shop \($0)", notes: "Lunch", amount: 1200)
    }
    for _ in 0..<3 {
      try await fetch(from: old, as: "old rows")
      try await fetch(from: current, as: "current rows")
    }
  }

  private func server<M: Model>(migrations: [Migration], row: (Int) -> M) async throws
    -> InMemoryService
  {
    let server = InMemoryService()
    let store = try await ModelController(
      .temporary, models: [M.self], migrations: migrations, durability: .relaxed)
    try await store.add(contentsOf: (0..<count).map(row))
    try await Synchronizer(store, models: [M.self], through: server).syncNow()
    try await store.close()
    return server
  }

  private func fetch(from server: InMemoryService, as name: String) async throws {
    let store = try await ModelController(
      .temporary, models: [Bill.self], migrations: OldRows.migrations, durability: .relaxed)
    let sync = try await Synchronizer(store, models: [Bill.self], through: server)
    try await figures.time(name) { try await sync.syncNow() }
    let exact: Int = try await store.total(Bill.self, where: #Predicate { $0.amount == 1200 })
    try check(exact == count, name)
    try await store.close()
  }
}
