#if GTK
  import Foundation
  import TestSupport
  import XCTest

  final class ReadingListTests: XCTestCase {
    @MainActor func testASpinnerThatIsSlowToDrawDoesNotKeepTheAppFromOpening() async throws {
      let scratch = try Scratch()
      let app = try RunningApp("--store", scratch["list.sqlite"].path, drawsByDefault: true)
      defer { app.stop() }
      try await app.shows("30 entries", "Databases")
    }

    @MainActor func testAPersonCanSearchEditReadAndGoBack() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      let server = LoopbackServer()
      defer { server.stop() }
      try await app.shows("30 entries", "Databases")
      // From here on, no stray click could lead beyond this machine.
      try shell(store, "UPDATE Entry SET address = '\(server.address("/page"))'")
      try await app.shows("B-trees  127.0.0.1")

      try await app.click("Unread")
      try await app.shows("20 entries", not: ["B-trees"])
      try await app.click("All")
      try await app.shows("30 entries")
      try app.press("ctrl+f")
      try app.type("creme")
      try await app.shows("1 entry", not: ["B-trees"])
      try await app.click("Crème brûlée")

      try await app.click("Edit")
      try await app.shows("Edit Entry")
      try app.type("Thrown away")
      try app.press("Escape")
      try await app.click("Edit")
      try await app.shows("Edit Entry")
      XCTAssertEqual(
        try shell(store, "SELECT count(*) FROM Entry WHERE title = 'Crème brûlée'"), "1")
      try app.type("Creme <b>& sugar")
      try shell(store, "UPDATE Entry SET notes = 'From the shell' WHERE title = 'Crème brûlée'")
      try await app.click("Save")
      try await app.shows("Creme <b>& sugar", "From the shell", "Mark as Read", not: ["Save"])

      server.pages["/page"] = "<iframe src='/frame'></iframe>"
      try await app.click("Read")
      try await app.shows("Page Blocked")
      XCTAssertEqual(server.requests, [])
      try await app.click("Unlock")
      try await until { server.requests.contains("/frame") }
      try await app.click("Back")
      try await app.click("Mark as Read")
      try await app.shows("Mark as Unread")
      try app.press("alt+Left")
      try await app.shows("1 entry", "Creme <b>& sugar", not: ["Mark as"])
      XCTAssertEqual(
        try shell(store, "SELECT isRead FROM Entry WHERE title = 'Creme <b>& sugar'"), "1")

      try shell(store, "UPDATE Entry SET title = 'Creme caramel' WHERE notes = 'From the shell'")
      try await app.shows("Creme caramel")
    }

    @MainActor func testHeadersAndTheChartFollowTheStoreAndABarListsItsEntries() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      try await app.shows("30 entries")
      try shell(
        store,
        """
        DELETE FROM Entry WHERE folder = 'Databases' AND title NOT IN ('B-trees', 'Planning a query');
        UPDATE Entry SET minutes = 40, isRead = (title = 'B-trees') WHERE folder = 'Databases'
        """)
      try await app.shows("Databases · 2 entries, 1 h 20 min")
      try await app.click("Statistics")
      try await app.shows("Time to Read", "Unread: ", "1 entry, 40 min")
      try shell(store, "UPDATE Entry SET minutes = 601 WHERE title = 'Planning a query'")
      try await app.click("1 entry, 10 h 1 min")
      try await app.shows("Planning a query", not: ["B-trees", "Time to Read"])
      try await app.click("Planning a query")
      try await app.click("Mark as Read")
      try await app.shows("Mark as Unread")
      try app.press("alt+Left")
      try await app.shows("Databases", not: ["Planning a query", "Mark as"])
    }

    @MainActor func testEntriesCanBeAddedAndDeletedAndAnEmptiedListStaysEmpty() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      var app = try RunningApp("--store", store.path)
      defer { app.stop() }
      try await app.shows("30 entries")
      try shell(store, "DELETE FROM Entry")
      try await app.shows("Nothing to Read")
      app.stop()
      app = try RunningApp("--store", store.path)
      try await app.shows("Nothing to Read")

      try await app.click("Add")
      try await app.shows("New Entry")
      try app.type("Kites")
      try app.press("Return")
      try await app.shows("Kites", "Mark as Read", not: ["Unread"])
      XCTAssertEqual(try shell(store, "SELECT title, folder FROM Entry"), "Kites|Unsorted")
      try await app.click("Delete")
      try await app.shows("Nothing to Read", not: ["Kites"])
      XCTAssertEqual(try shell(store, "SELECT count(*) FROM Entry"), "0")
    }

    @MainActor func testChangesAreUndoneByKeysAndADeleteByItsToast() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      try await app.shows("30 entries")
      try shell(store, "UPDATE Entry SET title = 'B-trees <b>&' WHERE title = 'B-trees'")
      try await app.click("B-trees <b>&")
      let first = try shell(store, "SELECT * FROM Entry")
      try await app.click("Add to Queue")
      try await app.shows("Remove from Queue")
      try app.press("ctrl+z")
      try await app.shows("Add to Queue")
      try app.press("ctrl+shift+z")
      try await app.shows("Remove from Queue")

      try app.press("Delete")
      try await app.shows("29 entries", "Deleted “B-trees <b>&”")
      try await app.click("Undo")
      try await app.shows("30 entries", "B-trees <b>&", not: ["Deleted"])
      try app.press("ctrl+shift+z")
      try await app.shows("29 entries")
      for _ in 0..<2 { try app.press("ctrl+z") }
      try await until { (try? shell(store, "SELECT * FROM Entry")) == first }
    }

    @MainActor func testAFolderCountsItsUnreadEntriesAndNarrowsTheList() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      try await app.shows("30 entries")
      try shell(store, "UPDATE Entry SET isRead = 0 WHERE folder = 'Food'")
      try await app.click("6 unread in Food")
      try await app.shows("6 entries", not: ["B-trees"])
      try await app.click("Crème brûlée")
      try await app.click("Mark as Read")
      try await app.click("Back")
      try await app.shows("5 unread in Food", "6 entries")
      try shell(store, "DELETE FROM Entry WHERE folder = 'Food'")
      try await app.shows("24 entries", "B-trees", not: ["Food"])
    }

    @MainActor func testASearchPutsTheBestHitFirstAndShowsWhereItMatches() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      try await app.shows("30 entries")
      try shell(
        store,
        """
        UPDATE Entry SET title = 'Zebra' WHERE title = 'Crème brûlée';
        UPDATE Entry SET notes = replace(hex(zeroblob(80)), '00', 'so ') || 'a <zebra> & more'
        WHERE title = 'B-trees'
        """)
      try app.press("ctrl+f")
      try app.type("zebra")
      try await app.shows("2 entries", "…so so")
      try await app.showsInOrder(["Zebra", "B-trees"])
      XCTAssert(app.names.contains { $0.hasSuffix("so a <zebra> & more") })
    }

    @MainActor func testAFolderIsDraggedIntoAnotherAndThatIsUndone() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      func nested() -> String? {
        try? shell(store, "SELECT id, parent FROM Folder WHERE parent NOTNULL")
      }
      try await app.shows("30 entries")
      try shell(store, "DELETE FROM Entry WHERE folder NOT IN ('Databases', 'Food')")
      try await app.click("Open Food")
      try await app.shows("Close Food")
      try await app.drag("Databases", to: "Close Food", below: true)
      try await until { nested() == "Databases|Food" }
      try await app.showsInOrder(["Close Food", "Open Databases"])
      try await app.click("Close Food")
      try await app.shows("Open Food", not: ["Open Databases"])
      try app.press("ctrl+z")
      try await until { nested() == "" }
      try await app.showsInOrder(["Open Databases", "Open Food"])
    }

    @MainActor func testTheQueueIsOrderedByDraggingAndByKeys() async throws {
      let scratch = try Scratch()
      let store = scratch["list.sqlite"]
      let app = try RunningApp("--store", store.path)
      defer { app.stop() }
      func queue() throws -> [String] {
        try shell(store, "SELECT title FROM Entry WHERE place NOT NULL ORDER BY place")
          .components(separatedBy: "\n")
      }
      try await app.click("B-trees")
      try await app.click("Add to Queue")
      try await app.shows("Remove from Queue")
      try await app.click("Back")
      try await app.click("Queue")
      try await app.shows("6 entries")
      var expected = try queue()
      XCTAssertEqual(expected.last, "B-trees")

      try await app.drag("B-trees", to: expected[1])
      expected.insert(expected.removeLast(), at: 1)
      try await until { (try? queue()) == expected }
      try await app.showsInOrder(expected)

      try app.press("alt+Up")
      expected.swapAt(0, 1)
      try await until { (try? queue()) == expected }
      try await app.showsInOrder(expected)

      try shell(
        store, "CREATE TRIGGER no BEFORE UPDATE ON Entry BEGIN SELECT raise(ABORT, 'Frozen'); END")
      try await app.drag(expected[4], to: expected[2])
      try await until { app.names.contains { $0.contains("Frozen") } }
      try await app.showsInOrder(expected)
    }

    @MainActor func testTwoWindowsThatSyncMergeTheirEditsAndOfferAConflict() async throws {
      let server = ProcessInfo.processInfo.environment["ROSTER_COUCHDB"]
      try XCTSkipIf(server == nil, "There is no CouchDB.")
      let (scratch, database) = (try Scratch(), "\(server ?? "")/roster")
      let key = Data(noise: 32)
      var first = try RunningApp(
        "--store", scratch["first"].path, "--sync", database, "--rows", "3", key: key)
      defer { first.stop() }
      try await first.shows("3 entries", "1 unread in Bridges")
      let second = try RunningApp("--store", scratch["second"].path, "--sync", database, key: key)
      defer { second.stop() }
      try await second.click("Field notes on bridges")
      try await second.click("Mark as Read")
      try await first.shows("3 entries", not: ["1 unread in Bridges"])
      first.stop()
      try shell(
        scratch["first"],
        "UPDATE Entry SET title = 'Offline', notes = replace(notes, 'About', 'Only') WHERE isRead AND folder = 'Bridges'"
      )
      try await second.click("Edit")
      try await second.shows("Edit Entry")
      try second.type("Online")
      for key in ["Tab", "Tab", "Tab", "Tab", "ctrl+End", "Return"] { try second.press(key) }
      try second.type("With pictures.")
      try await second.click("Save")
      let onePixel =
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNITEoGAAJOASfAYZ4ZAAAAAElFTkSuQmCC"
      try await second.click("Add Picture")
      try await second.choose(fileWith: XCTUnwrap(Data(base64Encoded: onePixel)))
      try await second.shows("The entry's picture", "Remove Picture")
      try await second.click("Back")
      try await second.shows("Synced", "Online")
      first = try RunningApp("--store", scratch["first"].path, "--sync", database, key: key)
      try await first.shows("Synced, 1 conflict")
      try await first.click("Online")
      try await first.shows(
        "Only 4 minutes.\nSaved for a quiet evening.\nWith pictures.", "This was changed", "Keep",
        "The entry's picture")
      try await first.click("Use the other")
      try await first.shows("Offline", not: ["Keep"])
      try await second.shows("Offline  en.wikipedia.org", "Only 4 minutes.")
      try await first.click("Delete")
      try await second.shows("2 entries")
    }

    @MainActor func testRowsFillsTheStore() async throws {
      let scratch = try Scratch()
      let app = try RunningApp("--store", scratch["list.sqlite"].path, "--rows", "40")
      defer { app.stop() }
      try await app.shows("40 entries")
      try app.press("ctrl+f")
      try app.type("<b>zzz")
      try await app.shows("No Results", "Nothing here matches “<b>zzz”")
    }

    @MainActor func testAFileThatIsNotAStoreIsReportedAndLeftAlone() async throws {
      let scratch = try Scratch()
      let text = String(repeating: "Not a database. ", count: 100)
      try text.write(to: scratch["notes.txt"], atomically: true, encoding: .utf8)
      let app = try RunningApp("--store", scratch["notes.txt"].path)
      defer { app.stop() }
      try await app.shows("Cannot Open the List")
      XCTAssertEqual(try String(contentsOf: scratch["notes.txt"], encoding: .utf8), text)
    }
  }
#endif
