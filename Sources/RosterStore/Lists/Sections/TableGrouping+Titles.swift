import Foundation

extension TableGrouping {
  /// Whether a section's id is the same whichever of its rows it is made from. False for a type
  /// that is only `Comparable`, whose equal values may look different.
  var hasExactIDs: Bool { property.codec != nil }

  /// Whether the app's own code makes titles from dates, and so might say "Today".
  var titlesDates: Bool { ownTitle != nil && property.codec?.kind == .date }

  /// A text that identifies a group among the list's groups.
  func id(of group: Group) -> String {
    if case .other(let value) = group.value {
      var text = ""
      dump(value.value, to: &text)
      return text
    }
    if sections != nil, let value = group.value.stored, !value.isNull {
      return "=\(value.text ?? value.label)"
    }
    // The prefixes keep values of different kinds apart. Adding 0 turns -0.0 into 0.0.
    switch (group.value.stored, group.key.parts.last?.value.stored) {
    case (.null, _): return "nil"
    case (.text(let text), _) where property.codec?.kind == .text: return "=\(text)"
    case (_, .real(let number)): return "#\(number + 0)"
    case (_, .text(let text)): return "'\(text)"
    case (_, let key): return "#\(key?.label ?? "")"
    }
  }

  func title(of group: Group) -> String {
    if case .firstLetter = rule { return group.value.stored?.text ?? "" }
    if parents != nil { return group.value.stored.flatMap { sections?[$0]?.title } ?? "" }
    let value: Any? = value(of: group)
    if let title = ownTitle?(value) { return title }
    if case .period(let unit, let calendar) = rule, let start = value as? Date {
      return title(ofPeriodFrom: start, unit, calendar)
    }
    return value.map(TableGrouping.title) ?? ""
  }

  /// A section's entry in the index bar. Dates have none: their first characters say nothing.
  func indexTitle(of group: Group) -> String? {
    if case .firstLetter = rule { return title(of: group) }
    return property.codec?.kind == .date ? nil : FirstLetter.of(title(of: group))
  }

  private static func title(of value: Any) -> String {
    switch value {
    case let flag as Bool where type(of: value) == Bool.self: flag ? "Yes" : "No"
    case let date as Date: date.formatted(date: .abbreviated, time: .shortened)
    case let number as Double where type(of: value) == Double.self:
      Int(exactly: number).map(String.init) ?? String(number)
    case let number as Float where type(of: value) == Float.self:
      Int(exactly: number).map(String.init) ?? String(number)
    case let described as any CustomStringConvertible: described.description
    case let raw as any RawRepresentable
    where raw.rawValue is String || Mirror(reflecting: value).displayStyle != .enum:
      title(of: raw.rawValue)
    case is any AnyReference: (try? Codec.scalar(type(of: value))?.encode(value))?.label ?? ""
    default: String(describing: value)
    }
  }

  private func title(ofPeriodFrom start: Date, _ unit: Calendar.Component, _ calendar: Calendar)
    -> String
  {
    let locale: Locale = calendar.locale.flatMap { $0.identifier.isEmpty ? nil : $0 } ?? .current
    let style = Date.FormatStyle(
      locale: locale, calendar: calendar, timeZone: calendar.timeZone
    ).year()
    switch unit {
    case .year: return start.formatted(style)
    case .month: return start.formatted(style.month(.wide))
    case .day: return start.formatted(style.month(.wide).day())
    default:
      let end: Date = period(around: start.timeIntervalSinceReferenceDate)?.end ?? start
      return [start, end - 1].map { $0.formatted(style.month().day()) }.joined(separator: " – ")
    }
  }
}
