import Foundation
import RosterSQLite
import RosterTesting
import TestSupport
import Testing

@testable import Roster
@testable import RosterStore

/// Lists beside an app's own SQL, `compact()`, and background work that fails.
@MainActor @Suite(.timeLimit(.minutes(15))) struct SharedStoreTests {
  private struct Note: Model, Equatable {
    var id = 0
    var name = ""
    var parent: Reference<Note>?
  }

  private struct Audit: Model, Equatable {
    var id = 0
    var name = ""
  }

  private let scratch: Scratch
  private let store: ModelController
  private let notes: FetchedDataSource<Note>
  private var url: URL { scratch["store"] }

  init() async throws {
    scratch = try Scratch()
    store = try await ModelController(.file(scratch["store"]), models: [Note.self, Audit.self])
    try await store.add(contentsOf: [Note(id: 1, name: "a"), Note(id: 2, name: "b")])
    notes = FetchedDataSource(Note.self, in: store)
    try await notes.settled()
  }

  /// Waits for what must come about without anyone asking the list.
  private func eventually(_ condition: () -> Bool) async throws {
    while !condition() { try await Task.sleep(for: .milliseconds(5)) }
  }

  @Test func aListSeesWhatTheAppsTriggerWrites() async throws {
    try shell(
      url,
      """
      CREATE TRIGGER copy AFTER INSERT ON Audit BEGIN INSERT INTO Note (name) VALUES (NEW.name); END;
      CREATE TRIGGER touch AFTER INSERT ON Note BEGIN UPDATE Note SET name = name WHERE id = NEW.id; END
      """)
    try await notes.settled()
    // A look for other connections' commits would wake the list too.
    store.database.writer.queue.sync { store.database.writer.setPolling(false) }
    try await store.add(Audit(name: "c"))
    try await eventually { notes.count == 3 }
    try await store.add(Note(id: 9, name: "d"))
    try await notes.settled()
    #expect(notes.sections[0].map(\.name) == ["a", "b", "c", "d"])
  }

  @Test func aRowThatAReplaceRemovesByTheAppsOwnIndexLeavesTheList() async throws {
    let table = StrictTable(notes)
    try shell(url, "CREATE UNIQUE INDEX mine ON Note (upper(name))")
    try shell(url, "REPLACE INTO Note (id, name) VALUES (3, 'A')")
    try await notes.settled()
    #expect(table.rows.joined().map(\.id) == [2, 3] && table.violations.isEmpty)
  }

  @Test func compactingDisturbsNoList() async throws {
    let table = StrictTable(notes)
    var batches: [ListChanges] = []
    let observation = notes.observe { batches.append($0) }
    try await store.delete(Note.self, id: 1)
    try await store.compact()
    try await store.add(Note(id: 3))
    try await notes.settled()
    #expect(table.rows.joined().map(\.id) == [2, 3] && table.violations.isEmpty)
    #expect(batches.map(\.isReload) == [false, false])
    withExtendedLifetime(observation) {}
  }

  @Test func aLogThatCannotBeTrimmedIsAnErrorOfItsListsUntilItCan() async throws {
    let audits = FetchedDataSource(Audit.self, in: store)
    try shell(
      url,
      #"CREATE TRIGGER stuck BEFORE DELETE ON "_roster_log:Note" BEGIN SELECT RAISE(ABORT, 'stuck'); END"#
    )
    for name in ["x", "y", "z"] {
      try await store.save(Note(id: 1, name: String(repeating: name, count: 5 << 20)))
    }
    try await eventually { notes.error != nil }
    #expect("\(notes.error!)".contains("stuck") && audits.error == nil)
    try shell(url, "DROP TRIGGER stuck")
    try await eventually { notes.error == nil }
  }

  @Test func failingToLookForCommitsIsAnErrorOfEveryListUntilItWorks() async throws {
    let writer = store.database.writer
    let handle = try writer.queue.sync { try writer.write(\.connection.handle) }
    writer.queue.sync { denyEverything(on: handle) }
    try await eventually { notes.error != nil }
    writer.queue.sync { _ = sqlite3_set_authorizer(handle, nil, nil) }
    try await eventually { notes.error == nil }
  }

  @Test func aCycleCheckThatFailsIsTriedAgain() async throws {
    let outline = OutlineDataSource(Note.self, in: store, parent: \.parent)
    try await outline.settled()
    store.database.stop(forGood: false) {}
    try shell(url, "UPDATE Note SET parent = 3 - id")
    await #expect(throws: RosterError.self) { try await outline.settled() }
    store.resume()
    try await eventually { outline.error is OutlineCycle }
  }
}

private func denyEverything(on handle: OpaquePointer) {
  sqlite3_set_authorizer(handle, { _, _, _, _, _, _ in SQLITE_DENY }, nil)
}
