import Foundation
import Roster
import Testing

@testable import RosterSync

@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct DamagedPayloadTests {
  /// The second pair changes the payload's first byte, which gives its form.
  @Test(arguments: [("Pay 100", "Pay 900"), ("\u{2}", "\u{7}")])
  func changedBytesAreNeverMergedAndTheRowIsSentAgain(old: String, new: String) async throws {
    let database = try await TestDatabase()
    let phone = try await Device(database.service(), [Memo.self])
    let laptop = try await Device(database.service(), [Memo.self])
    let memo = Memo(id: "debt", text: "Pay 100")
    try await phone.store.add(memo)
    try await phone.sync.syncNow()
    try await database.replace(old, with: new, inPayloadOf: "r/Memo/debt")

    try await laptop.sync.syncNow()
    let setAside: [SetAsideRow] = try await laptop.sync.setAsideRows()
    #expect(setAside.map(\.id) == ["debt"])
    #expect(try await laptop.hasOnly([]))

    try await syncAll(phone, laptop)
    for device in [phone, laptop] {
      #expect(try await device.hasOnly([memo]))
      #expect(device.sync.pendingCount + device.sync.setAsideCount == 0)
    }
  }
}

extension TestDatabase {
  fileprivate func replace(_ old: String, with new: String, inPayloadOf id: String) async throws {
    let document = try await send("GET", id.escaped)
    let revision = try #require(document["_rev"] as? String)
    let encoded = try #require(document["payload"] as? String)
    var payload = try #require(Data(base64Encoded: encoded))
    let place = try #require(payload.range(of: Data(old.utf8)))
    payload.replaceSubrange(place, with: Data(new.utf8))
    try await send("PUT", id.escaped, ["_rev": revision, "payload": payload.base64EncodedString()])
  }
}
