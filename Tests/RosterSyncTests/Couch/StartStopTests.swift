import Foundation
import Roster
import Testing

@testable import RosterSync

/// `make stress` asks for 10,000.
private let rounds: Int =
  TestDatabase.environment["ROSTER_START_STOP_ROUNDS"].flatMap { Int($0) } ?? 40

/// Stopping cancels a request, and on Linux that can deadlock with the request's own end.
@MainActor @Suite(.needsCouchDB, .timeLimit(.minutes(15 + rounds / 250))) struct StartStopTests {
  let transport = WatchedTransport()
  let service: CouchDB
  let phone: Device
  let laptop: Device

  init() async throws {
    let database = try await TestDatabase()
    service = try database.service(over: transport)
    phone = try await Device(service)
    laptop = try await Device(database.service())
    try await phone.store.add(contentsOf: [Tag(id: "a"), Tag(id: "b")])
  }

  @Test func oneSynchronizerStillSendsAfterManyStops() async throws {
    for round in 1...rounds {
      phone.sync.start()
      try await writeTwice(round)
      await phone.sync.stop()
    }
    phone.sync.start()
    try await until {
      try await laptop.sync.syncNow()
      let colours: [Int] = try await laptop.all(Tag.self).map(\.colour)
      return colours == [rounds, rounds]
    }
    await phone.sync.stop()
    #expect(phone.sync.error == nil)
  }

  /// A synchronizer pauses between sends, so most stops above meet no request. A new one sends at
  /// once.
  @Test func stoppingInMidRequestLosesNothing() async throws {
    for round in 1...rounds {
      let sync = try await Synchronizer(phone.store, models: gallery, through: service)
      transport.clear()
      sync.start()
      try await until { transport.requests.count >= round % 3 }
      try await writeTwice(round)
      await sync.stop()
      try #require(sync.error == nil)
    }
    try await syncAll(phone, laptop)
    let colours: [Int] = try await laptop.all(Tag.self).map(\.colour)
    #expect(colours == [rounds, rounds])
  }

  private func writeTwice(_ colour: Int) async throws {
    for id in ["a", "b"] {
      _ = try await phone.store.update(Tag.self, id: id) { $0.colour = colour }
    }
  }
}
