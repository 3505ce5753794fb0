import Foundation
import Roster

/// A widget reads 50 of an app's notes of 20 KB, of which there are 5,000 at full size.
@MainActor enum Widget {
  private struct Note: Sortable, TextSearchable {
    var id: Int = 0
    var title: String = ""
    var body: String = ""
    var date: Date = .distantPast

    static var defaultSort: [Sort<Self>] { [.descending(\.date)] }
    static var searchedProperties: [PartialKeyPath<Self>] { [\.title, \.body] }
  }

  /// It leaves a property out, and has an order for which the store has no index.
  private struct Glance: Sortable {
    var id: Int = 0
    var title: String = ""
    var body: String = ""

    static var modelName: String { "Note" }
    static var defaultSort: [Sort<Self>] { [.ascending(\.title)] }
  }

  static func run(_ apps: Apps) async throws {
    let store: ModelController = try apps.folder.open("notes", [Note.self])
    var dice = Dice(4)
    let body: String = dice.words(length: 20_000)
    let notes: [Note] = (1...max(apps.size / 200, 50)).map {
      Note(id: $0, title: dice.words(length: 40), body: body)
    }
    try await store.add(contentsOf: notes)
    try await store.close()
    let url: URL = apps.folder["notes"]
    let before = try Data(contentsOf: url)
    apps.figures.record("widget memory", try Memory.inChild(of: "widget", store: url)[1])
    try check(Data(contentsOf: url) == before, "the widget's store")
  }

  /// For the process that measures memory.
  static func read(_ url: URL) async throws {
    let store = try await ModelController(reading: .file(url), models: [Glance.self])
    try check(await store.fetch(Glance.self, limit: 50).count == 50, "the widget's notes")
    try await store.close()
  }
}
