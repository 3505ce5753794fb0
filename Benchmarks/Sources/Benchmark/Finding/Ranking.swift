import Foundation
import Roster

private struct Essay: Sortable, TextSearchable {
  var id: Int = 0
  var title: String = ""
  var body: String = ""

  static var defaultSort: [Sort<Self>] { [.ascending(\.title)] }
  static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.body] }
}

/// A ranked search of essays of 3 KB, a quarter of which have the word, and excerpts of long texts.
@MainActor struct Ranking {
  /// `Dice` has no q and no x, so only the planted words match.
  private static let term: String = "quartz"

  private let count: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { count = min(size, 20_000) }

  func run() async throws {
    let store: ModelController = try folder.open("essays", [Essay.self])
    try await store.add(contentsOf: (0..<count).map(essay))
    for _ in 0..<9 {
      try await figures.time("ranked") { try await search(store, isRanked: true) }
      try await figures.time("unranked") { try await search(store, isRanked: false) }
    }
    for _ in 0..<4 {
      try await measureEdits(in: store, isRanked: true)
      try await measureEdits(in: store, isRanked: false)
    }
    try await store.close()
    try measureExcerpts()
    printTable(
      ["Searching \(count.formatted()) texts of 3 KB", "Time", "Against", "Ratio (target)"],
      [
        figures.comparison(
          "The best 50 of \((count / 4).formatted()) hits, against all of them unranked", "ranked",
          over: "unranked", most: 3),
        figures.comparison(
          "An edit in the ranked list, against one in the unranked", "edit true",
          over: "edit false", most: 2),
        figures.limit("An excerpt of 200 KB", "Latin 200000", most: 0.002),
        figures.comparison(
          "An excerpt of 2 MB, against one of 200 KB", "Latin 2000000", over: "Latin 200000",
          most: 12),
        figures.limit("An excerpt of 200 KB in Polish", "Polish 200000", most: 0.002),
        figures.limit("An excerpt of 200 KB in Russian", "Russian 200000", most: 0.002),
        figures.limit("An excerpt of 200 KB in Japanese", "Japanese 200000", most: 0.002),
      ])
  }

  private func essay(_ number: Int) -> Essay {
    var dice = Dice(number)
    var essay = Essay(id: number, title: dice.words(length: 40), body: dice.words(length: 3000))
    guard number % 4 == 0 else { return essay }
    let place: String.Index = essay.body.utf8.index(
      essay.body.startIndex, offsetBy: dice.below(3000))
    essay.body.insert(contentsOf: " \(Ranking.term) ", at: place)
    if number % 400 == 0 { essay.title += " \(Ranking.term)" }
    return essay
  }

  @discardableResult
  private func search(_ store: ModelController, isRanked: Bool) async throws
    -> FetchedDataSource<Essay>
  {
    let list = FetchedDataSource(Essay.self, in: store)
    list.searchTerm = Ranking.term
    if isRanked {
      list.sort = [.relevance]
      list.limit = 50
    }
    try await list.settled()
    let first: Essay = list.screenful()[0]
    try check(list.count == (isRanked ? 50 : count / 4), "the hits")
    try check(!isRanked || first.title.contains(Ranking.term), "the best hit")
    return list
  }

  private func measureEdits(in store: ModelController, isRanked: Bool) async throws {
    let list: FetchedDataSource<Essay> = try await search(store, isRanked: isRanked)
    var dice = Dice(count)
    for _ in 0..<50 {
      let id: Int = list[[0, dice.below(min(count / 400, 50))]].id
      try await figures.time("edit \(isRanked)", until: list) {
        try await store.update(Essay.self, id: id) { $0.body += "a" }
      }
    }
  }

  private func measureExcerpts() throws {
    var dice = Dice(1)
    let passages: [(script: String, text: String, sizes: [Int])] = [
      ("Latin", dice.words(length: 5000), [200_000, 2_000_000]),
      ("Polish", "W Łodzi padał deszcz, więc żółty tramwaj stał na moście. ", [200_000]),
      ("Russian", "Вечером шёл дождь, и жёлтый трамвай стоял на мосту. ", [200_000]),
      ("Japanese", "夕方は雨で、黄色いトラムが橋の上に止まっていた。", [200_000]),
    ]
    for (script, passage, sizes) in passages {
      for size in sizes {
        let half = String(repeating: passage, count: size / 2 / passage.utf8.count)
        let text: String = "\(half) Quartz \(half)"
        for _ in 0..<21 {
          let excerpt: SearchExcerpt = figures.time("\(script) \(size)") {
            SearchExcerpt(of: text, matching: Ranking.term, length: 80)
          }
          try check(excerpt.matches.map { excerpt.text[$0] } == ["Quartz"], "the excerpt")
        }
      }
    }
  }
}
