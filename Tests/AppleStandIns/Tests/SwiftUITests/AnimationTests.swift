import Roster
import RosterSwiftUI
import SwiftUI
import Testing

@MainActor struct AnimationTests {
  struct Note: Model {
    var id = 0
    var kind = ""
  }

  struct Notes: View {
    @Fetched<Note> var notes: FetchedDataSource<Note>
    @Totals<Note> var kinds: FetchedTotals<Note>

    init(_ animation: Animation?) {
      _notes = Fetched(where: #Predicate { $0.id >= 0 }, animation: animation)
      _kinds = Totals(where: #Predicate { $0.id >= 0 }, by: [.by(\.kind)], animation: animation)
    }

    var body: some View { Text("\(notes.count) \(kinds.count)") }
  }

  func settle(_ view: Notes) async throws {
    try await view.notes.settled()
    try await view.kinds.settled()
  }

  @Test func eachChangeAfterTheFirstLoadHasTheViewsLatestAnimation() async throws {
    let store = try await ModelController(.temporary, models: [Note.self])
    try await store.add(Note(id: 0))
    let host = Host()
    let view = Notes(.default)
    _ = host.draw(view.modelController(store))
    var ofNotes: [Animation?] = []
    var ofKinds: [Animation?] = []
    let observations = [
      view.notes.observe { _ in ofNotes.append(Animation.current) },
      view.kinds.observe { _ in ofKinds.append(Animation.current) },
    ]
    try await settle(view)
    for (id, animation) in [(1, Animation.default), (2, nil)] {
      _ = host.draw(Notes(animation).modelController(store))
      try await store.add(Note(id: id))
      try await settle(view)
    }
    #expect(ofNotes == [nil, .default, nil] && ofKinds == [nil, .default, nil])
    withExtendedLifetime(observations) {}
  }
}
