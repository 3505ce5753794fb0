import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

/// Devices that run different versions of one app.
@MainActor struct VersionTests {
  enum Old {
    enum Mood: String, Codable { case calm }
    struct Place: Codable, Equatable { var city = "" }

    struct Note: Model, Equatable {
      var id = "note"
      var text = ""
      var mood = Mood.calm
      var place = Place()
    }
  }

  enum New {
    enum Mood: String, Codable { case calm, glad }

    struct Place: Codable, Equatable {
      var city = ""
      var zip = "none"
    }

    struct Note: Model, Equatable {
      var id = "note"
      var text = ""
      var mood = Mood.calm
      var place = Place()
      var stars = 0
      var token = UUID()
    }

    struct Label: Model, Equatable { var id = "" }
  }

  let server = InMemoryService()
  let older: [any Model.Type] = [Old.Note.self]
  let newer: [any Model.Type] = [New.Note.self, New.Label.self]

  @Test func anOlderAppKeepsAndSendsOnWhatItDoesNotKnow() async throws {
    let (retired, old) = (try await Device(server, newer), try await Device(server, older))
    var note = New.Note(text: "a", stars: 5)
    try await retired.store.add(note)
    try await retired.store.add(New.Label(id: "red"))
    try await syncAll(retired, old)
    #expect(try await old.sync.setAsideRows().map(\.reason) == [.unknownModel])

    try await old.store.update(Old.Note.self, id: "note") { $0.text = "b" }
    try await old.history.record("Delete") { try await old.store.delete(Old.Note.self, id: "note") }
    try await old.sync.syncNow()
    try await old.history.undo()
    await server.wipe()
    try await old.sync.syncNow()
    note.text = "b"
    for device in [try await Device(server, newer), try await old.reopened(server, newer)] {
      try await device.sync.syncNow()
      #expect(try await device.all(New.Note.self) == [note])
      #expect(device.sync.setAsideCount == 0)
      #expect(try await device.all(New.Label.self) == [New.Label(id: "red")])
    }
  }

  /// The deleted row's record names the newer app's properties, and has no values for them.
  @Test func anOlderAppsEditCallsOffANewerAppsDelete() async throws {
    let fill = Migration("Stars") {
      struct Before: Model { var id = "" }
      struct After: Model {
        var id = ""
        var stars = 0
      }
      try $0.transform("Note") { (old: Before) in After(id: old.id, stars: 3) }
    }
    let (old, other) = (try await Device(server, older), try await Device(server, older))
    try await old.store.add(Old.Note())
    try await syncAll(old, other)
    let new = try await other.reopened(server, newer, migrations: [fill])
    try await new.delete(New.Note.self, "note")
    try await new.sync.syncNow()
    try await old.store.update(Old.Note.self, id: "note") { $0.text = "kept" }
    try await syncAll(old, new)
    #expect(try await new.all(New.Note.self).map { "\($0.text) \($0.stars)" } == ["kept 3"])
    #expect(new.sync.setAsideCount + old.sync.setAsideCount == 0)
  }

  @Test func anOlderAppShowsTheLastCaseThatItCouldRead() async throws {
    let (new, old) = (try await Device(server, newer), try await Device(server, older))
    try await old.store.add(Old.Note())
    try await syncAll(old, new)
    #expect(try await new.all(New.Note.self).map(\.place.zip) == ["none"])
    try await new.store.update(New.Note.self, id: "note") { $0.mood = .glad }
    try await old.store.update(Old.Note.self, id: "note") { $0.text = "unsent" }
    try await new.store.add(New.Note(id: "unseen", mood: .glad))
    try await syncAll(new, old)
    let rows = try await old.sync.setAsideRows()
    #expect(rows.map(\.reason) == [.unreadable] && rows[0].description.contains("mood"))
    #expect(try await old.all(Old.Note.self) == [Old.Note(text: "unsent")])

    let updated = try await old.reopened(server, newer)
    #expect(try await updated.all(New.Note.self) == new.all(New.Note.self))
    #expect(
      try await new.all(New.Note.self).map { "\($0.text) \($0.mood)" } == ["unsent glad", " glad"])
  }

  @Test func anOlderAppsEditOfAStructKeepsWhatItDoesNotKnow() async throws {
    let (new, old) = (try await Device(server, newer), try await Device(server, older))
    try await new.store.add(New.Note(place: New.Place(city: "Oslo", zip: "0150")))
    try await syncAll(new, old)
    try await old.store.update(Old.Note.self, id: "note") { $0.place.city = "Rome" }
    try await syncAll(old, new)
    #expect(try await new.all(New.Note.self).map(\.place) == [New.Place(city: "Rome", zip: "0150")])
  }

  @Test func aNewerRowInAnOlderStoreLeavesItsOtherRowsReadableAfterTheUpdate() async throws {
    let (new, old) = (try await Device(server, newer), try await Device(server, older))
    try await old.store.add(Old.Note(id: "a", place: Old.Place(city: "Rome")))
    try await new.store.add(New.Note(id: "b", place: New.Place(city: "Oslo", zip: "0150")))
    try await syncAll(new, old)
    let updated = try await old.reopened(server, newer)
    #expect(try await updated.all(New.Note.self).map(\.place.zip) == ["none", "0150"])
  }

  @Test func anExtensionThatListsOneModelStoresNoRowThatTheAppCannotRead() async throws {
    let (new, old) = (try await Device(server, newer), try await Device(server, older + [Tag.self]))
    try await new.store.add(contentsOf: [New.Note(id: "a"), New.Note(id: "b", mood: .glad)])
    try await new.sync.syncNow()
    try await Device(server, [Tag.self], in: old.scratch).sync.syncNow()
    #expect(try await old.all(Old.Note.self) == [])
    try await old.sync.syncNow()
    #expect(try await old.all(Old.Note.self).map(\.id) == ["a"])
  }

  enum Keyed {
    struct Note: Model {
      var id = ""
      var text = ""
      var mood = Old.Mood.calm
      var place = Old.Place()
      static var uniqueKeys: [[PartialKeyPath<Note>]] { [[\.text]] }
    }
  }

  @Test func aChangeThatCannotBeMadeToOneRowIsRefused() async throws {
    struct Text: Model {
      var id = ""
      var text = ""
    }
    struct Numbered: Model { var id = 0 }
    let device = try await Device(server, older)
    let kept = ["a", "b"].map { Old.Note(id: $0, text: "kept") }
    try await device.store.add(contentsOf: kept)
    let cases: [(any Model.Type, String, @Sendable (Migrator) throws -> Void)] = [
      (Old.Note.self, "execute", { try $0.execute("UPDATE Note SET text = 'x'") }),
      (Old.Note.self, "add", { try $0.add(Old.Note(id: "c"), to: "Note") }),
      (
        Old.Note.self, "fetch",
        {
          let count = try $0.fetch(Text.self, from: "Note").count
          try $0.transform("Note") { (old: Text) in Text(id: old.id, text: "\(count)") }
        }
      ),
      (Old.Note.self, "id", { try $0.transform("Note") { (old: Text) in Text(id: old.id + "x") } }),
      (
        Old.Note.self, "order of the rows",
        {
          var count = 0
          try $0.transform("Note") { (old: Text) in
            count += 1
            return Text(id: old.id, text: "\(count)")
          }
        }
      ),
      (
        Keyed.Note.self, "unique key",
        { try $0.transform("Note") { (old: Text) in Text(id: old.id, text: old.id) } }
      ),
    ]
    for (model, cause, steps) in cases {
      let error = await #expect(throws: RosterError.self) {
        try await ModelController(
          .file(device.url), models: [model], migrations: [Migration("Change", steps)])
      }
      #expect(
        error?.code == .invalidModel && error?.description.contains(cause) == true,
        "\(error as Any)")
    }
    #expect(try await device.all(Old.Note.self) == kept)
    for (model, cause) in [(Numbered.self, "integer"), (Keyed.Note.self, "from the key")]
      as [(any Model.Type, String)]
    {
      let error = await #expect(throws: RosterError.self) { _ = try await Device(server, [model]) }
      #expect(error?.description.contains(cause) == true)
    }
  }
}
