import Foundation
import Roster
import Testing

@testable import RosterSync

/// nginx decodes `%2F` in a path, and takes 8 KB in a request's first line and 1 MB in its body.
@MainActor @Suite(.needsNginx, .timeLimit(.minutes(15))) struct NginxTests {
  let transport = WatchedTransport()
  let phone: Device
  let laptop: Device

  init() async throws {
    let database = try await TestDatabase(on: TestDatabase.nginx)
    phone = try await Device(database.service(over: transport), [Memo.self])
    laptop = try await Device(database.service(), [Memo.self])
  }

  @Test func aRowOf9KBArrivesWithTheOthers() async throws {
    try await expectToArrive(Memo.many(1, bytes: 9000) + [Memo(id: "a"), Memo(id: "z")])
  }

  @Test func moreThanOneRequestCanHoldArrives() async throws {
    try await expectToArrive(Memo.many(250, bytes: 9000))
    #expect(transport.statuses.contains(413))
  }

  @Test func anIDOf9000BytesHoldsUpNoRow() async throws {
    let long = Memo(
      id: String(repeating: "m", count: 9000), text: String(repeating: "x", count: 9000))
    try await expectToArrive([Memo(id: "a"), long, Memo(id: "z")])
  }

  @Test func aRowPastTheLimitHoldsUpNoOther() async throws {
    let small: [Memo] = [Memo(id: "a"), Memo(id: "z")]
    try await phone.store.add(contentsOf: small + Memo.many(1, bytes: 1 << 20))
    try await syncAll(phone, laptop)
    let setAside: [SetAsideRow] = try await phone.sync.setAsideRows()
    #expect(setAside.map(\.id) == ["memo-0"])
    #expect(setAside.first?.description.contains("too large") == true)
    #expect(try await laptop.hasOnly(small))
  }

  private func expectToArrive(_ memos: [Memo], sourceLocation: SourceLocation = #_sourceLocation)
    async throws
  {
    try await phone.store.add(contentsOf: memos)
    try await phone.sync.syncNow()
    try await laptop.sync.syncNow()
    let hasAll: Bool = try await laptop.hasOnly(memos)
    #expect(hasAll, sourceLocation: sourceLocation)
    let setAside: Int = phone.sync.setAsideCount + laptop.sync.setAsideCount
    #expect(setAside == 0, sourceLocation: sourceLocation)
  }
}
