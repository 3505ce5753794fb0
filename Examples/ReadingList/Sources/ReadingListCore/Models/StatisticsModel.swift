import Foundation
import Observation
import Roster

/// One folder's unread entries, as a bar of a chart.
public struct Bar: Identifiable, Equatable, Sendable {
  let total: GroupTotal<Entry>
  /// Its length, from 0 to 1 for the longest.
  public let fraction: Double

  public var id: String { total.id }
  public var title: String { total.title }
  public var detail: String { total.summary }
}

/// How long the unread entries of each folder take to read, kept current whoever changes them.
@MainActor @Observable public final class StatisticsModel {
  public let bars: ArrayDataSource<Bar> = .init([])
  private let totals: FetchedTotals<Entry>
  private var observation: ListObservation?

  init(_ library: Library) {
    totals = FetchedTotals(
      Entry.self, in: library.models, where: #Predicate { !$0.isRead },
      by: [.parent(\.folder, title: \.id)], measuring: [\.minutes])
    // A new longest bar changes the lengths of all the others.
    observation = totals.observe { [weak self] _ in self?.scaleBars() }
  }

  /// The total of all folders, or what has gone wrong.
  public var footer: String {
    if let error: any Error = totals.error { return "\(error)" }
    return totals.isLoading ? "Loading…" : "Unread: \(totals.overall.summary)"
  }

  private func scaleBars() {
    let folders: [GroupTotal<Entry>] = Array(totals.sections.joined())
    let longest: Int = max(folders.map(\.minutes).max() ?? 1, 1)
    bars.elements = folders.map { Bar(total: $0, fraction: Double($0.minutes) / Double(longest)) }
  }
}

extension GroupTotal<Entry> {
  var minutes: Int { sum(of: \.minutes) ?? 0 }

  /// Such as "6 entries, 1 h 20 min".
  var summary: String {
    let hours: String = minutes < 60 ? "" : "\((minutes / 60).formatted()) h "
    return "\(count.formatted()) \(count == 1 ? "entry" : "entries"), \(hours)\(minutes % 60) min"
  }
}
