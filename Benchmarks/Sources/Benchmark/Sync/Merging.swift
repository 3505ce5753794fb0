import Foundation
import Roster
import RosterSync

/// What it costs to merge long texts, and to receive large moves and deletes.
@MainActor struct Merging {
  private struct Shelf: Model { var id: String = "" }

  private struct Page: Model {
    var id: String = ""
    var text: String = ""
    var shelf: Reference<Shelf>?

    static var deleteRules: [DeleteRule<Page>] { [.cascade(\.shelf)] }
  }

  private static let models: [any Model.Type] = [Shelf.self, Page.self]
  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { self.size = size }

  func run() async throws {
    let hardest: String = try await measureTexts()
    let count: Int = min(size, 50_000)
    try await measureMove(of: count / 20, as: "few")
    try await measureMove(of: count / 2, as: "many")
    try await measureCascade(of: count)
    try await OldRows(count: count, figures: figures).measure()
    func row(_ label: String, _ name: String, against base: String, most: Double) -> [String] {
      let ratio: Double = figures[name] / figures[base]
      return [
        label, duration(figures[name]), duration(figures[base]),
        "\(times(ratio)) (\(most.formatted()))" + (ratio <= most ? "" : " missed"),
      ]
    }
    func row(_ label: String, _ seconds: Double, most: Double) -> [String] {
      [label, duration(seconds), duration(most), seconds <= most ? "" : "missed"]
    }
    printTable(
      ["Merging", "Roster", "Against", "Ratio (target)"],
      [
        row(
          "Merge two small edits of a 1 MB text, against saving it", "merge", against: "save",
          most: 5),
        row("The same where the text is one line", "merge line", against: "save line", most: 5),
        row("The slowest pair of such texts: \(hardest)", figures[hardest], most: 1),
        row(
          "Receive a move of \((count / 2).formatted()) rows and their old parent's delete, against a tenth as many",
          "many", against: "few", most: 15),
        row(
          "The longest wait of a write while a cascade of \(count.formatted()) rows arrives",
          figures["wait", 1], most: 0.5),
        row("The same for another connection's write", figures["other wait", 1], most: 0.5),
        row(
          "Fetch \(count.formatted()) rows that are two migrations old, against current ones",
          "old rows", against: "current rows", most: 2),
      ])
  }

  /// Returns the name of the slowest pair.
  private func measureTexts() async throws -> String {
    let store: ModelController = try folder.open("texts", Merging.models)
    func merge(_ name: String, _ base: String, _ stored: String, _ edited: String) async throws {
      try await store.save(Page(text: base))
      try await figures.time(
        name.replacing("merge", with: "save") + (name.hasPrefix("merge") ? "" : ", saved")
      ) {
        try await store.save(Page(text: stored))
      }
      let merged: Page = try await figures.time(name) {
        try await store.save(Page(text: edited), changedFrom: Page(text: base))
      }
      try check(merged.text != base, name)
    }
    var state: UInt64 = 1
    func below(_ bound: Int) -> Int {
      state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
      return Int(state >> 33) % bound
    }
    func text(_ piece: () -> String) -> String {
      var text = ""
      while text.utf8.count < 1 << 20 { text += piece() }
      return text
    }
    func prose() -> String { text { "w\(below(50_000))" + (below(12) == 0 ? "\n" : " ") } }

    let base: String = prose()
    for (name, text) in [("merge", base), ("merge line", base.replacing("\n", with: " "))] {
      let middle: String.Index = text.utf8.index(text.startIndex, offsetBy: 1 << 19)
      let stored: String = "New " + text
      let edited: String = text[..<middle] + " typed " + text[middle...]
      for _ in 0..<15 { try await merge(name, text, stored, edited) }
    }

    func three(_ make: () -> String) -> [String] { [make(), make(), make()] }
    let lines: [Substring] = base.split(separator: "\n")
    let pairs: [String: [String]] = [
      "all rewritten": three(prose),
      "every line changed": [
        base, base.replacing("\n", with: " a\n"), base.replacing("\n", with: "\nb "),
      ],
      "every word changed": [base, base.replacing("w", with: "x"), base.replacing("w", with: "y")],
      "lines shuffled": [base] + (0..<2).map { _ in lines.shuffled().joined(separator: "\n") },
      "two letters": three { text { below(2) == 0 ? "a " : "b " } },
      "two lines": three { text { below(2) == 0 ? "a\n" : "\n" } },
      "short lines": three { text { "\(below(100_000))\n" } },
      "Han": three { text { String(Character(Unicode.Scalar(0x4E00 + below(3000)) ?? "一")) } },
    ]
    for (name, texts) in pairs { try await merge(name, texts[0], texts[1], texts[2]) }
    return pairs.keys.max { figures[$0] < figures[$1] } ?? ""
  }

  /// Two synced stores with one full shelf and one empty one.
  private func devices(_ name: String, pages: Int) async throws
    -> [(store: ModelController, sync: Synchronizer)]
  {
    let server = InMemoryService()
    var devices: [(store: ModelController, sync: Synchronizer)] = []
    for number in 0..<2 {
      let store: ModelController = try folder.open("\(name) \(number)", Merging.models)
      devices.append(
        (store, try await Synchronizer(store, models: Merging.models, through: server)))
    }
    try await devices[0].store.add(contentsOf: [Shelf(id: "full"), Shelf(id: "to")])
    try await devices[0].store.add(
      contentsOf: (0..<pages).map {
        Page(id: "\($0)", text: "Page \($0)", shelf: Reference(id: "full"))
      })
    for device in devices { try await device.sync.syncNow() }
    return devices
  }

  private func measureMove(of count: Int, as name: String) async throws {
    let devices: [(store: ModelController, sync: Synchronizer)] = try await devices(
      name, pages: count)
    try await devices[0].store.update(Page.self, where: #Predicate { _ in true }) {
      $0.shelf = Reference(id: "to")
    }
    try await devices[0].store.delete(Shelf.self, id: "full")
    try await devices[0].sync.syncNow()
    try await figures.time(name) { try await devices[1].sync.syncNow() }
    let totals: [Int] = try await [
      devices[1].store.total(Page.self), devices[1].store.total(Shelf.self),
    ]
    try check(totals == [count, 1], "a move")
  }

  private func measureCascade(of count: Int) async throws {
    let devices: [(store: ModelController, sync: Synchronizer)] = try await devices(
      "cascade", pages: count)
    try await devices[0].store.delete(Shelf.self, id: "full")
    try await devices[0].sync.syncNow()
    let writers: [Task<Void, any Error>] = [
      ("wait", devices[1].store), ("other wait", try folder.open("cascade 1", Merging.models)),
    ].map { name, store in
      Task {
        while !Task.isCancelled {
          try await figures.time(name) { try await store.save(Page(id: name, text: "\(now())")) }
          try? await Task.sleep(for: .milliseconds(20))
        }
      }
    }
    let round: Result<Void, any Error> = await Task { try await devices[1].sync.syncNow() }.result
    for writer in writers {
      writer.cancel()
      try await writer.value
    }
    try round.get()
    try check(try await devices[1].store.total(Page.self) == 2, "a cascade")
  }
}
