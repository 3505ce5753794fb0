import Foundation
import Observation
import RosterSync
import RosterTesting
import TestSupport
import Testing

@testable import Roster
@testable import RosterStore

private typealias Expense = Accounts.Expense
private typealias Purse = Accounts.Purse

/// A stand-in for the clock, and a count of how often a computed property has run.
private let now = Locked(0)
private let evaluations = Locked(0)

private struct Job: Model {
  var id = 0
  var due = 0
  var hours = 1
  var isOverdue: Bool { due < now.current }
  var counted: Int {
    evaluations.withLock { $0 += 1 }
    return hours
  }
}

@MainActor @Suite struct TotalsTests {
  private let rows = [
    Expense(payee: "Bakery", tags: ["x", "y", "x"], amount: 4),
    Expense(
      payee: "Bakery", tags: ["y"], date: Date(timeIntervalSinceReferenceDate: 3e6), amount: 3),
    Expense(payee: "Cinema", kind: .fun, amount: 10),
  ]

  private func byPayee(in store: ModelController) async throws -> FetchedTotals<Expense> {
    let totals = FetchedTotals(Expense.self, in: store, by: [.by(\.payee)], measuring: [\.amount])
    try await totals.settled()
    return totals
  }

  private func failure(_ body: () async throws -> Void) async -> RosterError? {
    await #expect(throws: RosterError.self) { try await body() }
  }

  @Test func anEditUpdatesJustItsGroups() async throws {
    let accounts = try Accounts(rows)
    let totals = try await byPayee(in: accounts.store)
    let table = StrictTable(totals)
    #expect(totals.lines == ["Bakery 2 7", "Cinema 1 10"])
    try await accounts.store.update(Expense.self, id: rows[2].id) { $0.amount = 12 }
    try await totals.settled()
    try await accounts.store.update(Expense.self, id: rows[2].id) { $0.payee = "Arcade" }
    try await totals.settled()
    #expect(
      table.batches == [
        ListChanges(updatedRows: [[0, 1]]),
        ListChanges(deletedRows: [[0, 1]], insertedRows: [[0, 0]]),
      ])
    #expect(totals.lines == ["Arcade 1 12", "Bakery 2 7"] && totals.overall.count == 3)
    #expect(totals.indexPath(of: totals[[0, 1]].id) == [0, 1])
    #expect(totals[[0, 0]].sum(of: \.weight) == nil)
  }

  @Test func anEditOfAnotherPropertyMakesNoBatchAndNoRead() async throws {
    let accounts = try Accounts(rows)
    let totals = try await byPayee(in: accounts.store)
    let table = StrictTable(totals)
    let subscriptions = accounts.store.database.subscriptions
    try await accounts.store.update(Expense.self, id: rows[0].id) { $0.notes = "Rye" }
    // The writer itself has moved the bookmark on.
    let head = try await accounts.store.logHeads()["Expense"]
    #expect(subscriptions.oldestCursor(in: "Expense") == head)
    try shell(accounts.url, "UPDATE Expense SET notes = 'Spelt'")
    try await totals.settled()
    #expect(table.batches == [])
  }

  @Test func withNoGroupingThereIsOnlyTheOverallTotal() async throws {
    let accounts = try Accounts(rows)
    let totals = FetchedTotals(
      Expense.self, in: accounts.store, where: #Predicate { $0.amount < 9 }, measuring: [\.amount])
    #expect(totals.isLoading && totals.overall.count == 0)
    try await totals.settled()
    let didChange = Locked(false)
    withObservationTracking {
      _ = totals.overall
    } onChange: {
      didChange.exchange(true)
    }
    try await accounts.store.add(Expense(amount: 1))
    try await eventually { didChange.current }
    #expect(totals.sections.isEmpty && totals.overall.sum(of: \.amount) == 8)
    #expect(try await accounts.store.total(Expense.self, where: totals.overall.filter) == 3)
  }

  @Test func aGroupGivesItsValues() async throws {
    let accounts = try Accounts(rows)
    defer { withExtendedLifetime(accounts) {} }
    let store = accounts.store
    let totals = try await store.totals(
      Expense.self, by: [.by(.month, of: \.date, calendar: Accounts.utc), .each(of: \.tags)])
    #expect(totals.map { $0.value(\.tags) } == [["x"], ["y"], ["y"]])
    let starts = totals.map { $0.value(\.date)?.timeIntervalSinceReferenceDate }
    #expect(starts == [0, 0, 31.0 * 86_400])
    #expect(totals[0].value(\.payee) == nil && Set(totals.map(\.id)).count == 3)
    let pieces = try await store.totals(Expense.self, by: [.by(\.pieces), .by(\.kind)])
    #expect(
      pieces[0].value(\.pieces) == .some(nil) && pieces.map { $0.value(\.kind) } == [.food, .fun])
  }

  @Test func whatMakesNoSenseIsRefusedByName() async throws {
    let accounts = try Accounts(rows)
    defer { withExtendedLifetime(accounts) {} }
    let store = accounts.store
    let text = await failure {
      try await FetchedTotals(Expense.self, in: store, measuring: [\.payee]).settled()
    }
    #expect(text?.code == .invalidQuery && "\(text!)".contains("payee"))
    let three = await failure {
      _ = try await store.totals(Expense.self, by: [.by(\.payee), .by(\.kind), .by(\.date)])
    }
    #expect("\(three!)".contains("two groupings"))
    let each = await failure {
      try await FetchedDataSource(Expense.self, in: store, grouping: .each(of: \.tags)).settled()
    }
    #expect(each?.code == .invalidQuery && "\(each!)".contains("tags"))
    let list = FetchedDataSource(Expense.self, in: store)
    list.measured = [\.date]
    #expect("\(await failure { try await list.settled() }!)".contains("date"))
    list.measured = [\.amount]
    try await list.settled()
    #expect(list.error == nil && list.total(forSection: 0).sum(of: \.amount) == 17)
  }

  @Test func anOverflowIsAnErrorForAsLongAsItLasts() async throws {
    let large = Expense(payee: "a", pieces: .max)
    let accounts = try Accounts([large, Expense(payee: "b", pieces: -5)])
    defer { withExtendedLifetime(accounts) {} }
    let store = accounts.store
    let totals = FetchedTotals(Expense.self, in: store, by: [.by(\.payee)], measuring: [\.pieces])
    let list = FetchedDataSource(Expense.self, in: store, grouping: .by(\.payee))
    list.measured = [\.pieces]
    try await totals.settled()
    try await store.add(Expense(payee: "a", pieces: 1))
    #expect(await failure { try await totals.settled() }?.code == .invalidValue)
    #expect(await failure { try await list.settled() }?.code == .invalidValue)
    #expect(totals.sections[0].map { $0.sum(of: \.pieces) } == [nil, -5])
    #expect(list.count == 3 && "\(list.error!)".contains("pieces"))
    try await store.delete(large)
    try await totals.settled()
    try await list.settled()
    #expect(totals.error == nil && list.error == nil && totals.overall.sum(of: \.pieces) == -4)
  }

  @Test func aValueThatDoesNotFitIsNeverCountedAsZero() async throws {
    let accounts = try Accounts(rows)
    let totals = try await byPayee(in: accounts.store)
    try shell(accounts.url, "UPDATE Expense SET amount = '12,50' WHERE payee = 'Cinema'")
    #expect(await failure { try await totals.settled() }?.code == .undecodable)
    #expect(totals.lines == ["Bakery 2 7", "Cinema 1 -1"])
    try shell(accounts.url, "UPDATE Expense SET amount = '1.25e1' WHERE payee = 'Cinema'")
    try await totals.settled()
    #expect(totals.lines == ["Bakery 2 7", "Cinema 1 12.5"])
  }

  @Test func aTypesOwnSumDoesNotDrift() async throws {
    struct Length: Codable, AdditiveArithmetic {
      var metres = 0.0
      static let zero = Length()
      static func + (a: Length, b: Length) -> Length { Length(metres: a.metres + b.metres) }
      static func - (a: Length, b: Length) -> Length { Length(metres: a.metres - b.metres) }
    }
    struct Run: Model {
      var id = 0
      var length = Length()
      var time = Duration.seconds(1)
    }
    let store = try await ModelController(.temporary, models: [Run.self])
    try await store.add(contentsOf: [
      Run(length: Length(metres: 0.1)), Run(id: 1, length: Length(metres: 1e20)),
    ])
    let totals = FetchedTotals(Run.self, in: store, measuring: [\.length, \.time])
    try await totals.settled()
    #expect(totals.overall.sum(of: \.time) == .seconds(2))
    try await store.delete(Run.self, id: 1)
    try await totals.settled()
    #expect(totals.overall.sum(of: \.length)?.metres == 0.1)
  }

  @Test func codeThatReadsTheClockLeavesNoWrongTotal() async throws {
    let store = try await ModelController(.temporary, models: [Job.self])
    try await store.add(contentsOf: [Job(id: 1, due: -1), Job(id: 2, due: 5)])
    let overdue = FetchedTotals(Job.self, in: store, where: #Predicate { $0.isOverdue })
    try await overdue.settled()
    now.exchange(10)
    try await store.delete(Job.self, id: 2)
    try await overdue.settled()
    #expect(overdue.overall.count == 1)
  }

  @Test func anEditLooksOnlyAtItsRowAndABulkWriteIsFollowedToo() async throws {
    let store = try await ModelController(.temporary, models: [Job.self], durability: .relaxed)
    try await store.add(contentsOf: (0..<900).map { Job(id: $0, due: $0 % 3) })
    let totals = FetchedTotals(Job.self, in: store, by: [.by(\.due)], measuring: [\.counted])
    try await totals.settled()
    let table = StrictTable(totals)
    evaluations.exchange(0)
    try await store.update(Job.self, id: 4) { $0.hours = 3 }
    try await totals.settled()
    #expect(evaluations.current == 2 && totals[[0, 1]].sum(of: \.counted) == 302)
    try await store.delete(Job.self, where: #Predicate { $0.due < 2 })
    try await totals.settled()
    #expect(totals.overall.count == 300 && table.batches.last?.deletedRows == [[0, 0], [0, 1]])
  }

  @Test func aLargeTableIsCountedInHalves() async throws {
    let store = try await ModelController(.temporary, models: [Job.self], durability: .relaxed)
    try await store.add(contentsOf: (0..<21_000).map { Job(id: $0, due: $0 % 3, hours: $0 % 2) })
    let totals = try await store.totals(Job.self, by: [.by(\.due)], measuring: [\.hours])
    #expect(
      totals.map { [$0.count, $0.sum(of: \.hours)] } == Array(repeating: [7000, 3500], count: 3))
  }

  @Test func anIndexGivesTheSameTotalsAndTheSameErrors() async throws {
    struct Sale: Model {
      var id = 0
      var shop = ""
      var cents: Int?
      static var indexes: [[Sort<Sale>]] { [[.ascending(\.shop), .ascending(\.cents)]] }
    }
    let scratch = try Scratch()
    let store = try await ModelController(.file(scratch["store"]), models: [Sale.self])
    let sales = zip(["é", "e\u{301}", "É", "a"], [1, 2, 4, nil])
    try await store.add(
      contentsOf: sales.enumerated().map { Sale(id: $0, shop: $1.0, cents: $1.1) })
    func lines() async throws -> [String] {
      try await store.totals(Sale.self, by: [.by(\.shop)], measuring: [\.cents]).map {
        "\($0.title) \($0.count) \($0.sum(of: \.cents) ?? -1)"
      }
    }
    let usesIndex = try store.database.read { context in
      let settings = TotalsSettings<Sale>(
        filter: nil, groupings: [.by(\.shop)], measured: [\.cents])
      return try TotalsPlan(settings, in: context).groupsFromIndex(where: nil, in: context) != nil
    }
    #expect(try await Set(lines()) == ["a 1 0", "é 2 3", "É 1 4"] && usesIndex)
    try await store.add(Sale(id: 9, shop: "É", cents: .max))
    #expect(await failure { _ = try await lines() }?.code == .invalidValue)
    try shell(scratch["store"], "UPDATE Sale SET cents = 1.5 WHERE id = 9")
    #expect(await failure { _ = try await lines() }?.code == .undecodable)
  }

  @Test func totalsFollowARestoreASuspensionAndAnAppsOwnTrigger() async throws {
    let accounts = try Accounts(rows)
    let (store, backup) = (accounts.store, accounts.scratch["backup"])
    let totals = try await byPayee(in: store)
    try await store.backUp(to: backup)
    try await store.delete(rows[0])
    await store.suspend()
    try shell(accounts.url, "DELETE FROM Expense WHERE payee = 'Cinema'")
    store.resume()
    try await eventually { totals.lines == ["Bakery 1 3"] }
    try await store.restore(from: backup)
    try await eventually { totals.lines == ["Bakery 2 7", "Cinema 1 10"] }
    try shell(
      accounts.url,
      """
      CREATE TRIGGER waive AFTER UPDATE OF payee ON Expense
      BEGIN UPDATE Expense SET amount = '0' WHERE id = new.id; END;
      UPDATE Expense SET payee = 'Arcade' WHERE payee = 'Cinema'
      """)
    try await totals.settled()
    #expect(totals.lines == ["Arcade 1 0", "Bakery 2 7"])
  }

  @Test func totalsFollowSync() async throws {
    struct Bill: Model {
      var id = UUID()
      var payee = "Bakery"
      var amount = 4
    }
    let (bill, server) = (Bill(), InMemoryService())
    let phone = try await ModelController(.temporary, models: [Bill.self])
    let tablet = try await ModelController(.temporary, models: [Bill.self])
    let sender = try await Synchronizer(phone, models: [Bill.self], through: server)
    let receiver = try await Synchronizer(tablet, models: [Bill.self], through: server)
    let totals = FetchedTotals(Bill.self, in: tablet, by: [.by(\.payee)], measuring: [\.amount])
    func lines() -> [String] {
      totals.sections.joined().map { "\($0.title) \($0.sum(of: \.amount) ?? 0)" }
    }
    try await phone.add(contentsOf: [bill, Bill()])
    for sync in [sender, receiver] { try await sync.syncNow() }
    try await eventually { lines() == ["Bakery 8"] }
    try await phone.update(Bill.self, id: bill.id) { $0.amount = 5 }
    try await tablet.update(Bill.self, id: bill.id) { $0.payee = "Cinema" }
    for sync in [sender, receiver] { try await sync.syncNow() }
    try await eventually { lines() == ["Bakery 4", "Cinema 5"] }
  }

  @Test func aSectionsTotalTakesInHiddenRowsOnlyIfSomethingIsMeasured() async throws {
    let accounts = try Accounts(rows)
    defer { withExtendedLifetime(accounts) {} }
    let store = accounts.store
    let list = FetchedDataSource(Expense.self, in: store, grouping: .by(\.payee))
    list.limit = 1
    try await list.settled()
    let table = StrictTable(list)
    #expect(list.total(forSection: 0).count == 1 && list.total(forSection: 1).count == 0)
    list.measured = [\.amount]
    try await list.settled()
    try await store.update(Expense.self, id: rows[1].id) { $0.amount = 30 }
    try await list.settled()
    #expect(table.batches.map(\.updatedSections) == [[0], [0]])
    #expect(table.batches.allSatisfy { $0.updatedRows.isEmpty && $0.editCount == 0 })
    let total = list.total(forSection: 0)
    #expect(total.count == 2 && total.sum(of: \.amount) == 34 && total.value(\.payee) == "Bakery")
  }

  @Test(.enabled(if: sharedData("chinook") != nil, "../shared/data/chinook is absent"))
  func theMusicShopsKnownAnswers() async throws {
    struct Invoice: Model {
      var id = 0
      var country = ""
      var date = Date()
      var total = Decimal.zero
      var roughTotal = 0.0
    }
    struct Genre: Model {
      var id = 0
      var name = ""
    }
    struct Track: Model {
      var id = 0
      var genre: Reference<Genre>?
    }
    let scratch = try Scratch()
    try FileManager.default.copyItem(at: sharedData("chinook/chinook.sqlite")!, to: scratch["shop"])
    let store = try await ModelController(
      .file(scratch["store"]), models: [Invoice.self, Genre.self, Track.self])
    let measured: [PartialKeyPath<Invoice>] = [\.total, \.roughTotal]
    let countries = FetchedTotals(
      Invoice.self, in: store, by: [.by(\.country)], measuring: measured)
    try await countries.settled()
    try shell(
      scratch["store"],
      """
      ATTACH '\(scratch["shop"].path)' AS shop;
      INSERT INTO main.Invoice (id, country, date, total, roughTotal) SELECT InvoiceId,
        BillingCountry, unixepoch(InvoiceDate) - 978307200, printf('%.2f', Total), Total FROM shop.Invoice;
      INSERT INTO main.Genre (id, name) SELECT GenreId, Name FROM shop.Genre;
      INSERT INTO main.Track (id, genre) SELECT TrackId, GenreId FROM shop.Track
      """)
    try await countries.settled()
    func line(_ total: GroupTotal<Invoice>) -> String {
      "\(total.count) \(total.sum(of: \.total)!)"
    }
    #expect(
      line(countries.overall) == "412 2328.6" && countries.overall.sum(of: \.roughTotal) == 2328.6)
    let lines = countries.sections[0].filter { ["Canada", "USA"].contains($0.title) }.map(line)
    #expect(lines == ["56 303.96", "91 523.06"])
    let years = try await store.totals(
      Invoice.self, by: [.by(.year, of: \.date, calendar: Accounts.utc)], measuring: [\.total])
    #expect(
      years.map { "\($0.sum(of: \.total)!)" } == ["449.46", "481.45", "469.58", "477.53", "450.58"])
    let genres = try await store.totals(Track.self, by: [.parent(\.genre, title: \.name)])
    #expect(genres.first { $0.title == "Rock" }?.count == 1297)
    #expect(genres.reduce(0) { $0 + $1.count } == 3503)
  }
}
