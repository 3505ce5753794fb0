import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

@MainActor struct SyncSamples {
  struct Album: Model {
    var id = UUID()
    var title = ""
  }

  struct Photo: Model { var id = UUID() }

  struct Expense: Model {
    var id = UUID()
    var amount = Decimal.zero
    var currency = "EUR"
    var likes = 0
    var bestScore = 0
    var isExpanded = false

    static var mergeRules: [MergeRule<Expense>] {
      [
        .whole(\.amount, \.currency),
        .counter(\.likes),
        .custom(\.bestScore) { _, earlier, later in max(earlier, later) },
        .local(\.isExpanded),
      ]
    }
  }

  enum InDocComment {
    struct Expense: Model {
      var id = UUID()
      var amount = Decimal.zero
      var currency = "EUR"
      var likes = 0

      static var mergeRules: [MergeRule<Expense>] {
        [.whole(\.amount, \.currency), .counter(\.likes)]
      }
    }
  }

  struct Category: Model {
    var id = ""
    var name = ""
  }

  struct FirstLaunch: Model { var id = 0 }

  func launch(through server: InMemoryService) async throws -> (ModelController, Synchronizer) {
    let models = try await ModelController(
      .temporary, models: [Category.self, FirstLaunch.self, Expense.self])
    try await models.write { store in
      guard try store.total(FirstLaunch.self) == 0 else { return }
      try store.add(FirstLaunch())
      try store.add(contentsOf: [
        Category(id: "food", name: "Food"), Category(id: "rent", name: "Rent"),
      ])
    }
    return (models, try await Synchronizer(models, models: [Category.self], through: server))
  }

  @Test func aSecondDevicesDefaultRowsChangeNothing() async throws {
    let server = InMemoryService()
    let (phone, first) = try await launch(through: server)
    try await first.syncNow()
    try await phone.save(Category(id: "food", name: "Groceries"))
    try await phone.delete(Category.self, id: "rent")
    try await first.syncNow()
    let (laptop, second) = try await launch(through: server)
    try await second.syncNow()
    #expect(try await laptop.fetch(Category.self).map(\.name) == ["Groceries"])
  }

  func useTheOthers(in models: ModelController, sync: Synchronizer) async throws {
    for conflict in try await sync.conflicts(of: Album.self) {
      print(conflict.properties, conflict.overruled.title)
    }
    for conflict in try await sync.conflicts(of: Album.self) where conflict.properties == ["title"]
    {
      let other = conflict.overruled
      try await models.update(Album.self, id: other.id) { $0.title = other.title }
      try await sync.dismiss(conflict)
    }
  }

  actor Account {
    func token(renewing: Bool) throws -> String { "" }
  }

  func start(_ models: ModelController, url: URL, user: String, password: String) async throws {
    let server = try CouchDB(database: url, user: user, password: password)
    let sync = try await Synchronizer(models, models: [Album.self, Photo.self], through: server)
    sync.start()
  }

  func server(url: URL, account: Account) throws -> CouchDB {
    let server = try CouchDB(database: url) { needsNew in
      try await account.token(renewing: needsNew)
    }
    return server
  }

  @Test func aRestoreReachesEveryDevice() async throws {
    let scratch = try Scratch()
    let url = scratch["backup"]
    let server = InMemoryService()
    let (models, sync) = try await launch(through: server)
    try await sync.syncNow()
    try await models.backUp(to: url)
    try await models.delete(Category.self, id: "rent")
    try await models.save(Category(id: "food", name: "Groceries"))
    try await models.add(Category(id: "toys", name: "Toys"))
    try await sync.syncNow()
    let (laptop, second) = try await launch(through: server)
    try await second.syncNow()

    try await models.restore(from: url)
    try await sync.syncNow()

    try await second.syncNow()
    let names: [String] = try await laptop.fetch(Category.self).map(\.name)
    #expect(names.sorted() == ["Food", "Rent", "Toys"])
    #expect(try await sync.conflicts(of: Category.self).map(\.overruled.name) == ["Groceries"])
    withExtendedLifetime(scratch) {}
  }

  @Test func twoStoresSyncInMemory() async throws {
    let phone = try await ModelController(.temporary, models: [Album.self])
    let laptop = try await ModelController(.temporary, models: [Album.self])
    let server = InMemoryService()
    let first = try await Synchronizer(phone, models: [Album.self], through: server)
    let second = try await Synchronizer(laptop, models: [Album.self], through: server)
    try await phone.add(Album(title: "Summer"))
    try await first.syncNow()
    try await second.syncNow()
    #expect(try await laptop.fetch(Album.self).map(\.title) == ["Summer"])
  }
}
