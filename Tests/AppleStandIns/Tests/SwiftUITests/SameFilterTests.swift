import Roster
import RosterSwiftUI
import SwiftUI
import Testing

/// A view is made again and again, and must query again exactly when its filter differs.
@MainActor struct SameFilterTests {
  struct Shelf: Model {
    var id = 0
    var name = ""
  }

  struct Note: TextSearchable {
    var id = 0
    var text = ""
    var tags: [String] = []
    var shelf: Reference<Shelf>?
    var reply: Reference<Note>?
    var shout: String { text.uppercased() }
    var whisper: String { text.lowercased() }
    var hint: String? { text.isEmpty ? nil : text }
    static var searchedProperties: [PartialKeyPath<Note>] { [\.text] }
  }

  struct Options: Codable { var word: String }

  final class Box: Codable, Sendable {
    let word: String

    init(word: String) { self.word = word }
  }

  struct Notes: View {
    @Fetched<Note> var notes: FetchedDataSource<Note>
    @Totals<Note> var totals: FetchedTotals<Note>

    init(_ filter: Filter<Note>) {
      _notes = Fetched(where: filter)
      _totals = Totals(where: filter)
    }

    var body: some View { Text("\(notes.count)") }
  }

  let host = Host()
  let store: ModelController

  init() async throws {
    store = try await ModelController(.temporary, models: [Note.self, Shelf.self])
  }

  func queries(_ filter: Filter<Note>) async throws -> Bool {
    let view = Notes(filter)
    _ = host.draw(view.modelController(store))
    let isLoading = view.notes.isLoading
    #expect(view.totals.isLoading == isLoading)
    try await view.notes.settled()
    try await view.totals.settled()
    return isLoading
  }

  /// No two of these are the same.
  func filters(_ word: String) throws -> [Filter<Note>] {
    let options = Options(word: word)
    let inSwift = Filter<Note>(#Predicate { $0.shout == word })
    return [
      .matching(word),
      !.matching(word),
      inSwift,
      .matching(word) && inSwift,
      .matching(word) || inSwift,
      Filter(#Predicate { $0.whisper == word }),
      Filter(#Predicate { $0.shout < word }),
      Filter(#Predicate { $0.shout > word }),
      Filter(#Predicate { $0.text.starts(with: word) }),
      Filter(#Predicate { $0.text.contains(options.word) }),
      Filter(#Predicate { $0.hint != nil && $0.shout == word }),
      Filter(#Predicate { note in note.tags.contains { $0 == word } }),
      Filter(#Predicate { note in note.tags.contains { $0 != word } }),
      .related(\.shelf, where: Filter(#Predicate { $0.name == word })),
      .related(\.reply, where: inSwift),
      .having(\Note.reply, where: inSwift),
      try Filter(format: "text BEGINSWITH[cd] %@", word),
      try Filter(format: "text ENDSWITH[cd] %@", word),
      try Filter(format: "shelf.name == %@", word),
    ]
  }

  @Test func onlyAFilterThatDiffersQueriesAgain() async throws {
    for index in try filters("a").indices {
      var queried: [Bool] = []
      for word in ["a", "a", "b", "a"] { queried.append(try await queries(filters(word)[index])) }
      #expect(queried == [true, false, true, true], "Filter \(index)")
    }
  }

  @Test func variablesAreToldApart() async throws {
    let outer = #Predicate<Note> { note in
      note.tags.contains { first in note.tags.contains { second in first < second } }
    }
    let inner = #Predicate<Note> { note in
      note.tags.contains { first in note.tags.contains { second in second < first } }
    }
    for predicate in [outer, inner] { #expect(try await queries(Filter(predicate))) }
  }

  @Test func anObjectMayHaveChanged() async throws {
    let box = Box(word: "a")
    for _ in 0..<2 {
      let filter = Filter<Note>(#Predicate { $0.shout == box.word })
      #expect(try await queries(filter))
    }
  }
}
