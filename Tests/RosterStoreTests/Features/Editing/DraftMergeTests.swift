import Foundation
import RosterStore
import TestSupport
import Testing

@MainActor @Suite(.timeLimit(.minutes(15))) struct DraftMergeTests {
  struct Note: Model, Equatable {
    var id = 0
    var title = ""
    var body = "one\ntwo"
    var likes = 0
    var amount = 0
    var currency = "EUR"

    static var mergeRules: [MergeRule<Note>] { [.counter(\.likes), .whole(\.amount, \.currency)] }
  }

  let store: ModelController

  init() async throws {
    store = try openStore(Note.self)
    try await store.add(Note())
  }

  @Test func aStaleRowIsMergedAndTheSaveCountsAsLater() async throws {
    try await store.save(
      Note(title: "A", body: "one\ntwo\nthree", likes: 1, amount: 9, currency: "JPY"))
    let result = try await store.save(
      Note(title: "B", body: "One\ntwo", likes: 1, amount: 5), changedFrom: Note())
    #expect(result == Note(title: "B", body: "One\ntwo\nthree", likes: 2, amount: 5))
    #expect(try await store.fetch(Note.self) == [result])
    await expectError(.invalidValue) { try await store.save(Note(id: 1), changedFrom: Note()) }
    await expectError(.notFound) { try await store.save(Note(id: 1), changedFrom: Note(id: 1)) }
  }

  @Test func anOpenDraftFollowsWhatTheUserHasNotTouched() async throws {
    let draft = RowDraft(editing: Note(), in: store)
    draft.value.amount = 5
    try await store.save(Note(body: "one\ntwo\nthree", amount: 9, currency: "JPY"))
    try await eventually { draft.value.body == "one\ntwo\nthree" }
    #expect(draft.value.amount == 5 && draft.value.currency == "EUR")
    draft.value.body += "!"
    try await store.update(Note.self, id: 0) { ($0.title, $0.body) = ("A", "One\ntwo\nthree") }
    try await eventually { draft.value.title == "A" }
    #expect(draft.value.body == "one\ntwo\nthree!")
    try await draft.save()
    #expect(
      draft.value == Note(title: "A", body: "One\ntwo\nthree!", amount: 5) && !draft.hasChanges)
  }

  @Test func aRollbackShowsTheStoredRowAndAnAddedRowIsFollowedToo() async throws {
    let draft = RowDraft(adding: Note(id: 1), in: store)
    try await draft.save()
    draft.value.title = "Mine"
    try await store.save(Note(id: 1, title: "Theirs", likes: 1))
    try await eventually { draft.value.likes == 1 }
    draft.rollback()
    #expect(draft.value == Note(id: 1, title: "Theirs", likes: 1))
  }

  @Test func savingAfterEachKeystrokeNeverTakesOneBack() async throws {
    let draft = RowDraft(editing: Note(), in: store)
    var typed = Note().body
    for number in 0..<60 {
      typed += " \(number)"
      draft.value.body += " \(number)"
      draft.value.likes += 1
      Task { try await draft.save() }
      try await Task.sleep(for: .microseconds(number * 20))
      #expect(draft.value.body == typed)
    }
    try await draft.save()
    #expect(try await store.fetch(Note.self) == [Note(body: typed, likes: 60)])
  }

  @Test func aContextMergesEvenIfTheFormWritesItsWholeText() async throws {
    let context = EditingContext(store)
    try await context.update(Note.self, id: 0) { ($0.body, $0.amount) = ("One\ntwo", 5) }
    try await store.save(Note(body: "one\ntwo\nthree", currency: "JPY"))
    try await context.update(Note.self, id: 0) { $0.body = "One!\ntwo" }
    let expected = Note(body: "One!\ntwo\nthree", amount: 5)
    #expect(try await context.fetch(Note.self, id: 0) == expected)
    try await context.save()
    #expect(try await store.fetch(Note.self) == [expected])
  }
}
