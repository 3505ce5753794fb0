import Foundation
import Roster
import RosterSync
import Testing

@MainActor struct EncryptionSamples {
  struct Entry: Model {
    var id = UUID()
    var text = ""
  }

  @Test func aKeyIsCarriedToASecondDeviceOverAServiceThatKnowsNothingOfIt() async throws {
    let backend = TinyServer()
    let server = TinyService(server: backend, user: "ann")
    let models = try await ModelController(.temporary, models: [Entry.self])
    try await models.add(Entry(text: "Dear diary"))

    let key = SyncKey()
    let sync = try await Synchronizer(models, models: [Entry.self], through: server, key: key)
    try await sync.syncNow()

    let code = key.data.base64EncodedString()
    let sameKey = try SyncKey(data: Data(base64Encoded: code) ?? Data())

    let laptop = try await ModelController(.temporary, models: [Entry.self])
    try await Synchronizer(laptop, models: [Entry.self], through: server, key: sameKey).syncNow()
    #expect(try await laptop.fetch(Entry.self).map(\.text) == ["Dear diary"])
    let records = await backend.changes(after: 0).records
    #expect(records.count == 2 && !records.contains { $0.payload.contains(Data("diary".utf8)) })
  }
}
