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
      #expect(try await device.all(New.Note.self) == [note] && device.sync.setAsideCount == 0)
      #expect(try await device.all(New.Label.self) == [New.Label(id: "red")])
    }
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

  @Test func anEditThatWouldDropANestedPropertyIsRefused() async throws {
    let (new, old) = (try await Device(server, newer), try await Device(server, older))
    try await new.store.add(New.Note(place: New.Place(city: "Oslo", zip: "0150")))
    try await syncAll(new, old)
    let error = await #expect(throws: RosterError.self) {
      try await old.store.update(Old.Note.self, id: "note") { $0.place.city = "Rome" }
    }
    #expect(error?.code == .newerStore)
    try await old.store.update(Old.Note.self, id: "note") { $0.text = "b" }
    try await syncAll(old, new)
    #expect(try await new.all(New.Note.self).map { $0.text + $0.place.zip } == ["b0150"])
  }

  @Test func whatAMigrationFillsInIsSentAndLosesToAnyEdit() async throws {
    struct Filled: Model {
      var id = ""
      var text = ""
      var stars = 0
    }
    let migration = Migration("Stars") {
      try $0.transform("Note") { (note: Filled) in
        Filled(id: note.id, text: note.text.uppercased(), stars: 3)
      }
      try $0.execute("DELETE FROM Note WHERE id = 'c'")
    }
    let (new, old) = (try await Device(server, newer), try await Device(server, older))
    try await old.store.add(contentsOf: ["a", "b", "c"].map { Old.Note(id: $0, text: $0) })
    try await syncAll(old, new)
    try await new.store.update(New.Note.self, id: "a") { ($0.stars, $0.text) = (1, "edited") }
    new.time = 4_000_000_000_000
    try await new.store.update(New.Note.self, id: "a") { $0.text = "Edited" }
    let updated = try await old.reopened(server, newer, migrations: [migration])
    try await syncAll(updated, new)
    #expect(
      try await new.all(New.Note.self).map { "\($0.text) \($0.stars)" } == ["Edited 1", "B 3"])
    #expect(try await updated.all(New.Note.self) == new.all(New.Note.self))
  }

  enum Renamed {
    struct Note: Model {
      var id = ""
      var body = ""
      var mood = Old.Mood.calm
      var place = Old.Place()
    }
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

  @Test func aChangeThatWouldCutOffOtherDevicesIsRefused() async throws {
    struct Retyped: Model {
      var id = ""
      var text = 0
    }
    struct Numbered: Model { var id = 0 }
    let device = try await Device(server, older)
    try await device.store.add(Old.Note(text: "kept"))
    let cases: [(any Model.Type, String, @Sendable (Migrator) throws -> Void)] = [
      (Renamed.Note.self, "Note.text", { try $0.rename(property: "text", to: "body", in: "Note") }),
      (Renamed.Note.self, "Note.text", { try $0.drop(property: "text", in: "Note") }),
      (New.Label.self, "Note is synced", { try $0.drop(model: "Note") }),
      (
        New.Label.self, "Note.text",
        { try $0.transform("Note") { (_: Old.Note) in Retyped(id: "note") } }
      ),
      (Old.Note.self, "Note.place", { try $0.transform("Note") { (note: Old.Note) in note } }),
      (Keyed.Note.self, "unique key", { _ in }),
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
    #expect(try await device.all(Old.Note.self) == [Old.Note(text: "kept")])
    for (model, cause) in [(Numbered.self, "integer"), (Keyed.Note.self, "from the key")]
      as [(any Model.Type, String)]
    {
      let error = await #expect(throws: RosterError.self) { _ = try await Device(server, [model]) }
      #expect(error?.description.contains(cause) == true)
    }
  }
}
