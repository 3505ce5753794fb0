import Foundation
import Roster

/// Marks a store that has had its first entries, so that an emptied list stays empty.
private struct FirstRun: Model {
  var id: Int = 1
}

extension ModelController {
  /// A store that is to be synced starts empty, or each device would add the first entries again.
  static func library(at location: StoreLocation, isSynced: Bool) async throws -> ModelController {
    let models = try await ModelController(
      location, models: [Entry.self, Folder.self, FirstRun.self], migrations: [.folders])
    try await models.write { store in
      guard try store.total(FirstRun.self) == 0 else { return }
      var entries: [Entry] = try Bundle.module.decode([Entry].self, from: "entries.json")
      for index in stride(from: 0, to: entries.count, by: 6) { entries[index].place = SortRank() }
      if !isSynced { try store.addWithFolders(entries) }
      try store.add(FirstRun())
    }
    return models
  }

  /// Each batch is a transaction, so a fill that is interrupted carries on at the next start.
  func fill(to rows: Int, progress: @MainActor (Int) -> Void) async throws {
    let batch = 20_000
    for start in stride(from: try await total(Entry.self), to: rows, by: batch) {
      await progress(start)
      let entries: [Entry] = (start..<min(start + batch, rows)).map(Entry.init(number:))
      try await write { try $0.addWithFolders(entries) }
    }
  }
}

extension StoreTransaction {
  fileprivate func addWithFolders(_ entries: [Entry]) throws {
    for name in Set(entries.map(\.folder.id)) { try addFolderIfMissing(named: name) }
    try add(contentsOf: entries)
  }
}

extension Entry {
  private static let forms: [String] = [
    "A short history of", "Field notes on", "In praise of", "Letters about", "Questions on",
    "The trouble with", "Understanding",
  ]
  private static let subjects: [String] = [
    "Bees", "Bridges", "Canals", "Clocks", "Comets", "Ferns", "Glaciers", "Kites", "Lighthouses",
    "Maps", "Owls", "Tides", "Volcanoes",
  ]

  fileprivate init(number: Int) {
    self.init()
    let topic: String = Self.subjects[number % Self.subjects.count]
    folder = Reference(id: topic)
    title = "\(Self.forms[number % Self.forms.count]) \(topic.lowercased()), part \(number)"
    address = "https://en.wikipedia.org/wiki/\(topic)"
    minutes = 3 + number % 40
    notes = "About \(minutes) minutes.\nSaved for a quiet evening."
    isRead = number % 3 == 0
  }
}
