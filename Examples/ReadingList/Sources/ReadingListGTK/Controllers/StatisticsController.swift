import ReadingListCore
import RosterGTK

final class StatisticsController: GTKScreen {
  private let chart: GTKList<Bar>
  private var tracker: Tracker?

  init(_ model: StatisticsModel, open: @escaping @MainActor (Bar) -> Void) {
    chart = GTKList(model.bars, makeRow: BarRow.init)
    chart.onActivate = open
    let footer: Widget = .line().styled("dim-label", "caption").padded(14, vertically: 6)
    super.init(title: "Time to Read", content: .column([chart.clickable(), footer]).styled("view"))
    tracker = Tracker { footer.setText(model.footer) }
  }
}
