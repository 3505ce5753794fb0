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
    var having: [[String]] = []
    for children in [100, 1000] { having += try await measureHaving(children: children) }
    let topics: Int = min(size, 20_000)
    for folders in [topics / 100, topics / 10] { try await measureOutline(topics, in: folders) }
    let outlines: [[String]] = [topics / 100, topics / 10].map { folders in
      figures.comparison(
        "In an outline of \(topics.formatted()) rows with \(folders.formatted()) open folders, "
          + "against a flat list", "outline \(folders)", over: "flat \(folders)", most: 2)
    }
    printTable(
      ["An edit, until it is shown", "Time", "Against", "Ratio (target)"],
      having + outlines)
  }

  /// A box's cards lie far apart in the table. The plain edit is one with a list of
  /// the cards open.
  private func measureHaving(children: Int) async throws -> [[String]] {
    let store: ModelController = try folder.open("cards \(children)", [Box.self, Card.self])
    let boxes: Int = size / children
    try await store.add(contentsOf: (0..<boxes).map { Box(id: $0, name: "Box \($0)") })
    try await store.add(contentsOf: (0..<size).map { Card(id: $0, box: Reference(id: $0 % boxes)) })
    // None of the cards is flagged, and so all are unflagged.
    for _ in 0..<3 {
      for (name, isFlagged) in [("sparse", true), ("dense", false)] {
        let cards = Filter<Card>(#Predicate { $0.isFlagged == isFlagged })
        let list = FetchedDataSource(Box.self, in: store, where: .having(\Card.box, where: cards))
        try await toggleCards("\(name) \(children)", in: store, under: list)
      }
      let cards = FetchedDataSource(Card.self, in: store)
      try await toggleCards("plain \(children)", in: store, under: cards)
    }
    try await store.close()
    return [
      ("that brings its parent into a `having` list", "sparse", true),
      ("after which a sibling keeps the parent there", "dense", true),
      ("after which none does", "sparse", false),
    ].map { label, name, isFlagged in
      figures.comparison(
        "\(size.formatted()) children, \(children.formatted()) to a parent: one \(label)",
        "\(name) \(children) \(isFlagged)", over: "plain \(children) \(isFlagged)", most: 2)
    }
  }

  private func toggleCards<M>(
    _ name: String, in store: ModelController, under list: FetchedDataSource<M>
  ) async throws {
    try await list.settled()
    try await list.rest()
    var dice = Dice(size)
    for _ in 0..<100 {
      let id: Int = dice.below(size)
      for isFlagged in [true, false] {
        try await figures.time("\(name) \(isFlagged)") {
          try await store.update(Card.self, id: id) { $0.isFlagged = isFlagged }
          try await list.settled()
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
