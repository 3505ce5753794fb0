import Foundation
import RosterStore
import Testing

struct MatchingTests {
  struct Step: Codable {
    enum Mark: Codable {
      case star
      case note(String)
    }
    var id = "step"
    var key = UUID(uuidString: "ABCDEFAB-0000-0000-0000-000000000000")
    var text = "Milk"
    var done = false
    var count = 42
    var date = Date(timeIntervalSinceReferenceDate: 0)
    var marks = [Mark.star, .note("urgent")]
  }

  struct Label: TextSearchable {
    var id = ""
    var name = ""
    var parent: Reference<Label>?
    static var searchedProperties: [PartialKeyPath<Self>] { [\.name, \.parent] }
    static var isSearchIndexed: Bool { true }
  }

  struct Chore: TextSearchable {
    var id = 0
    var title = ""
    var year = 1999
    var tags: Set<String> = []
    var steps: [Step] = []
    var labels: [Reference<Label>] = []
    var main: Reference<Label>?
    static var searchedProperties: [PartialKeyPath<Self>] {
      [\.title, \.year, \.tags, \.steps, \.labels, \.main]
    }
  }

  let store: ModelController

  init() async throws {
    store = try openStore(Label.self, Chore.self)
    let home = Label(id: "xq1", name: "Home")
    let garden = Label(id: "xq2", name: "Garden", parent: Reference(home))
    try await store.add(contentsOf: [home, garden])
    try await store.add(contentsOf: [
      Chore(id: 1, title: "Shop", steps: [Step()]),
      Chore(id: 2, title: "Dig", year: 2026, tags: ["Café", "inf"], labels: [Reference(garden)]),
      Chore(id: 3, title: "Rest", main: Reference(home)),
    ])
  }

  private func ids(_ term: String) async throws -> [Int] {
    try await store.fetch(Chore.self, where: .matching(term)).map(\.id)
  }

  @Test func onlyTheTextOfANestedValueIsSearched() async throws {
    for term in ["milk", "urgent shop"] { #expect(try await ids(term) == [1]) }
    for term in ["cafe", "inf", "2026"] { #expect(try await ids(term) == [2]) }
    for term in [
      "fal", "42", "step", "abcdef", "2001", "star", "note", "done", "[", "\"", "cafeinf",
    ] {
      #expect(try await ids(term) == [], "\(term)")
    }
  }

  @Test func aReferenceStandsForItsRowsSearchedText() async throws {
    #expect(try await ids("garden dig") == [2])
    #expect(try await ids("home") == [2, 3])
    #expect(try await ids("xq") == [])
  }

  @Test func itCombinesAndServesEveryCall() async throws {
    #expect(try await ids(" ") == [1, 2, 3])
    #expect(try await store.total(Chore.self, where: !.matching("home") || .matching("rest")) == 2)
    #expect(try await store.write { try $0.delete(Label.self, where: .matching("garden")) } == 1)
    #expect(try await ids("home") == [3])
  }

  @Test func aTermPastTheLimitIsRefusedAndOneWithinItIsNot() async throws {
    await expectError(.limitExceeded) { try await ids(String(repeating: "a", count: 4097)) }
    let many = (0..<800).map { "w\($0)" }.joined(separator: " ")
    for term in [many, String(repeating: "강", count: 1365)] {
      try await store.save(Label(id: "long", name: term))
      #expect(try await store.fetch(Label.self, where: .matching(term)).map(\.id) == ["long"])
    }
  }
}
