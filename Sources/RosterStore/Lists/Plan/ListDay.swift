import Foundation

/// The day on which a list was loaded.
///
/// A title such as "Today", or a computed key such as `isOverdue`, can change overnight with no
/// write. So a list that runs such code of the app's loads again at midnight.
final class ListDay {
  private let calendar: Calendar
  private let day: DateInterval?
  private let watcher: RegionWatcher
  private let announcedDays: Int
  private let alarm: Alarm = .init()

  init(
    of plan: ListPlan, at time: Date, watcher: RegionWatcher,
    didEnd: @escaping @Sendable () -> Void
  ) {
    calendar =
      if case .period(_, let own)? = plan.grouping?.rule { own } else { .autoupdatingCurrent }
    day = calendar.dateInterval(of: .day, for: time)
    self.watcher = watcher
    announcedDays = watcher.announcedDays
    // A moment late, so that the day is sure to be over.
    alarm.set(at: (day?.end ?? time) + 0.01, didEnd)
  }

  var isOver: Bool {
    calendar.dateInterval(of: .day, for: .now) != day || watcher.announcedDays != announcedDays
  }
}

extension ListPlan {
  /// Whether the list runs code of the app's that might use today's date: a title for a date, a
  /// computed sort or grouping key, or a filter that is tested in Swift.
  var mayReadClock: Bool {
    let keys: [SortedProperty] = sort.terms.map(\.property) + [grouping?.property].compactMap { $0 }
    return grouping?.titlesDates == true || keys.contains { $0.column == nil }
      || filter?.testsModels == true
  }
}

extension Condition {
  /// Whether some part of it is tested in Swift, on a decoded model.
  var testsModels: Bool {
    switch self {
    case .all(let parts), .any(let parts): parts.contains(where: \.testsModels)
    case .not(let inner), .related(_, let inner), .having(_, let inner): inner.testsModels
    case .row: true
    default: false
    }
  }
}
