/// A count of rows, and their sum of each measure.
struct Amounts: Equatable, Sendable {
  var count: Int = 0
  var sums: [RunningSum]

  /// Those of no rows.
  init(_ measures: [Measure]) { sums = measures.map(\.zero) }

  /// Those of one row.
  init(_ measures: [Measure], of share: RowShare) {
    self.init(measures)
    count = 1
    for index in sums.indices { sums[index].add(share.addends[index]) }
  }

  /// These amounts with others added, or subtracted if `sign` is -1. Throws `RecountNeeded` if the
  /// result cannot be trusted.
  func adding(_ other: Amounts, sign: Int, of measures: [Measure]) throws -> Amounts {
    var result: Amounts = self
    result.count += sign * other.count
    guard result.count != 0 else { return Amounts(measures) }
    for index in sums.indices { result.sums[index].add(other.sums[index], sign: sign) }
    let isWrong: Bool = result.count < 0 || sign < 0 && result.sums.contains(where: \.isRounded)
    guard !isWrong else { throw RecountNeeded() }
    return result
  }
}

/// Totals cannot follow some writes by their differences, and have to read all rows again.
struct RecountNeeded: Error {}

/// Where a group stands among the totals.
struct GroupPlace: Sendable {
  /// The first of two groupings' group. Otherwise `Group.whole`.
  let section: Group
  /// The last grouping's group.
  let row: Group

  /// The place of `FetchedTotals.overall`, which is in no section.
  static let overall: GroupPlace = .init(section: .whole, row: .whole)
}

/// One group's amounts at one commit.
final class GroupAmounts: Sendable {
  let id: String
  let place: GroupPlace
  let amounts: Amounts
  /// Each measure's sum, in its property's type. Nil where `error` says why there is none.
  let values: Unchecked<[Any?]>
  let error: RosterError?

  init(id: String, place: GroupPlace, amounts: Amounts, of measures: [Measure]) {
    self.id = id
    self.place = place
    self.amounts = amounts
    var failure: RosterError?
    values = Unchecked(
      zip(measures, amounts.sums).map { measure, sum in
        do {
          return try measure.value(of: sum)
        } catch {
          failure = failure ?? error as? RosterError
          return nil
        }
      })
    error = failure
  }
}
