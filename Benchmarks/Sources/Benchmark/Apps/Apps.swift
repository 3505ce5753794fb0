import Foundation
import Roster

/// Runs the small apps, and the flat table's edit by which they are judged.
@MainActor final class Apps {
  static let parts: [String] = [
    "chat", "feeds", "badges", "undo", "photos", "widget", "busy", "growth",
  ]

  let size: Int
  let folder: Folder
  let flat: Trial<IntItem>
  let flatList: FetchedDataSource<IntItem>

  init(size: Int, durability: Durability = .relaxed) async throws {
    folder = Folder(durability: durability)
    self.size = size
    flat = try Trial(size: size, smallest: size)
    try await flat.fill()
    try await flat.reopen(durability)
    flatList = try await flat.openList()
    try await flatList.rest()
  }

  var figures: Figures { flat.figures }

  /// Prints the headline figures again, at the durability that an app gets by default.
  static func runDurably(size: Int) async throws {
    let apps: Apps = try await Apps(size: size, durability: .full)
    try await apps.run(["chat", "feeds"])
    print("At the default durability:\n")
    AppReport(figures: apps.figures).print()
  }

  /// Runs the parts named, or all where none is.
  func run(_ named: [String]) async throws {
    for part in Apps.parts where named.isEmpty || named.contains(part) {
      FileHandle.standardError.write(Data("\(part)\n".utf8))
      switch part {
      case "chat": try await Chat(self).run()
      case "feeds": try await Feeds(self).run()
      case "badges": try await Badges(self).run()
      case "undo": try await Undoing(self).run()
      case "photos": try await Photos(self).run()
      case "widget": try await Widget.run(self)
      case "busy": try await measureSlowReads()
      default: try await Growth(self).run()
      }
    }
  }

  /// Runs `body` in turns with plain edits, so that a drift in the machine's speed falls on both.
  func besideEdits(_ name: String, rounds: Int = 10, _ body: () async throws -> Void) async throws {
    for _ in 0..<rounds {
      // The first few find the caches cold, and would flatter `body`.
      try await flat.editTitles(in: flatList, as: "warming up", count: 20)
      try await flat.editTitles(in: flatList, as: "edit beside \(name)", count: 20)
      try await body()
    }
  }

  private func measureSlowReads() async throws {
    let models: ModelController = flat.models
    let kinds: [@Sendable () async throws -> any Sendable] = [
      { try await models.total(IntItem.self, where: #Predicate { $0.isPalindrome }) },
      { try await models.fetch(IntItem.self) },
      { try await models.fetch(IntItem.self, sort: [.ascending(\.note)], limit: 9999) },
    ]
    try await besideEdits("busy", rounds: 6) {
      let reads: [Task<Double, Never>] = (0..<60).map { number in
        Task.detached {
          // To release a finished read's rows is the caller's work, and is not timed.
          let result: (any Sendable)? = try? await kinds[number % kinds.count]()
          return withExtendedLifetime(result, now)
        }
      }
      try await Task.sleep(for: .microseconds(size / 10))
      try await flat.editTitles(in: flatList, as: "edit, 60 slow reads", count: 50)
      let start: Double = now()
      for read in reads { read.cancel() }
      try await flat.editTitles(in: flatList, as: "edit, 60 cancelled reads", count: 5)
      for read in reads { figures.record("cancelling", await read.value - start) }
      // Their rows are released in the background.
      try await Task.sleep(for: .microseconds(size))
    }
    try await cancelOneByOne(
      kinds + [
        { try await models.read { try $0.fetch(IntItem.self) } },
        { try await models.fetch(IntItem.self, sort: [.ascending(\.rating)]) },
      ])
  }

  /// Cancels each kind of read by itself, at several stages of its work.
  private func cancelOneByOne(_ kinds: [@Sendable () async throws -> any Sendable]) async throws {
    for kind in kinds {
      for stage in 1...6 {
        let read: Task<Double, Never> = Task.detached {
          let result: (any Sendable)? = try? await kind()
          return withExtendedLifetime(result, now)
        }
        try await Task.sleep(for: .microseconds(size / 12 * stage))
        let start: Double = now()
        read.cancel()
        figures.record("lone cancelling", max(await read.value - start, 0))
        try await Task.sleep(for: .microseconds(size / 2))
      }
    }
  }
}

extension IntItem {
  /// A test that only Swift can make.
  fileprivate var isPalindrome: Bool { title.utf8.elementsEqual(title.utf8.reversed()) }
}
