import Roster
import Testing

@testable import RosterStore

/// A row that goes with no trace in the log puts a list out of step with its store.
@MainActor @Suite struct OutOfStepTests {
  private struct Note: Model {
    var id = 0
  }

  @Test func itLoadsAgain() async throws {
    let store = try await ModelController(.temporary, models: [Note.self])
    try await store.add(Note(id: 1))
    let list = FetchedDataSource(Note.self, in: store)
    try await list.settled()
    try await store.write { transaction in
      try transaction.writing(Note.self) { writer, _ in
        try writer.connection.run("DELETE FROM Note")
      }
      try transaction.add(Note(id: 2))
    }
    try await list.settled()
    #expect(list.sections.flatMap(\.ids) == [2])
  }

}
