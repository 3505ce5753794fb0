import Foundation
import Roster
import Testing

@MainActor @Suite struct TotalsSamples {
  struct Expense: Model {
    var id = UUID()
    var payee = ""
    var tags: Set<String> = []
    var amount = Decimal.zero
    var date = Date()
  }

  private func filledStore() async throws -> ModelController {
    let models = try await ModelController(.temporary, models: [Expense.self])
    try await models.add(contentsOf: [
      Expense(tags: ["food"], amount: 4, date: Date(timeIntervalSinceReferenceDate: 1e6)),
      Expense(tags: ["food"], amount: 3, date: Date(timeIntervalSinceReferenceDate: 4e6)),
      Expense(amount: 10, date: Date(timeIntervalSinceReferenceDate: 4.1e6)),
    ])
    return models
  }

  @Test func liveTotalsAndTheirRows() async throws {
    let models = try await filledStore()
    let months = FetchedTotals(
      Expense.self, in: models, by: [.by(.month, of: \.date)], measuring: [\.amount])
    let tags = FetchedTotals(Expense.self, in: models, by: [.each(of: \.tags)])
    for totals in [months, tags] { try await totals.settled() }
    let month = months[[0, 1]]
    let rows = FetchedDataSource(Expense.self, in: models, where: month.filter)
    try await rows.settled()
    #expect(rows.count == 2 && month.sum(of: \.amount) == 13)
    #expect(tags.sections[0].map { "\($0.title) \($0.count)" } == ["food 2"])
  }

  @Test func totalsOnce() async throws {
    let models = try await filledStore()
    var printed: [String] = []
    func print(_ title: String, _ count: Int, _ sum: Decimal) { printed.append("\(count) \(sum)") }
    for month in try await models.totals(
      Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount])
    {
      print(month.title, month.count, month.sum(of: \.amount) ?? 0)
    }
    let months = try await models.totals(
      Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount])
    #expect(printed == ["1 4", "2 13"] && months.count == 2)
  }

  @Test func aRunningBalance() async throws {
    let models = try await filledStore()
    let expenses = FetchedDataSource(
      Expense.self, in: models, sort: [.ascending(\.date)], grouping: .by(.month, of: \.date))
    expenses.measured = [\.amount]
    func balance(at path: IndexPath) -> Decimal {
      let earlier = (0..<path[0]).map { expenses.total(forSection: $0).sum(of: \.amount) ?? 0 }
      let own = expenses.sections[path[0]].prefix(path[1] + 1).map(\.amount)
      return (earlier + own).reduce(0, +)
    }
    try await expenses.settled()
    #expect([[0, 0], [1, 0], [1, 1]].map(balance) == [4, 7, 17])
  }
}
