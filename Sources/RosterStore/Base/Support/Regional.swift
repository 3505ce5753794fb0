import Foundation

// A locale or calendar that updates itself could change the order of rows that a list has already
// sorted. So a list works with a copy that stays as it is.

extension Locale {
  /// A copy of this locale that does not follow later changes to the system's settings.
  var fixed: Locale { self == .autoupdatingCurrent ? .current : self }
}

extension Calendar {
  /// A copy of this calendar that does not follow later changes to the system's settings.
  var fixed: Calendar {
    var calendar: Calendar = self == .autoupdatingCurrent ? .current : self
    if calendar.timeZone == .autoupdatingCurrent { calendar.timeZone = .current }
    if calendar.locale == .autoupdatingCurrent { calendar.locale = .current }
    return calendar
  }
}

/// Calls a handler, on any thread, when the system's time zone, locale or day changes.
final class RegionWatcher: @unchecked Sendable {
  private let observers: [any NSObjectProtocol]
  private let days: Locked<Int> = .init(0)

  init(_ didChange: @escaping @Sendable () -> Void) {
    let names: [Notification.Name] = [
      .NSSystemTimeZoneDidChange, NSLocale.currentLocaleDidChangeNotification,
      .NSCalendarDayChanged,
    ]
    observers = names.map { [days] name in
      NotificationCenter.default.addObserver(forName: name, object: nil, queue: nil) { _ in
        if name == .NSCalendarDayChanged { days.withLock { $0 += 1 } }
        didChange()
      }
    }
  }

  /// How many new days the system has announced.
  var announcedDays: Int { days.current }

  deinit { for observer in observers { NotificationCenter.default.removeObserver(observer) } }
}
