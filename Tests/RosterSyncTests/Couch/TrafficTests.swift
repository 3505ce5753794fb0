import Foundation
import Roster
import Testing

@testable import RosterSync

/// How many requests sync makes, since on a real network each costs a round trip.
@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct TrafficTests {
  let sending = WatchedTransport()
  let receiving = WatchedTransport()
  let phone: Device
  let laptop: Device

  init() async throws {
    let database = try await TestDatabase()
    phone = try await Device(database.service(over: sending), [Memo.self])
    laptop = try await Device(database.service(over: receiving), [Memo.self])
  }

  /// Rows of this size go as attachments.
  @Test func manyRowsOf9KBTakeFewRequests() async throws {
    let memos: [Memo] = Memo.many(300, bytes: 9000)
    try await phone.store.add(contentsOf: memos)
    try await phone.sync.syncNow()
    try await laptop.sync.syncNow()
    #expect(try await laptop.hasOnly(memos))
    let sent: Int = sending.requests.count
    let received: Int = receiving.requests.count
    #expect(sent <= 14 && received <= 7)
  }

  @Test func keystrokesAreGatheredIntoFewSends() async throws {
    let page = String(repeating: "x", count: 200_000)
    try await phone.store.add(Memo(id: "note", text: page))
    try await phone.sync.syncNow()
    sending.clear()

    let start: ContinuousClock.Instant = .now
    phone.sync.start()
    for _ in 0..<25 {
      _ = try await phone.store.update(Memo.self, id: "note") { $0.text += "y" }
      try await Task.sleep(for: .milliseconds(80))
    }
    let typing: Duration = start.duration(to: .now)
    let typed = Memo(id: "note", text: page + String(repeating: "y", count: 25))
    laptop.sync.start()
    try await until { try await laptop.hasOnly([typed]) }
    for device in [phone, laptop] { await device.sync.stop() }

    // A busy machine types for longer, so the bound is a rate: one send a second, and three more.
    let sends: Int = sending.requests.filter { $0.isSave }.count
    let allowed: Int = Int(typing.components.seconds) + 3
    #expect(sends <= allowed)
  }
}
