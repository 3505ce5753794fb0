import Foundation
import Roster

private struct Box: Model {
  var id: Int = 0
  var name: String = ""
}

private struct Card: Model {
  var id: Int = 0
  var box: Reference<Box>?
  var isFlagged: Bool = false
  var views: Int = 0
}

private struct Topic: Sortable {
  var id: Int = 0
  var title: String = ""
  var parent: Reference<Topic>?

  static var defaultSort: [Sort<Self>] { [.ascending(\.title)] }
}

/// Edits under a list that takes parents by their children, and under an expanded outline.
@MainActor struct Arranging {
  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { self.size = size }

  func run() async throws {
    try await measureHaving()
    let topics: Int = min(size, 20_000)
    for folders in [topics / 100, topics / 10] { try await measureOutline(topics, in: folders) }
    let outlines: [[String]] = [topics / 100, topics / 10].map { folders in
      figures.comparison(
        "In an outline of \(topics.formatted()) rows with \(folders.formatted()) open folders, "
          + "against a flat list", "outline \(folders)", over: "flat \(folders)", most: 2)
    }
    printTable(
      ["An edit, until its batch", "Time", "Against", "Ratio (target)"],
      [
        figures.comparison(
          "Of one of \(size.formatted()) children under `having`, against a list of the children",
          "having", over: "plain", most: 2)
      ] + outlines)
  }

  /// Each box has 1,000 cards. Flagging one brings its box into the list, and unflagging it makes the
  /// list look for another.
  private func measureHaving() async throws {
    let store: ModelController = try folder.open("cards", [Box.self, Card.self])
    let boxes: Int = size / 1000
    try await store.add(contentsOf: (0..<boxes).map { Box(id: $0, name: "Box \($0)") })
    try await store.add(contentsOf: (0..<size).map { Card(id: $0, box: Reference(id: $0 % boxes)) })
    let flagged = Filter<Card>(#Predicate { $0.isFlagged })
    for _ in 0..<3 {
      try await flagCards(
        "having", in: store,
        under: FetchedDataSource(Box.self, in: store, where: .having(\Card.box, where: flagged)))
      try await flagCards("plain", in: store, under: FetchedDataSource(Card.self, in: store))
    }
    try await store.close()
  }

  private func flagCards<M>(
    _ name: String, in store: ModelController, under list: FetchedDataSource<M>
  ) async throws {
    try await list.settled()
    try await list.rest()
    var dice = Dice(size)
    for _ in 0..<100 {
      let id: Int = dice.below(size)
      for isFlagged in [true, false] {
        try await figures.time(name, until: list) {
          try await store.update(Card.self, id: id) { $0.isFlagged = isFlagged }
        }
      }
    }
  }

  private func measureOutline(_ count: Int, in folders: Int) async throws {
    let store: ModelController = try folder.open("topics \(folders)", [Topic.self])
    var dice = Dice(folders)
    try await store.add(
      contentsOf: (0..<count).map {
        Topic(
          id: $0, title: dice.words(length: 20),
          parent: $0 < folders ? nil : Reference(id: $0 % folders))
      })
    for _ in 0..<3 {
      do {
        let tree = OutlineDataSource(Topic.self, in: store, parent: \.parent) { $0.id < folders }
        let rows = ExpandedOutline(tree)
        rows.expanded = Set(0..<folders)
        try await renameTopics("outline \(folders)", in: store, under: rows, count, &dice)
      }
      let flat = FetchedDataSource(Topic.self, in: store)
      try await renameTopics("flat \(folders)", in: store, under: flat, count, &dice)
    }
    try await store.close()
  }

  private func renameTopics(
    _ name: String, in store: ModelController, under list: some DataSource<Topic>, _ count: Int,
    _ dice: inout Dice
  ) async throws {
    try await list.settled()
    try check(list.count == count, "the rows of \(name)")
    for _ in 0..<100 {
      let id: Int = dice.below(count)
      let title: String = dice.words(length: 20)
      try await figures.time(name, until: list) {
        try await store.update(Topic.self, id: id) { $0.title = title }
      }
    }
  }
}
