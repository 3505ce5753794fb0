import Foundation
import Roster

/// A model of 12 properties, one of them a nested struct. Each `Tag` makes another model.
private struct Record<Tag>: Sortable, TextSearchable {
  struct Address: Codable {
    var street: String = ""
    var city: String = ""
    var floor: Int = 0
  }

  var id: UUID = UUID()
  var title: String = ""
  var notes: String = ""
  var created: Date = .distantPast
  var due: Date?
  var count: Int = 0
  var weight: Double = 0
  var price: Decimal = 0
  var isDone: Bool = false
  var link: URL?
  var tags: [String] = []
  var address: Address = Address()

  static var defaultSort: [Sort<Self>] { [.descending(\.created)] }
  static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.notes] }
}

/// The time from a new process's first call of Roster until it has read 50 rows of a list.
@MainActor struct Launch {
  static let flag: String = "--launch"

  private static let models: [any Model.Type] = [
    Record<Int>.self, Record<Int8>.self, Record<Int16>.self, Record<Int32>.self, Record<Int64>.self,
    Record<UInt>.self, Record<UInt8>.self, Record<UInt16>.self, Record<UInt32>.self,
    Record<UInt64>.self, Record<Float>.self, Record<Double>.self, Record<Bool>.self,
    Record<String>.self, Record<Substring>.self, Record<Character>.self, Record<Date>.self,
    Record<Data>.self, Record<URL>.self, Record<UUID>.self,
  ]

  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { self.size = size }

  /// What the new process runs.
  static func show(models count: Int, store url: URL) async throws {
    let start: Double = now()
    let store = try await ModelController(.file(url), models: Array(models.prefix(count)))
    let list = FetchedDataSource(Record<Int>.self, in: store)
    list.limit = 50
    try await list.settled()
    try check(list.screenful().count { !$0.title.isEmpty } == 50, "the first rows")
    print(now() - start)
  }

  func run() async throws {
    for count in [1, 20] {
      let models: [any Model.Type] = Array(Launch.models.prefix(count))
      let store: ModelController = try folder.open("\(count)", models)
      for model in models { try await (model as? any Filled.Type)?.fill(store) }
      try await store.close()
    }
    for _ in 0..<min(size / 500, 40) {
      for name in ["1", "20"] {
        let start: Double = now()
        let times: [Double] = try numbers(fromChildWith: [Launch.flag, name, folder[name].path])
        figures.record("process \(name)", now() - start)
        try check(times.count == 1, "launching")
        figures.record(name, times[0])
      }
    }
    printTable(
      ["Launch", "20 models", "One model", "Ratio (target)"],
      [
        figures.comparison("Open the store, and show 50 rows", "20", over: "1", most: 1.5),
        figures.comparison("The whole process", "process 20", over: "process 1", most: 1.5),
      ])
  }
}

private protocol Filled: Sendable {
  static func fill(_ store: ModelController) async throws
}

extension Record: Filled {
  static func fill(_ store: ModelController) async throws {
    try await store.add(
      contentsOf: (0..<1000).map {
        Record(
          title: "Record \($0)", created: Date(timeIntervalSinceReferenceDate: Double($0)),
          tags: ["a"], address: Address(street: "\($0) Mill Lane", city: "Leeds"))
      })
  }
}
