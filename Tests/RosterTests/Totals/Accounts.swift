import Foundation
import Roster
import TestSupport

/// The models and the store that the tests of totals share.
@MainActor struct Accounts {
  struct Purse: Model, Equatable, Sortable {
    var id = 0
    var name = ""
    var isShared = false

    static var defaultSort: [Sort<Purse>] { [.ascending(\.name)] }
  }

  enum Kind: String, Codable, CaseIterable { case food, rent, fun }

  struct Price: Codable, Equatable {
    var net = Decimal.zero
  }

  /// Stored as JSON, and ordered only by its own `<`.
  struct Size: Codable, Comparable {
    var step = 0
    static func < (left: Size, right: Size) -> Bool { left.step < right.step }
  }

  struct Expense: Model, Equatable, TextSearchable {
    var id = UUID()
    var payee = ""
    var notes = ""
    var kind = Kind.food
    var tags: [String] = []
    var date = Date(timeIntervalSinceReferenceDate: 0)
    var purse: Reference<Purse>?
    var sharers: Set<Reference<Purse>> = []
    var amount = Decimal.zero
    var pieces: Int?
    var weight = 0.0
    var price = Price()
    var size = Size()
    var doubled: Decimal { amount * 2 }
    var isLarge: Bool { amount > 5 }

    static var indexes: [[Sort<Expense>]] { [[.ascending(\.payee), .ascending(\.pieces)]] }
    static var searchedProperties: [PartialKeyPath<Expense>] { [\.payee, \.notes] }
  }

  static let utc: Calendar = {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    return calendar
  }()

  let scratch: Scratch
  let store: ModelController
  var url: URL { scratch["accounts.sqlite"] }

  init(_ expenses: [Expense] = [], purses: [Purse] = []) throws {
    scratch = try Scratch()
    store = try Accounts.open(scratch["accounts.sqlite"])
    try store.writeAndWait {
      try $0.add(contentsOf: purses)
      try $0.add(contentsOf: expenses)
    }
  }

  static func open(_ url: URL) throws -> ModelController {
    try ModelController(.file(url), models: [Purse.self, Expense.self], durability: .relaxed)
  }
}

extension DataSource<GroupTotal<Accounts.Expense>> {
  /// Such as "Bakery 2 7.5": each group's title, count and amount.
  var lines: [String] {
    sections.joined().map { "\($0.title) \($0.count) \($0.sum(of: \.amount) ?? -1)" }
  }
}
