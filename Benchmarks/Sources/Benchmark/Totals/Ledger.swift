import Foundation
import Roster

struct Sale: Sortable {
  var id: Int = 0
  var shop: String = ""
  var date: Date = .distantPast
  var cents: Int = 0
  var price: Decimal = 0
  var weight: Double = 0
  var note: String = ""

  static var defaultSort: [Sort<Self>] { [.ascending(\.date)] }
}

/// A sale whose table has an index that holds all that its totals read.
private struct IndexedSale: Model {
  var id: Int = 0
  var shop: String = ""
  var cents: Int = 0
  var note: String = ""

  static var indexes: [[Sort<Self>]] { [[.ascending(\.shop), .ascending(\.cents)]] }
}

/// Sales in 2,000 shops over 2,000 days, and their totals. Raw runs `GROUP BY` on Roster's own file.
@MainActor struct Ledger {
  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { self.size = size }

  static func open(in store: ModelController, measuring sum: PartialKeyPath<Sale> = \.cents)
    async throws -> FetchedTotals<Sale>
  {
    let totals = FetchedTotals(Sale.self, in: store, by: [.by(\.shop)], measuring: [sum])
    try await totals.settled()
    return totals
  }

  func run() async throws {
    let large: ModelController = try await fill("large", count: size)
    let small: ModelController = try await fill("small", count: min(size, 10_000))
    try await measureOpening(large)
    try await measureIndexedOpening()
    let batches: Int = try await measureEdits(large, small)
    for store in [large, small] { try await store.close() }
    printTable(
      ["Totals of \(size.formatted()) rows", "Roster", "Against", "Ratio (target)"],
      [
        figures.comparison("An edit, against an edit of a list", "edit", over: "list", most: 1.5),
        figures.comparison("The same, against 10,000 rows", "edit", over: "small", most: 1.5),
        figures.comparison(
          "An edit of a list with header totals", "headers", over: "list", most: 1.5),
        ["Batches after 200 edits of a property that is not read", "\(batches)", "", "(0)"],
        figures.comparison("Opening, against `GROUP BY`", "cents", over: "raw cents", most: 1.5),
        figures.comparison("With sums of `Decimal`", "price", over: "raw price", most: 1.5),
        figures.comparison("With sums of `Double`", "weight", over: "raw weight", most: 1.5),
        figures.comparison(
          "By day, with an index of the dates", "days", over: "raw days", most: 1.5),
        figures.comparison(
          "With an index that covers it", "indexed", over: "raw indexed", most: 1.5),
        figures.comparison(
          "Only counting, with that index", "counts", over: "raw counts", most: 1.5),
        [
          "Peak memory, against a tenth of the rows", mebibytes(figures["large memory"]),
          mebibytes(try await tenthMemory()), "",
        ],
      ])
  }

  private func sale(_ number: Int, of count: Int) -> Sale {
    var dice = Dice(number)
    let cents: Int = dice.below(100_000)
    return Sale(
      id: number, shop: "Shop \(dice.below(2000))",
      date: Date(timeIntervalSinceReferenceDate: Double(number) / Double(count) * 2000 * 86_400),
      cents: cents, price: Decimal(sign: .plus, exponent: -2, significand: Decimal(cents)),
      weight: Double(cents) / 7, note: dice.words(length: 40))
  }

  private func fill(_ name: String, count: Int) async throws -> ModelController {
    let store: ModelController = try folder.open(name, [Sale.self])
    try await store.add(contentsOf: (0..<count).map { sale($0, of: count) })
    try await store.close()
    figures.record("\(name) memory", try Memory.inChild(of: "totals", store: folder[name])[1])
    return try folder.open(name, [Sale.self])
  }

  private func tenthMemory() async throws -> Double {
    try await fill("tenth", count: size / 10).close()
    return figures["tenth memory"]
  }

  private func measureOpening(_ store: ModelController) async throws {
    let raw = try RawDatabase(folder["large"])
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    let sums: [(name: String, property: PartialKeyPath<Sale>)] = [
      ("cents", \.cents), ("price", \.price), ("weight", \.weight),
    ]
    for _ in 0..<5 {
      for (name, property) in sums {
        let totals: FetchedTotals<Sale> = try await figures.time(name) {
          try await Ledger.open(in: store, measuring: property)
        }
        let groups: [Int] = try figures.time("raw \(name)") {
          try raw.rows("SELECT shop, count(*), sum(\(name)) FROM Sale GROUP BY shop") {
            $0.integer(2)
          }
        }
        try check(totals.count == groups.count, "the groups")
        guard name == "cents" else { continue }
        let found: [Int] = totals.sections[0].compactMap { $0.sum(of: \.cents) }
        try check(found.sorted() == groups.sorted(), "the sums")
      }
      let days: [Int] = try figures.time("raw days") {
        try raw.rows("SELECT count(*), sum(cents) FROM Sale GROUP BY CAST(date / 86400 AS INTEGER)")
        {
          $0.integer(1)
        }
      }
      let totals: FetchedTotals<Sale> = try await figures.time("days") {
        let totals = FetchedTotals(
          Sale.self, in: store, by: [.by(.day, of: \.date, calendar: calendar)],
          measuring: [\.cents])
        try await totals.settled()
        return totals
      }
      try check(totals.sections[0].map { $0.sum(of: \.cents) } == days, "the days")
    }
  }

  private func measureIndexedOpening() async throws {
    let store: ModelController = try folder.open("indexed", [IndexedSale.self])
    try await store.add(
      contentsOf: (0..<size).map { sale($0, of: size) }.map {
        IndexedSale(id: $0.id, shop: $0.shop, cents: $0.cents, note: $0.note)
      })
    let raw = try RawDatabase(folder["indexed"])
    // Roster indexes a text by its sort key, so raw gets the same index of the text itself.
    try raw.run("CREATE INDEX plain ON IndexedSale (shop, cents)")
    for _ in 0..<5 {
      for (name, sum) in [("indexed", ", sum(cents)"), ("counts", "")] {
        let counts: [Int] = try figures.time("raw \(name)") {
          try raw.rows("SELECT shop, count(*)\(sum) FROM IndexedSale GROUP BY shop") {
            $0.integer(1)
          }
        }
        let totals: FetchedTotals<IndexedSale> = try await figures.time(name) {
          let totals = FetchedTotals(
            IndexedSale.self, in: store, by: [.by(\.shop)], measuring: sum.isEmpty ? [] : [\.cents])
          try await totals.settled()
          return totals
        }
        try check(totals.sections[0].map(\.count).sorted() == counts.sorted(), name)
      }
    }
    try await store.close()
  }

  /// Gives sales another shop and amount, with one follower open at a time. Returns the number of
  /// batches that edits of the note have caused.
  private func measureEdits(_ large: ModelController, _ small: ModelController) async throws -> Int
  {
    var dice = Dice(7)
    var cents: Int = 100_000
    func edit(
      _ name: String, in store: ModelController, of count: Int, until source: some DataSource
    )
      async throws
    {
      try await source.settled()
      try await Task.sleep(for: .microseconds(source.count / 10))
      for _ in 0..<100 {
        cents += 1
        let id: Int = dice.below(count)
        let shop = "Shop \(dice.below(2000))"
        try await figures.time(name, until: source) {
          try await store.update(Sale.self, id: id) { [cents] sale in
            sale.shop = shop
            sale.cents = cents
          }
        }
      }
    }
    for _ in 0..<5 {
      for measured in [[], [\Sale.cents]] {
        let list = FetchedDataSource(Sale.self, in: large, grouping: .by(\.shop))
        list.measured = measured
        try await edit(measured.isEmpty ? "list" : "headers", in: large, of: size, until: list)
      }
      try await edit("edit", in: large, of: size, until: Ledger.open(in: large))
      try await edit("small", in: small, of: min(size, 10_000), until: Ledger.open(in: small))
    }
    let totals: FetchedTotals<Sale> = try await Ledger.open(in: large)
    var batches = 0
    let observation: ListObservation = totals.observe { _ in batches += 1 }
    for id in 0..<200 { try await large.update(Sale.self, id: id) { $0.note = "Returned" } }
    try await totals.settled()
    observation.cancel()
    return batches
  }
}
