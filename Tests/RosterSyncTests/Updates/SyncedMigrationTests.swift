import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

/// Releases that migrate a synced model, on devices that update at different times.
@MainActor struct SyncedMigrationTests {
  struct Walk: Model, Equatable {
    var id = "walk"
    var name = ""
    var time = 0
  }

  let server = InMemoryService()

  /// Two devices on the first release, which both have the rows.
  func devices(with walks: [Walk]) async throws -> (phone: Device, tablet: Device) {
    let (phone, tablet) = (
      try await Device(server, [Walk.self]), try await Device(server, [Walk.self])
    )
    try await phone.store.add(contentsOf: walks)
    try await syncAll(phone, tablet)
    return (phone, tablet)
  }

  @Test(arguments: [true, false]) func aRecomputedValueIsRecomputedOnce(isPhoneFirst: Bool)
    async throws
  {
    struct Time: Model {
      var id = ""
      var time = 0
    }
    let migrations = [
      Migration("Hundredths") {
        try $0.transform("Walk") { (old: Time) in Time(id: old.id, time: old.time * 100) }
      }
    ]
    var (phone, tablet) = try await devices(with: ["a", "b", "c"].map { Walk(id: $0, time: 12) })
    let saves = await server.saveCount
    phone = try await phone.reopened(server, [Walk.self], migrations: migrations)
    try await phone.sync.syncNow()
    #expect(await server.saveCount == saves)

    try await phone.store.update(Walk.self, id: "b") { $0.name = "Named" }
    try await syncAll(phone, tablet)
    #expect(tablet.sync.needsUpdate && !phone.sync.needsUpdate)
    try await tablet.store.update(Walk.self, id: "b") { $0.time = 13 }
    try await tablet.store.update(Walk.self, id: "c") { $0.time = 14 }
    try await tablet.store.add(Walk(id: "d", time: 15))
    try await syncAll(tablet, phone)
    #expect(try await tablet.all(Walk.self).map(\.time) == [12, 13, 14, 15])
    #expect(try await phone.all(Walk.self).map(\.time) == [1200, 1200, 1400, 1500])

    tablet = try await tablet.reopened(server, [Walk.self], migrations: migrations)
    let fresh = try await Device(server, [Walk.self], migrations: migrations)
    try await isPhoneFirst ? syncAll(phone, tablet, fresh) : syncAll(fresh, tablet, phone)
    for device in [phone, tablet, fresh] {
      #expect(
        try await device.all(Walk.self).map { "\($0.name)\($0.time)" } == [
          "1200", "Named1300", "1400", "1500",
        ])
      #expect(!device.sync.needsUpdate && device.sync.conflictCount == 0)
    }
  }

  enum Filled {
    struct Walk: Model {
      var id = ""
      var name = ""
      var time = 0
      var minutes = 0
    }

    static let migration = Migration("Minutes") {
      struct Old: Model {
        var id = ""
        var time = 0
      }
      struct New: Model {
        var id = ""
        var minutes = 0
      }
      try $0.transform("Walk") { (old: Old) in New(id: old.id, minutes: old.time) }
    }
  }

  @Test func aFilledValueIsFilledOnEveryDeviceAndNeverAgain() async throws {
    let (models, migrations) = ([Filled.Walk.self] as [any Model.Type], [Filled.migration])
    var (phone, tablet) = try await devices(with: [
      Walk(id: "a", time: 45), Walk(id: "b", time: 90),
    ])
    phone = try await phone.reopened(server, models, migrations: migrations)
    try await phone.store.update(Filled.Walk.self, id: "b") { ($0.time, $0.minutes) = (20, 20) }
    try await phone.sync.syncNow()
    tablet = try await tablet.reopened(server, models, migrations: migrations)
    let fresh = try await Device(server, models, migrations: migrations)
    try await syncAll(tablet, phone, fresh)
    for device in [phone, tablet, fresh] {
      #expect(try await device.all(Filled.Walk.self).map(\.minutes) == [45, 20])
    }
  }

  enum Ranked {
    struct Walk: Model, Equatable {
      var id = ""
      var name = ""
      var time = 0
      var rank = SortRank()
    }
  }

  @Test(arguments: [true, false]) func aNewRankKeepsTheOrderThatWasDragged(isPhoneFirst: Bool)
    async throws
  {
    var (phone, tablet) = try await devices(with: ["d", "a", "c", "b", "e"].map { Walk(id: $0) })
    func order(on device: Device) async throws -> [Ranked.Walk] {
      try await device.store.fetch(Ranked.Walk.self).sorted { $0.rank < $1.rank }
    }
    phone = try await phone.reopened(server, [Ranked.Walk.self])
    let walks = try await order(on: phone)
    #expect(walks.map(\.id) == ["d", "a", "c", "b", "e"])
    try await phone.store.update(Ranked.Walk.self, id: "e") {
      $0.rank = SortRank(between: walks[0].rank, and: walks[1].rank)
    }
    tablet = try await tablet.reopened(server, [Ranked.Walk.self])
    let fresh = try await Device(server, [Ranked.Walk.self])
    try await isPhoneFirst ? syncAll(phone, tablet, fresh) : syncAll(fresh, tablet, phone)
    for device in [phone, tablet, fresh] {
      #expect(try await order(on: device).map(\.id) == ["d", "e", "a", "c", "b"])
    }
  }

  enum Stops {
    struct Stop: Codable, Equatable { var name = "" }

    struct Walk: Model, Equatable {
      var id = ""
      var start = Stop()
    }
  }

  enum KeyedStops {
    struct Stop: Codable, Equatable {
      var name = ""
      var key = UUID()
    }

    struct Walk: Model, Equatable {
      var id = ""
      var start = Stop()
      var token = UUID()
    }
  }

  @Test func valuesThatAreFilledAtRandomBecomeEqual() async throws {
    var (phone, tablet) = (
      try await Device(server, [Stops.Walk.self]), try await Device(server, [Stops.Walk.self])
    )
    try await phone.store.add(
      contentsOf: ["a", "b"].map { Stops.Walk(id: $0, start: .init(name: $0)) })
    try await syncAll(phone, tablet)
    phone = try await phone.reopened(server, [KeyedStops.Walk.self])
    tablet = try await tablet.reopened(server, [KeyedStops.Walk.self])
    let first = try await phone.all(KeyedStops.Walk.self)
    let fresh = try await Device(server, [KeyedStops.Walk.self])
    try await syncAll(phone, tablet, fresh)
    for device in [phone, tablet, fresh] {
      #expect(try await device.all(KeyedStops.Walk.self) == first)
      #expect(device.sync.conflictCount == 0)
    }
  }

  @Test func aBackupFromBeforeARandomPropertyLeavesItsValuesAlone() async throws {
    struct Walk: Model, Equatable {
      var id = ""
      var name = ""
      var time = 0
      var token = UUID()
    }
    var phone = try await devices(with: [.init()]).phone
    let backup = try Scratch()
    try await phone.store.backUp(to: backup["store"])
    phone = try await phone.reopened(server, [Walk.self])
    let walks = try await phone.all(Walk.self)
    try await phone.store.restore(from: backup["store"])
    try await phone.sync.syncNow()
    #expect(try await phone.all(Walk.self) == walks)
    #expect(phone.sync.conflictCount == 0)
  }

  enum SizedStops {
    struct Stop: Codable, Equatable {
      var name = ""
      var size = 12
    }

    struct Walk: Model, Equatable {
      var id = ""
      var start = Stop()
    }
  }

  enum LargerStops {
    struct Walk: Model, Equatable {
      var id = ""
      var start = SizedStops.Stop(size: 14)
    }
  }

  @Test func aStructsNewPropertyIsNotSentUntilItsDefaultChanges() async throws {
    var (phone, tablet) = (
      try await Device(server, [Stops.Walk.self]), try await Device(server, [Stops.Walk.self])
    )
    try await phone.store.add(Stops.Walk(id: "a", start: .init(name: "a")))
    try await syncAll(phone, tablet)
    phone = try await phone.reopened(server, [SizedStops.Walk.self])
    let fresh = try await Device(server, [SizedStops.Walk.self])
    try await syncAll(phone, fresh)
    #expect(await server.saveCount == 1)
    #expect(try await fresh.all(SizedStops.Walk.self).map(\.start.size) == [12])

    phone = try await phone.reopened(server, [LargerStops.Walk.self])
    tablet = try await tablet.reopened(server, [LargerStops.Walk.self])
    try await syncAll(tablet, phone)
    #expect(try await phone.all(LargerStops.Walk.self) == tablet.all(LargerStops.Walk.self))
  }

  enum Second {
    struct Walk: Model {
      var id = ""
      var name = ""
      var time = 0
      var pause = 0
    }
  }

  enum Third {
    struct Walk: Model, Equatable {
      var id = ""
      var name = ""
      var time = 0
      var pause = 30
    }
  }

  @Test(arguments: [true, false]) func aDefaultThatChangesGivesEqualRows(isPhoneFirst: Bool)
    async throws
  {
    var (phone, tablet) = try await devices(with: [Walk()])
    phone = try await phone.reopened(server, [Second.Walk.self])
    try await phone.sync.syncNow()
    phone = try await phone.reopened(server, [Third.Walk.self])
    tablet = try await tablet.reopened(server, [Third.Walk.self])
    let fresh = try await Device(server, [Third.Walk.self])
    try await isPhoneFirst ? syncAll(phone, tablet, fresh) : syncAll(fresh, tablet, phone)
    for device in [tablet, fresh] {
      #expect(try await device.all(Third.Walk.self) == phone.all(Third.Walk.self))
    }
  }

  @Test func aPropertyAndAModelAreRenamedWithTheirPendingEditsAndConflicts() async throws {
    struct Hike: Model, Equatable {
      var id = ""
      var title = ""
    }
    let migrations = [
      Migration("Hikes") {
        try $0.rename(property: "name", to: "title", in: "Walk")
        try $0.drop(property: "time", in: "Walk")
        try $0.rename(model: "Walk", to: "Hike")
      }
    ]
    var (phone, tablet) = try await devices(
      with: ["a", "b", "c"].map { Walk(id: $0, name: "Old") })
    (phone.time, tablet.time) = (4_000_000_000_000, 3_000_000_000_000)
    try await phone.store.update(Walk.self, id: "a") { $0.name = "Phone" }
    try await tablet.store.update(Walk.self, id: "a") { $0.name = "Tablet" }
    try await syncAll(phone, tablet)
    try await tablet.store.update(Walk.self, id: "b") { $0.name = "Pending" }
    try await tablet.store.delete(Walk.self, id: "c")
    phone = try await phone.reopened(server, [Hike.self], migrations: migrations)
    tablet = try await tablet.reopened(server, [Hike.self], migrations: migrations)
    try await syncAll(tablet, phone)
    #expect(try await phone.all(Hike.self).map(\.title) == ["Phone", "Pending"])
    let conflicts = try await tablet.sync.conflicts(of: Hike.self)
    #expect(
      conflicts.map(\.overruled.title) == ["Tablet"] && conflicts.map(\.properties) == [["title"]])
  }

  @Test func anEmptyMigrationWritesAlmostNothing() async throws {
    let device = try await Device(server, [Walk.self])
    let name = String(repeating: "x", count: 2000)
    try await device.store.add(contentsOf: (0..<500).map { Walk(id: "\($0)", name: name) })
    try await device.sync.syncNow()
    let updated = try await device.reopened(
      server, [Walk.self], migrations: [Migration("Empty") { _ in }])
    try await updated.sync.syncNow()
    #expect(try Data(contentsOf: updated.scratch["store-wal"]).count < 200_000)
    #expect(await server.saveCount == 500)
  }
}
