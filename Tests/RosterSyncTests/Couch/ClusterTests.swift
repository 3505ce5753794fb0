import Foundation
import Roster
import Testing

@testable import RosterSync

@MainActor @Suite(.needsCluster, .timeLimit(.minutes(15))) struct ClusterTests {
  @Test func aNodeThatRestartsCausesNoFullResync() async throws {
    let cluster = TestCluster()
    let balancer: WatchedTransport = cluster.balancer()
    let database = try await TestDatabase(on: TestCluster.nodes[0])
    let phone = try await Device(database.service(over: balancer), [Memo.self])
    let laptop = try await Device(database.service(over: balancer), [Memo.self])
    let early: [Memo] = Memo.many(200, bytes: 100, prefix: "early")
    try await phone.store.add(contentsOf: early)
    try await meet(phone, laptop, on: early)
    balancer.clear()

    // The node misses some rounds, so it comes back with old rows and an old marker for each device.
    // They are enough to take a count from one digit to two, as CouchDB compares revisions as text.
    try await cluster.killLastNode()
    let missed: [Memo] = Memo.many(8, bytes: 100, prefix: "missed")
    try await addInTurns(missed, phone, laptop)
    try await cluster.restartLastNode()
    let late: [Memo] = Memo.many(20, bytes: 100, prefix: "late")
    try await addInTurns(late, phone, laptop)
    try await meet(phone, laptop, on: early + missed + late)

    // CouchDB may list old changes again, but a device must not ask for that, or send old rows.
    let freshStarts: Int = balancer.requests.filter { $0.address.hasSuffix("since=0") }.count
    let repeatedSaves: Int = balancer.requests.filter { $0.saves("early-") }.count
    #expect(freshStarts == 0)
    #expect(repeatedSaves == 0)
    #expect(phone.sync.setAsideCount + laptop.sync.setAsideCount == 0)
  }

  private func addInTurns(_ memos: [Memo], _ one: Device, _ other: Device) async throws {
    for (number, memo) in memos.enumerated() {
      let writer: Device = number.isMultiple(of: 2) ? one : other
      try await writer.store.add(memo)
      try await syncAll(one, other)
    }
  }

  /// Syncs until both have these rows, since the node that answers may lag behind the others.
  private func meet(_ one: Device, _ other: Device, on memos: [Memo]) async throws {
    for device in [one, other] {
      try await until {
        try await syncAll(one, other)
        return try await device.hasOnly(memos)
      }
    }
  }
}
