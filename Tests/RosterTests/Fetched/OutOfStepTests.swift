import Testing

@testable import Roster
@testable import RosterStore

/// A row that goes with no trace in the log puts a list out of step with its store.
@MainActor @Suite struct OutOfStepTests {
  private struct Note: Model {
    var id = 0
  }

  private func listOutOfStep(fails: Bool) async throws -> FetchedDataSource<Note> {
    let store = try await ModelController(.temporary, models: [Note.self])
    try await store.add(Note(id: 1))
    let list = FetchedDataSource(Note.self, in: store)
    list.change { $0.failsWhenOutOfStep = fails }
    try await list.settled()
    try await store.write { transaction in
      try transaction.writing(Note.self) { writer, _ in
        try writer.connection.run("DELETE FROM Note")
      }
      try transaction.add(Note(id: 2))
    }
    return list
  }

  @Test func inAnAppItLoadsAgain() async throws {
    let list = try await listOutOfStep(fails: false)
    try await list.settled()
    #expect(list.sections.flatMap(\.ids) == [2])
  }

  @Test func inTestsItFails() async throws {
    let list = try await listOutOfStep(fails: true)
    await #expect(throws: ListOrder.OutOfStep.self) { try await list.settled() }
  }
}
