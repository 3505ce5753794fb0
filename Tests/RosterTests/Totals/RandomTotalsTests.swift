import Foundation
import Roster
import RosterTesting
import TestSupport
import Testing

private typealias Expense = Accounts.Expense
private typealias Purse = Accounts.Purse

/// A grouping, and the titles of a row's groups as plain Swift works them out.
private struct Way {
  let grouping: Grouping<Expense>
  let titles: (Expense, [Purse]) -> [String]
  /// The groups that are there with no rows.
  var empty: ([Purse]) -> [String] = { _ in [] }

  @MainActor static var all: [Way] {
    func purse(_ expense: Expense, _ purses: [Purse]) -> Purse? {
      purses.first { $0.id == expense.purse?.id }
    }
    func day(_ date: Date) -> String { "\(Int(date.timeIntervalSinceReferenceDate / 86_400))" }
    return [
      Way(grouping: .by(\.payee, order: .reverse)) { row, _ in [row.payee] },
      Way(grouping: .by(\.pieces)) { row, _ in [row.pieces.map(String.init) ?? ""] },
      Way(grouping: .by(\.isLarge)) { row, _ in [row.isLarge ? "Yes" : "No"] },
      Way(grouping: .by(\.size) { "\($0.step)" }) { row, _ in ["\(row.size.step)"] },
      Way(grouping: .firstLetter(of: \.payee)) { row, _ in
        [row.payee.first?.uppercased() ?? "#"]
      },
      Way(
        grouping: .by(.day, of: \.date, calendar: Accounts.utc) {
          "\(Int($0.timeIntervalSinceReferenceDate / 86_400))"
        }
      ) { row, _ in [day(row.date)] },
      Way(grouping: .each(of: \.tags)) { row, _ in Array(Set(row.tags)) },
      Way(grouping: .each(of: \.sharers)) { row, _ in row.sharers.map { "\($0.id)" } },
      Way(grouping: .by(\.isShared, through: \.purse) { "\($0 as Bool?, default: "none")" }) {
        [purse($0, $1).map { "\($0.isShared)" } ?? "none"]
      },
      Way(grouping: .parent(\.purse, title: \.name)) { [purse($0, $1)?.name ?? ""] },
      Way(
        grouping: .parent(\.purse, title: \.name, includingEmpty: true),
        titles: { [purse($0, $1)?.name ?? ""] }, empty: { $0.map(\.name) }),
      Way(
        grouping: .cases(of: \.kind, includingEmpty: true),
        titles: { row, _ in [row.kind.rawValue] }, empty: { _ in ["food", "rent", "fun"] }),
    ]
  }
}

/// A filter, and the same test in plain Swift.
private struct Choice {
  let filter: Filter<Expense>?
  let takes: (Expense, [Purse]) -> Bool

  static var all: [Choice] {
    get throws {
      let shared = Filter<Purse>(#Predicate { $0.isShared })
      return [
        Choice(filter: nil) { _, _ in true },
        Choice(filter: Filter(#Predicate { $0.amount > 2 && $0.payee != "ab" })) { row, _ in
          row.amount > 2 && row.payee != "ab"
        },
        Choice(filter: !Filter(#Predicate { $0.isLarge })) { row, _ in !row.isLarge },
        Choice(filter: .matching("B")) { row, _ in (row.payee + row.notes).contains("b") },
        Choice(filter: !.related(\.purse, where: shared)) { row, purses in
          !purses.contains { $0.id == row.purse?.id && $0.isShared }
        },
        Choice(filter: .related(\.sharers, where: shared)) { row, purses in
          purses.contains { row.sharers.contains(Reference($0)) && $0.isShared }
        },
        Choice(filter: .related(\.sharers, to: Reference<Purse>(id: 1))) { row, _ in
          row.sharers.contains(Reference(id: 1))
        },
        Choice(filter: try Filter(format: "ANY sharers.name BEGINSWITH 'a' OR payee LIKE 'c*'")) {
          row, purses in
          row.payee.hasPrefix("c")
            || purses.contains { row.sharers.contains(Reference($0)) && $0.name.hasPrefix("a") }
        },
      ]
    }
  }
}

/// What some rows come to. The weights are eighths, or so large that they would swallow those.
private struct Figures: Equatable {
  var count = 0
  var amount = Decimal.zero
  var pieces = 0
  var weight = 0.0
  var net = Decimal.zero

  init(_ rows: [Expense]) {
    count = rows.count
    amount = rows.reduce(0) { $0 + $1.amount }
    pieces = rows.reduce(0) { $0 + ($1.pieces ?? 0) }
    let (huge, small) = (rows.filter { $0.weight > 1e20 }, rows.filter { $0.weight <= 1e20 })
    weight = Double(huge.count) * 0x1p100 + small.reduce(0) { $0 + $1.weight }
    net = rows.reduce(0) { $0 + $1.price.net }
  }

  init(_ total: GroupTotal<Expense>, rows: [Expense] = []) {
    count = total.count
    amount = total.sum(of: \.amount) ?? (total.sum(of: \.doubled) ?? -1) / 2
    pieces = total.sum(of: \.pieces) ?? -1
    weight = total.sum(of: \.weight) ?? -1
    net = total.sum(of: \.price.net) ?? Figures(rows).net
  }
}

/// Writes at random: through the controller, with undo, by a second controller, and in plain SQL.
@MainActor private struct Spender {
  var random: SeededRandom
  let accounts: Accounts
  let other: ModelController
  let history: UndoHistory

  mutating func word() -> String {
    (0..<random.below(3)).map { _ in random.pick(["a", "b", "c"]) }.joined()
  }

  mutating func change(_ row: inout Expense, _ property: Int, _ purses: [Purse]) {
    let references = purses.map(Reference.init)
    switch property {
    case 0: row.payee = word()
    case 1: row.notes = word()
    case 2: row.kind = random.pick([.food, .rent])
    case 3: row.tags = (0..<random.below(4)).map { _ in random.pick(["x", "y", "Y"]) }
    case 4: row.date = Date(timeIntervalSinceReferenceDate: Double(random.below(8) * 43_200))
    case 5: row.purse = random.pick(references + [nil])
    case 6: row.sharers = Set(references.filter { _ in random.below(3) == 0 })
    case 7: row.amount = Decimal(random.below(1200) - 200) / 100
    case 8: row.pieces = random.pick([nil, 0, 1, -3_000_000_000])
    case 9: row.weight = random.below(9) == 0 ? 0x1p100 : Double(random.below(80) - 8) / 8
    case 10: row.price.net = Decimal(random.below(50)) / 10
    default: row.size.step = random.below(3)
    }
  }

  mutating func newRow(_ purses: [Purse]) -> Expense {
    var row = Expense()
    for property in 0..<12 { change(&row, property, purses) }
    return row
  }

  mutating func act() async throws {
    let store = random.below(4) == 0 ? other : accounts.store
    let (rows, purses) = (try await store.fetch(Expense.self), try await store.fetch(Purse.self))
    var row = rows.isEmpty ? nil : random.pick(rows)
    let id = random.below(4)
    switch random.below(16) {
    case 0: if let row { try await store.delete(row) }
    case 1...2:
      try await store.save(Purse(id: id, name: "\(word())\(id)", isShared: random.below(2) == 0))
    case 3 where purses.contains { $0.id == id }: try await store.delete(Purse.self, id: id)
    case 4: _ = try? await history.undo()
    case 5:
      let sql = random.pick([
        "UPDATE Expense SET amount = '1.25', payee = 'cb' WHERE rowid % 5 = \(id)",
        "DELETE FROM Expense WHERE rowid % 11 = \(id)",
        "UPDATE Purse SET isShared = NOT isShared WHERE id = \(id)",
        "INSERT INTO Expense (id, amount) VALUES ('\(UUID().uuidString.lowercased())', '3')",
        "REPLACE INTO Expense (id, pieces) VALUES ('\((row ?? Expense()).id)', 7)",
      ])
      try shell(accounts.url, sql)
    case 6...8: try await store.add(newRow(purses))
    default:
      guard row != nil else { return }
      for _ in 0...random.below(2) { change(&row!, random.below(12), purses) }
      try await history.record("Edit") { [row] in try await accounts.store.save(row!) }
    }
  }
}

@MainActor @Suite struct RandomTotalsTests {
  private func spender(seed: Int) async throws -> Spender {
    let purses = (0..<3).map { Purse(id: $0, name: "p\($0)") }
    let accounts = try Accounts(purses: purses)
    var spender = Spender(
      random: SeededRandom(seed: seed), accounts: accounts, other: try Accounts.open(accounts.url),
      history: UndoHistory(accounts.store))
    try await accounts.store.add(contentsOf: (0..<12).map { _ in spender.newRow(purses) })
    return spender
  }

  nonisolated static var seeds: Range<Int> {
    0..<(ProcessInfo.processInfo.environment["ROSTER_TOTALS_SEEDS"].flatMap { Int($0) } ?? 4)
  }

  @Test(arguments: seeds) func totalsAreThoseOfTheRows(seed: Int) async throws {
    var spender = try await spender(seed: seed)
    let (store, ways, choices) = (spender.accounts.store, Way.all, try Choice.all)
    var cases = ways.indices.map { index in
      let chosen = [ways[index]] + (spender.random.below(2) == 0 ? [spender.random.pick(ways)] : [])
      let choice = spender.random.pick(choices)
      let amount: [PartialKeyPath<Expense>] = spender.random.pick([
        [\.amount], [\.amount], [\.doubled], [\.amount, \.price.net],
      ])
      let totals = FetchedTotals(
        Expense.self, in: store, where: choice.filter, by: chosen.map(\.grouping),
        measuring: amount + [\.pieces, \.weight])
      return (ways: chosen, choice: choice, totals: totals, table: StrictTable(totals))
    }
    for step in 0..<25 {
      for _ in 0...spender.random.below(3) { try await spender.act() }
      let refiltered = spender.random.below(cases.count)
      cases[refiltered].choice = spender.random.pick(choices)
      cases[refiltered].totals.filter = cases[refiltered].choice.filter
      let (all, purses) = (try await store.fetch(Expense.self), try await store.fetch(Purse.self))
      for (index, (ways, choice, totals, table)) in cases.enumerated() {
        try await totals.settled()
        let comment: Comment = "Seed \(seed), step \(step), case \(index)"
        let rows = all.filter { choice.takes($0, purses) }
        let expected = groups(of: rows, by: ways, purses)
        var found: [[String]: Figures] = [:]
        for section in totals.sections {
          for total in section {
            let titles = [section.title, total.title]
            found[titles] = Figures(total, rows: expected[titles] ?? [])
            guard step % 8 == 0 else { continue }
            let listed = try await store.fetch(Expense.self, where: total.filter)
            #expect(Set(listed.map(\.id)) == Set(expected[titles]?.map(\.id) ?? []), comment)
          }
        }
        try #require(found == expected.mapValues(Figures.init), comment)
        #expect(totals.count == expected.count, comment)
        #expect(Figures(totals.overall, rows: rows) == Figures(rows), comment)
        #expect(table.violations == [], comment)
      }
    }
    for (ways, choice, totals, _) in cases {
      let once = try await store.totals(
        Expense.self, where: choice.filter, by: ways.map(\.grouping))
      let live = totals.sections.joined().map { "\($0.title) \($0.count)" }
      #expect(once.map { "\($0.title) \($0.count)" } == live, "Seed \(seed)")
    }
  }

  @Test(arguments: seeds) func aHeadersTotalComesWithItsRows(seed: Int) async throws {
    var spender = try await spender(seed: ~seed)
    let (store, choices) = (spender.accounts.store, try Choice.all)
    let cases = Way.all.enumerated().filter { ![6, 7].contains($0.offset) }.map { _, way in
      let choice = spender.random.pick(choices)
      let list = FetchedDataSource(
        Expense.self, in: store, where: choice.filter, sort: [.ascending(\.date)],
        grouping: way.grouping)
      list.measured = [
        spender.random.pick([\.amount, \.doubled]), \.pieces, \.weight, \.price.net,
      ]
      return (way, choice, list, Headers(list), StrictTable(list))
    }
    for step in 0..<25 {
      for _ in 0...spender.random.below(3) { try await spender.act() }
      let changed = spender.random.pick(cases).2
      changed.limit = spender.random.pick([nil, 3, 6])
      changed.searchTerm = spender.random.pick(["", "", "a"])
      let (all, purses) = (try await store.fetch(Expense.self), try await store.fetch(Purse.self))
      for (index, (way, choice, list, headers, table)) in cases.enumerated() {
        try await list.settled()
        let comment: Comment = "Seed \(seed), step \(step), case \(index)"
        let rows = all.filter {
          choice.takes($0, purses) && (list.searchTerm == "" || ($0.payee + $0.notes).contains("a"))
        }
        let expected = groups(of: rows, by: [way], purses)
        for (number, section) in list.sections.enumerated() {
          let figures = Figures(expected[["", section.title]] ?? [])
          try #require(Figures(list.total(forSection: number)) == figures, comment)
          #expect(headers.shown[section.id] == figures, comment)
        }
        #expect(table.violations + headers.faults == [], comment)
      }
    }
  }

  /// The rows of each group, by its section's title and its own.
  private func groups(of rows: [Expense], by ways: [Way], _ purses: [Purse]) -> [[String]:
    [Expense]]
  {
    var groups: [[String]: [Expense]] = [:]
    var sections = ways.count == 2 ? ways[0].empty(purses) : [""]
    for row in rows {
      for section in ways.count == 2 ? ways[0].titles(row, purses) : [""] {
        for title in ways.last!.titles(row, purses) {
          groups[[section, title], default: []].append(row)
          sections.append(section)
        }
      }
    }
    for section in sections {
      for title in ways.last!.empty(purses) { groups[[section, title], default: []] += [] }
    }
    return groups
  }
}

/// A view's headers, which it draws again only when a batch tells it to.
@MainActor private final class Headers {
  var shown: [String: Figures] = [:]
  var faults: [String] = []
  private var observation: ListObservation?

  init(_ list: FetchedDataSource<Expense>) {
    observation = list.observe { [unowned self, unowned list] changes in
      for (index, section) in list.sections.enumerated() {
        let figures = Figures(list.total(for: section))
        if changes.isReload
          || changes.insertedSections.union(changes.updatedSections).contains(index)
        {
          shown[section.id] = figures
        }
        if shown[section.id] != figures { faults.append("\(section.title) is not marked") }
        if figures.count == section.count, figures != Figures(Array(section)) {
          faults.append("\(section.title) differs from its rows")
        }
      }
    }
  }
}
