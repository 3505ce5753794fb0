import Foundation
import RosterStore

/// The models and rows of Fixtures/Version1.sqlite. Like the file, they never change.
enum Version1 {
  enum Level: Int, Codable {
    case low = 10
    case high = 20
  }

  enum Mood: String, Codable { case calm, cross }

  enum Mark: Codable, Equatable {
    case dot
    case line(length: Double)
  }

  struct Address: Codable, Equatable {
    var city = ""
    var since = Date(timeIntervalSinceReferenceDate: 0)
    var rent: Decimal?
    var key = Data()
  }

  struct Values: Model, Equatable {
    var id: Int64 = 0
    var flag = false
    var integer = 0
    var small: Int8 = 0
    var unsigned: UInt32 = 0
    var double = 0.0
    var float: Float = 0
    var text = ""
    var data = Data()
    var uuid: UUID?
    var date = Date(timeIntervalSinceReferenceDate: 0)
    var decimal = Decimal.zero
    var url: URL?
    var level = Level.low
    var mood: Mood?
    var mark = Mark.dot
    var address: Address?
    var numbers: [Double] = []
    var words: Set<String> = []
    var counts: [String: Int] = [:]

    static var indexes: [[Sort<Values>]] { [[.descending(\.decimal)]] }
  }

  struct Shelf: Model, Equatable {
    var id = 0
    var parent: Reference<Shelf>?
  }

  struct Tag: Model, Equatable {
    var id = ""
  }

  struct Book: Model, Equatable, Sortable, Groupable, TextSearchable {
    var id = UUID()
    var title = ""
    var code: String?
    var owner = Reference<Values>(id: 0)
    var shelf: Reference<Shelf>?
    var sequel: Reference<Book>?
    var tags: [Reference<Tag>] = []

    static var defaultSort: [Sort<Book>] { [.ascending(\.title)] }
    static var defaultGrouping: Grouping<Book> { .firstLetter(of: \.title) }
    static var searchedProperties: [PartialKeyPath<Book>] { [\.title, \.code] }
    static var uniqueKeys: [[PartialKeyPath<Book>]] { [[\.code]] }
    static var deleteRules: [DeleteRule<Book>] { [.cascade(\.shelf)] }
  }

  static let values = [
    Values(),
    Values(
      id: 1, flag: true, integer: .max, small: -128, unsigned: .max, double: .pi, float: 0.1,
      text: "Crème\0 今天 🍮", data: Data([0, 1, 255]), uuid: uuid(255),
      date: Date(timeIntervalSinceReferenceDate: 789_012_345.678_901),
      decimal: Decimal(sign: .plus, exponent: -4, significand: 1_234_567_890_123_456_789),
      url: URL(string: "https://example.com/a%20b?c=d#e"), level: .high, mood: .cross,
      mark: .line(length: 2.5),
      address: Address(
        city: "Łódź", since: Date(timeIntervalSinceReferenceDate: -0.5), rent: 12.5, key: Data([7])),
      numbers: [1, -.infinity, 0.1], words: ["a", "\"b\""], counts: ["x": 1, "y": -2]),
    Values(id: .max, integer: .min, double: .infinity, decimal: -9),
  ]
  static let shelves = [Shelf(id: 1), Shelf(id: 2, parent: Reference(id: 1))]
  static let tags = [Tag(id: "café"), Tag(id: "new")]

  /// In order. The `sqlite3` shell added the last, which still awaits repair in the file.
  static let books = [
    Book(id: uuid(1), title: "Émile", code: "A-1", shelf: Reference(id: 1)),
    Book(id: uuid(2), title: "item 2", sequel: Reference(id: uuid(3))),
    Book(id: uuid(3), title: "Item 10", shelf: Reference(id: 2)),
    Book(
      id: uuid(4), title: "Łódź", owner: Reference(id: 1), tags: tags.reversed().map { .init($0) }),
    Book(id: uuid(5), title: "Zoë"),
  ]

  static func open(_ url: URL) throws -> ModelController {
    try ModelController(
      .file(url), models: [Values.self, Shelf.self, Tag.self, Book.self],
      migrations: [Migration("Already run") { try $0.execute("DELETE FROM Book") }])
  }

  private static func uuid(_ last: UInt8) -> UUID {
    UUID(uuid: (0xAB, 0xCD, 0, 0, 0, 0, 0x40, 0, 0x80, 0, 0, 0, 0, 0, 0, last))
  }
}
