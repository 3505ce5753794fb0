import Charts
import Foundation
import Roster
import RosterSwiftUI
import RosterUIKit
import SwiftUI

struct Expense: Model {
  var id = UUID()
  var amount = Decimal.zero
  var date = Date()
}

struct Spending: View {
  @Totals(Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount]) var months

  var body: some View {
    List { ListRows(months) { Text("\($0.title): \($0.count)") } }
  }
}

struct SpendingChart: View {
  @Totals(Expense.self, by: [.by(.month, of: \.date)], measuring: [\.amount]) var months

  var body: some View {
    Chart(Array(months.sections.joined())) { month in
      BarMark(
        x: .value("Month", month.title), y: .value("Spent", month.sum(of: \.amount) ?? 0))
    }
  }
}

@MainActor func showTotals(
  of expenses: FetchedDataSource<Expense>, in adapter: TableAdapter<Expense>
) {
  adapter.headerTitle = { section in
    "\(section.title): \(expenses.total(for: section).sum(of: \.amount) ?? 0)"
  }
}
