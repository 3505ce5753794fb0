import Foundation
import RosterStore

/// Models with every kind of property that a format string can name, and a few rows of them.
enum Workshop {
  enum State: String, Codable { case open, done }
  enum Size: Int, Codable, CaseIterable { case small, large }
  enum Paint: Codable, Equatable {
    case bare
    case coats(Int)
  }

  struct Place: Codable, Equatable {
    var city = ""
    var floor: Int?
    var visited: Date?
    var doors: [Int] = []
    var state = State.open
    /// After an enum of which no stand-in can be made, so its type is not learned.
    var shelf = 0
  }

  struct Person: Model {
    var id = 0
    var name = ""
    var age: Int?
    var boss: Reference<Person>?
    var friends: [Reference<Person>] = []
  }

  struct Job: Model {
    var id = 0
    var title = ""
    var note: String?
    var code: String?
    var hours = 0
    var weight: Double?
    var price = Decimal(0)
    var isUrgent = false
    var due: Date?
    var token: UUID?
    var link: URL?
    var state = State.open
    var size = Size.small
    var paint = Paint.bare
    var tags: [String] = []
    var scores: [String: Int] = [:]
    var place: Place?
    var stops: [Place] = []
    var owner: Reference<Person>?
    var crew: [Reference<Person>] = []

    enum CodingKeys: String, CodingKey {
      case id, title, note, code, hours, weight, price, token, link, state, size, paint, tags
      case scores, place, stops, owner, crew
      case isUrgent = "is_urgent"
      case due = "due_at"
    }

    static var indexes: [[Sort<Job>]] {
      [[.ascending(\.title)], [.ascending(\.price)], [.ascending(\.due)], [.ascending(\.hours)]]
    }
    static var uniqueKeys: [[PartialKeyPath<Job>]] { [[\.code]] }
  }

  static let token = UUID()
  static let ann = Person(id: 1, name: "Ann", age: 30)
  static let bob = Person(id: 2, name: "Bob", boss: Reference(ann), friends: [Reference(ann)])

  static func day(_ number: Double) -> Date { Date(timeIntervalSinceReferenceDate: number + 0.1) }

  static let jobs = [
    Job(
      id: 1, title: "Crème brûlée", note: "a", code: "A", hours: 1, weight: 0.1,
      price: Decimal(199) / 10, isUrgent: true, due: day(1), token: token,
      link: URL(string: "https://example.com/a"), tags: ["red", "Blue"], scores: ["art": 3],
      place: Place(city: "Łódź", floor: 2, visited: day(5), doors: [1, 2], shelf: 7),
      stops: [Place(city: "Oslo", doors: [4]), Place(city: "Rome")], owner: Reference(ann),
      crew: [Reference(ann), Reference(bob)]),
    Job(
      id: 2, title: "pizza", note: "b", code: "B", hours: 5, weight: 2, price: 100, due: day(2),
      state: .done, size: .large, paint: .coats(2), tags: ["red"],
      place: Place(city: "Oslo", state: .done), owner: Reference(bob), crew: [Reference(bob)]),
    Job(id: 3, title: "Big Pizza*", hours: -3, price: 9),
  ]

  static func store(_ people: [Person] = [ann, bob], _ jobs: [Job] = jobs) throws -> ModelController
  {
    let store = try ModelController(
      .temporary, models: [Person.self, Job.self], durability: .relaxed)
    try store.writeAndWait {
      try $0.add(contentsOf: people)
      try $0.add(contentsOf: jobs)
    }
    return store
  }
}

extension ModelController {
  /// The ids of the jobs that a format takes.
  func jobs(_ format: String, _ arguments: (any Sendable)?...) throws -> [Int] {
    let filter = try Filter<Workshop.Job>(format: format, argumentArray: arguments)
    return try readAndWait { try $0.fetch(Workshop.Job.self, where: filter).map(\.id) }
  }
}
