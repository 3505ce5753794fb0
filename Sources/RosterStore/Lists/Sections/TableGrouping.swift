import Foundation

/// A section, apart from its rows.
final class Group: Sendable {
  let key: SortKey
  /// The property's value, its first letter, or the start of its period.
  let value: SortValue

  init(key: SortKey, value: SortValue) {
    self.key = key
    self.value = value
  }

  /// The one section of a list that is not grouped.
  static let whole: Group = .init(key: SortKey(parts: []), value: .stored(.null))
}

/// A grouping, bound to a table.
struct TableGrouping: Sendable {
  let property: SortedProperty
  let rule: GroupRule
  /// For first letters in a language.
  let alphabet: Alphabet?
  let ownTitle: (@Sendable (Any?) -> String?)?
  let isDescending: Bool
  let includesEmpty: Bool
  /// Set where the sections are parents.
  let parents: ParentQuery?
  /// Set where the sections are cases, and where they are parents once those have been read.
  var sections: SectionTable?

  init<M>(_ grouping: Grouping<M>, filter: Condition?, in context: ReadContext) throws {
    let model: ModelTable = try context.catalog.model(M.self)
    let valueType: Any.Type = type(of: grouping.property.keyPath).valueType
    func element<C: Collection>(of _: C.Type) -> Any.Type { C.Element.self }
    let collection: (any Collection.Type)? =
      grouping.rule == .each ? valueType as? any Collection.Type : nil
    let elementType: Any.Type? = collection.map { element(of: $0) }
    let cases: CaseList? = grouping.rule == .cases ? CaseList(of: valueType) : nil
    property = try SortedProperty(
      grouping.property, of: model, in: context, elementType: elementType,
      substitute: (cases ?? elementType.flatMap(CaseList.init(of:)))?.codec)
    includesEmpty = grouping.includesEmpty
    if let cases, let codec = property.codec {
      let values: [SQLValue] = cases.all.value.compactMap { try? codec.stored($0) }
      sections = SectionTable(values.map { (codec.kind.canonical($0), nil) })
    }
    if case .parent(let title) = grouping.rule {
      let link: Int = try model.coding.referenceColumn(for: grouping.property.keyPath)
      parents = try ParentQuery(
        link: link, title: title, of: model.table, filter: filter, in: context)
    } else {
      parents = nil
    }
    rule = grouping.rule.fixed
    alphabet = if case .firstLetter(let locale?) = rule { Alphabet(locale) } else { nil }
    ownTitle = grouping.title
    isDescending = grouping.order == .reverse
    if case .period(let unit, _) = rule, ![.day, .weekOfYear, .month, .year].contains(unit) {
      throw RosterError(
        .invalidQuery, "Dates are grouped by .day, .weekOfYear, .month or .year, not by \(unit).")
    }
  }

  func group(of value: SortValue) -> Group {
    switch rule {
    case .value, .each: return group(value, keys: [property.key(of: value)])
    case .parent, .cases:
      let stored: SQLValue? = value.stored.flatMap { property.codec?.kind.canonical($0) }
      return stored.flatMap { sections?[$0]?.group } ?? SectionTable.rest
    case .firstLetter(let locale):
      let text: String = value.stored?.text ?? ""
      let letter: String = alphabet?.letter(of: text) ?? FirstLetter.of(text)
      // This leading key puts the section for other characters last, in either direction.
      let isLast = SortKey.KeyPart(value: .stored(SQLValue(letter == FirstLetter.other)))
      let keys: [SortValue] =
        (locale.map { [.localized(Alphabet.sortable(letter), $0)] } ?? []) + [
          .stored(.blob(NaturalKey.of(letter)))
        ]
      let group: Group = group(.stored(.text(letter)), keys: keys)
      return Group(key: SortKey(parts: [isLast] + group.key.parts), value: group.value)
    case .period: return group(of: value.stored?.number.flatMap(period))
    }
  }

  /// The section of a period, or of the rows that have no date.
  func group(of period: DateInterval?) -> Group {
    let start: SQLValue = period?.start.stored ?? .null
    return group(.stored(start), keys: [.stored(start)])
  }

  /// The period that holds a time. Fractions of a second are dropped first, because `Calendar` may
  /// round them up into the next day.
  func period(around seconds: Double) -> DateInterval? {
    guard case .period(let unit, let calendar) = rule else { return nil }
    let date = Date(timeIntervalSinceReferenceDate: seconds.rounded(.down))
    return calendar.dateInterval(of: unit, for: min(max(date, .distantPast), .distantFuture))
  }

  /// The start of the period that holds a time, and the start of the next period. The first period
  /// also takes all earlier times, so it has no start. Likewise the last has no end.
  func bounds(around seconds: Double) -> (start: SQLValue?, end: SQLValue?)? {
    period(around: seconds).map { period in
      (
        period.start > .distantPast ? period.start.stored : nil,
        period.end <= .distantFuture ? period.end.stored : nil
      )
    }
  }

  /// Whether it groups by this property of the list's own rows.
  func isOver(_ keyPath: AnyKeyPath) -> Bool {
    property.property == Property(keyPath)
      || property.ownColumn != nil
        && property.ownColumn == property.coding.column(for: keyPath, use: .query)
  }

  /// A group's value in its Swift type. Nil for an optional's nil, and for one that cannot be read.
  func value(of group: Group) -> Any? {
    if case .other(let value) = group.value { return value.value }
    return group.value.stored.flatMap { try? property.codec?.decode($0) }
  }

  /// The same as a `V`, which is the property's type. If that is an optional, it may hold nil.
  func value<V>(of group: Group, as _: V.Type) -> V? {
    guard group.value.stored == .null else { return value(of: group) as? V }
    return (V.self as? any AnyOptional.Type)?.init(nilLiteral: ()) as? V
  }

  /// A condition that takes the rows of one section.
  func condition(for group: Group) -> Condition {
    let test: Condition
    let isRest: Bool = group === SectionTable.rest
    if isRest, let link = parents?.link {
      test = !.related(link, .constant(true))
    } else if let column = property.column, rule.isByValue, !isRest, let value = group.value.stored
    {
      test = .compare(.column(column), .equal, .value(value))
    } else if let column = property.column,
      case (let start?, let end?)? = group.value.stored?.number.flatMap(bounds)
    {
      test =
        .compare(.column(column), .greaterOrEqual, .value(start))
        && .compare(.column(column), .less, .value(end))
    } else if let column = property.column {
      test = .test(column) { self.group(of: .stored($0)).key == group.key }
    } else {
      test = .row { self.group(of: property.value(of: $0)).key == group.key }
    }
    guard let link = property.link else { return test }
    // A row that refers to nothing stands with those whose referenced value is nil.
    return group.value.stored == .null ? !.related(link, !test) : .related(link, test)
  }

  private func group(_ value: SortValue, keys: [SortValue]) -> Group {
    Group(
      key: SortKey(parts: keys.map { SortKey.KeyPart(value: $0, isDescending: isDescending) }),
      value: value)
  }
}
