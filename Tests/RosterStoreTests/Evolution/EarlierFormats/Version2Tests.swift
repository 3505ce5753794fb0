import Foundation
import RosterSync
import TestSupport
import Testing

@MainActor struct Version2Tests {
  private typealias Chore = Version2.Chore
  private typealias Project = Version2.Project

  private let scratch: Scratch
  private let store: ModelController

  init() throws {
    scratch = try Scratch()
    try FileManager.default.copyItem(
      at: projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures/Version2.sqlite"),
      to: scratch["store"])
    store = try Version2.open(scratch["store"])
  }

  @Test func itGivesBackEveryValue() async throws {
    #expect(try await store.fetch(Version1.Values.self) == Version1.values)
    #expect(try await store.fetch(Version1.Shelf.self) == Version1.shelves)
    #expect(try await store.fetch(Version1.Tag.self) == Version1.tags)
    #expect(try await store.fetch(Version1.Book.self) == Version1.books)
    var expected = Version2.chores
    expected[0].rank = try JSONDecoder().decode(
      SortRank.self, from: Data(#""GPXDUvnVTAAfBMm3""#.utf8))
    #expect(try await store.fetch(Chore.self) == expected)
    #expect(
      try await store.fetch(Project.self) == [
        Project(id: "home", open: 1, cost: 12, latest: Reference(id: "edited"))
      ])
  }

  @Test func itsSearchIndexAndSummariesGoOn() async throws {
    for (term, id) in [("brulee", "sent"), ("gate", "edited"), ("zinc", "outside")] {
      #expect(try await store.fetch(Chore.self, where: .matching(term)).map(\.id) == [id])
    }
    try await store.delete(Chore.self, id: "edited")
    #expect(
      try await store.fetch(Project.self) == [
        Project(id: "home", cost: 2, latest: Reference(id: "sent"))
      ])
  }

  @Test func itsFoldedTextIsMadeAgain() async throws {
    try FileManager.default.copyItem(
      at: projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures/Version2.sqlite"),
      to: scratch["old"])
    // A row as version 2 stores it, with nothing left to repair.
    try shell(
      scratch["old"],
      """
      UPDATE Chore SET title = 'Don’t', _roster_text = CAST('don''t' AS BLOB) WHERE id = 'sent';
      DELETE FROM _roster_repairs WHERE row = (SELECT _roster_row FROM Chore WHERE id = 'sent');
      """)
    let old = try Version2.open(scratch["old"])
    #expect(try await old.fetch(Chore.self, where: .matching("dont")).map(\.id) == ["sent"])
  }

  @Test func itsPendingSyncIsSent() async throws {
    let server = InMemoryService()
    let sync = try await Synchronizer(store, models: Version2.synced, through: server)
    #expect(try await sync.setAsideRows().map(\.id) == ["orphan"] && sync.pendingCount == 3)
    #expect(sync.lastSynced != nil)

    let other = try Version2.open(scratch["other"])
    let otherSync = try await Synchronizer(other, models: Version2.synced, through: server)
    for each in [sync, otherSync] { try await each.syncNow() }
    try await other.add(Project(id: "gone"))
    for each in [otherSync, sync] { try await each.syncNow() }
    let chores = try await other.fetch(Chore.self)
    #expect(chores.map(\.id) == ["sent", "edited", "orphan", "outside"])
    #expect(chores[1].title == "Oil the gate")
    #expect(try await store.fetch(Chore.self) == chores)
  }
}
