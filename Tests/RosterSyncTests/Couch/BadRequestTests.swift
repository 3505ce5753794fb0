import Foundation
import Roster
import Testing

@testable import RosterSync

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A proxy may answer 400 for a while to requests that have nothing wrong with them.
@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15))) struct BadRequestTests {
  let database: TestDatabase

  init() async throws { database = try await TestDatabase() }

  @Test func oneRefusedRequestCostsNoRow() async throws {
    let hasRefused = Locked(false)
    let phone = try await makeDevice { request in request.isSave && !hasRefused.exchange(true) }
    try await phone.sync.syncNow()
    #expect(hasRefused.current)
    try await expectAllSent(from: phone)
  }

  @Test func whileEverySaveIsRefusedTheServerIsUnavailable() async throws {
    let isRefusing = Locked(true)
    let phone = try await makeDevice { request in request.isSave && isRefusing.current }
    let error = await #expect(throws: SyncError.self) { try await phone.sync.syncNow() }
    #expect(error?.code == .unavailable)
    #expect(phone.sync.pendingCount == 3 && phone.sync.setAsideCount == 0)

    isRefusing.exchange(false)
    try await phone.sync.syncNow()
    try await expectAllSent(from: phone)
  }

  @Test func aRefusedRowIsTriedAgainLater() async throws {
    let isRefusing = Locked(true)
    let phone = try await makeDevice { request in request.saves("unlucky") && isRefusing.current }
    try await phone.sync.syncNow()
    let setAside: [SetAsideRow] = try await phone.sync.setAsideRows()
    #expect(setAside.map(\.id) == ["unlucky"])
    #expect(try await database.documentCount() == 2)

    isRefusing.exchange(false)
    try await phone.sync.syncNow()
    try await expectAllSent(from: phone)
  }

  /// A device with three rows to send.
  private func makeDevice(
    refusing isRefused: @escaping @Sendable (WatchedTransport.Request) -> Bool
  )
    async throws -> Device
  {
    let transport = WatchedTransport { request in
      isRefused(WatchedTransport.Request(request)) ? HTTPReply(status: 400) : nil
    }
    let device = try await Device(database.service(over: transport))
    try await device.store.add(contentsOf: [Tag(id: "a"), Tag(id: "unlucky"), Tag(id: "z")])
    return device
  }

  private func expectAllSent(from device: Device, sourceLocation: SourceLocation = #_sourceLocation)
    async throws
  {
    let saved: Int = try await database.documentCount()
    #expect(saved == 3, sourceLocation: sourceLocation)
    let unsent: Int = device.sync.pendingCount + device.sync.setAsideCount
    #expect(unsent == 0, sourceLocation: sourceLocation)
  }
}
