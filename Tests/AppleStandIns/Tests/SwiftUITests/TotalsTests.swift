import Roster
import RosterSwiftUI
import SwiftUI
import Testing

@MainActor struct TotalsTests {
  struct Note: Model {
    var id = 0
    var kind = ""
    var isOdd = false
  }

  struct Counts: View {
    @Totals<Note> var totals: FetchedTotals<Note>

    init(from first: Int, by grouping: Grouping<Note>) {
      _totals = Totals(where: #Predicate { $0.id >= first }, by: [grouping])
    }

    var body: some View { List { ListRows(totals) { Text("\($0.title) \($0.count)") } } }
  }

  @Test func oneObjectFollowsTheViewsInputs() async throws {
    let store = try await ModelController(.temporary, models: [Note.self])
    try await store.add(contentsOf: (0..<5).map { Note(id: $0, kind: "a", isOdd: $0 % 2 == 1) })
    let host = Host()
    let views = [
      Counts(from: 0, by: .by(\.kind)), Counts(from: 2, by: .by(\.kind)),
      Counts(from: 2, by: .by(\.isOdd)), Counts(from: 2, by: .by(\.isOdd) { $0 ? "Odd" : "Even" }),
    ]
    var shown: [[String]] = []
    for view in views {
      _ = host.draw(view.modelController(store))
      try await view.totals.settled()
      shown.append(lines(host.draw(view.modelController(store))))
    }
    #expect(shown == [["a 5"], ["a 3"], ["No 2", "Yes 1"], ["Even 2", "Odd 1"]])
    #expect(views[0].totals === views[3].totals)
  }

  @Test func withoutAStoreTheTotalsSayWhy() async {
    let view = Counts(from: 0, by: .by(\.kind))
    #expect(lines(Host().draw(view)) == [] && !view.totals.isLoading)
    await #expect(throws: RosterError.self) { try await view.totals.settled() }
  }
}
