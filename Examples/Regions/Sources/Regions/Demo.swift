import Foundation
import Roster

/// Stores regions, lists them, searches them, and prints what a table view is told of an edit.
@main @MainActor struct Demo {
  let models: ModelController
  let list: FetchedDataSource<Region>

  static func main() async {
    do {
      let options = try Options(Array(CommandLine.arguments.dropFirst()))
      if options.wantsHelp { return say(Options.usage) }
      let models = try await ModelController(
        options.store.map(StoreLocation.file) ?? .temporary, models: [Region.self])
      let demo = Demo(models: models, list: FetchedDataSource(Region.self, in: models))
      let outcome: Result<Void, any Error> = await Task { try await demo.run(options) }.result
      try await models.close()
      try outcome.get()
    } catch {
      say("\(error)", to: .standardError)
      exit(1)
    }
  }

  private func run(_ options: Options) async throws {
    if let file = options.file {
      say("Imported \(try await models.importJSON(Region.self, from: file)) items.")
    } else if try await models.total(Region.self) == 0 {
      try await models.add(contentsOf: Region.standard())
    }
    try await list.settled()
    say("\(list.count) regions in \(list.sections.count) sections")
    list.snapshot.printStart()
    let found: Region? = try await search(options.term)
    if let region = found ?? list.sections.first?.first { try await rename(region) }
    if options.watches, let store = options.store { try await watch(store) }
  }

  private func search(_ term: String) async throws -> Region? {
    list.searchTerm = term
    try await list.settled()
    say("\nSearch \"\(term)\": \(list.count) found")
    list.snapshot.printStart()
    let first: Region? = list.sections.first?.first
    list.searchTerm = ""
    try await list.settled()
    return first
  }

  /// The old name is put back, since the store may be the user's own.
  private func rename(_ region: Region) async throws {
    let name = "New \(region.name)"
    say("\nRename \(region.name) to \(name):")
    let observation: ListObservation = list.printChanges()
    try await models.update(Region.self, id: region.id) { $0.name = name }
    try await list.settled()
    observation.cancel()
    try await models.update(Region.self, id: region.id) { $0.name = region.name }
    try await list.settled()
  }

  private func watch(_ store: URL) async throws {
    let observation: ListObservation = list.printChanges()
    defer { observation.cancel() }
    let path: String = store.path.replacing("'", with: #"'\''"#)
    say(
      """

      Watching until Control-C. In another terminal, try:
        sqlite3 -cmd '.timeout 5000' '\(path)' "INSERT INTO Region (name) VALUES ('Atlantis')"
      """)
    while true { try await Task.sleep(for: .seconds(3600)) }
  }
}
