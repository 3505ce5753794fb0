import CloudKit
import Roster
import RosterCloudKit
import Testing

@MainActor struct ICloudTests {
  let cloud = CKDatabase()

  func device(_ tags: [String] = []) async throws -> Device {
    try await Device(ICloud(container: CKContainer(cloud))) {
      try await $0.add(contentsOf: tags.map { Tag(id: $0) })
    }
  }

  func failure(of device: Device) async -> SyncError? {
    await #expect(throws: SyncError.self) { try await device.sync.syncNow() }
  }

  @Test(.serialized, arguments: Simulation.seeds(4, or: "ROSTER_ICLOUD_SEEDS"))
  func devicesConverge(seed: Int) async throws {
    let simulation = Simulation(seed: 9000 + seed)
    let cloud = CKDatabase(link: simulation.link)
    try await simulation.run(
      service: { ICloud(container: CKContainer(cloud)) }, saves: { await cloud.saveCount },
      loseData: { _ in await cloud.deleteZone(byUser: false) })
  }

  @Test func manyRowsLargeRowsAndLongIDsStayWithinTheLimits() async throws {
    let (phone, laptop) = (
      try await device((0..<450).map { "\($0)" } + [String(repeating: "é", count: 300)]),
      try await device()
    )
    let photos = (Array(repeating: 60_000, count: 50) + [20_000_000]).map {
      Photo(image: Data(repeating: 7, count: $0))
    }
    try await phone.store.add(contentsOf: photos)
    try await syncAll(phone, laptop)
    #expect(try await laptop.rows() == phone.rows() && phone.sync.pendingCount == 0)
    try await laptop.store.update(Photo.self, id: photos[50].id) { $0.image = nil }
    try await syncAll(laptop, phone)
    #expect(try await phone.store.fetch(Photo.self, id: photos[50].id)?.image == nil)
  }

  @Test(arguments: [false, true]) func whatTheZoneLosesIsSentAgain(isZoneDeleted: Bool) async throws
  {
    let (phone, laptop) = (try await device(["a"]), try await device(["b"]))
    try await syncAll(phone)
    if isZoneDeleted {
      await cloud.deleteZone(byUser: false)
    } else {
      await cloud.deleteRecords(ofType: "RosterRow")
    }
    try await syncAll(laptop, phone)
    #expect(try await laptop.all(Tag.self).map(\.id) == ["a", "b"])
  }

  @Test func aRequestThatIsTooLargeIsHalvedAndOneThatIsRejectedIsTriedAgain() async throws {
    let phone = try await device((0..<30).map { "\($0)" })
    await cloud.setRecordLimit(4)
    await cloud.failNextSave(with: CKError(.serverRejectedRequest))
    #expect(await failure(of: phone)?.code == .unavailable)
    await cloud.failNextSave(with: CKError(.requestRateLimited, retryAfterSeconds: 90))
    #expect(await failure(of: phone)?.retryAfter == .seconds(90))
    #expect(phone.sync.setAsideCount == 0)
    try await phone.sync.syncNow()
    #expect(phone.sync.pendingCount + phone.sync.setAsideCount == 0)
    #expect(await cloud.sendsSilentPushes)
  }

  @Test(arguments: [false, true]) func anExpiredTokenOrAResetOfEncryptionLosesNothing(isReset: Bool)
    async throws
  {
    let (phone, laptop) = (try await device(["a"]), try await device(["b"]))
    try await syncAll(phone, laptop)
    try await laptop.store.add(Tag(id: "c"))
    if isReset { await cloud.resetEncryptedData() } else { await cloud.expireTokens() }
    let fresh = try await device()
    try await syncAll(laptop, phone, fresh)
    for each in [phone, fresh] {
      #expect(try await each.all(Tag.self).map(\.id) == ["a", "b", "c"])
    }
  }

  @Test(.timeLimit(.minutes(15))) func aStartedSynchronizerCarriesOnAfterASignIn() async throws {
    let phone = try await device(["a"])
    await cloud.signIn(as: nil)
    phone.sync.start()
    while phone.sync.error == nil { try await Task.sleep(for: .milliseconds(5)) }
    #expect((phone.sync.error as? SyncError)?.code == .unauthorized)
    await cloud.signIn(as: "ann")
    while phone.sync.lastSynced == nil { try await Task.sleep(for: .milliseconds(5)) }
    await phone.sync.stop()
    #expect(phone.sync.pendingCount == 0)
  }

  @Test func purgedDataIsNotSentAgainEvenIfANewInstallSyncsFirst() async throws {
    let old = try await device(["purged"])
    try await old.sync.syncNow()
    await cloud.deleteZone(byUser: true)
    let new = try await device(["new"])
    try await new.sync.syncNow()
    #expect(await failure(of: old)?.code == .accountChanged)
    try await new.sync.syncNow()
    #expect(try await new.all(Tag.self).map(\.id) == ["new"])
  }

  @Test func theAccountTheQuotaAndTheUsersOwnDeleteStopItAndLoseNothing() async throws {
    let phone = try await device(["a"])
    try await phone.sync.syncNow()
    try await phone.store.add(Tag(id: "b"))
    await cloud.setFull(true)
    #expect(await failure(of: phone)?.description.contains("full") == true)
    await cloud.setFull(false)
    await cloud.signIn(as: nil)
    #expect(await failure(of: phone)?.code == .unauthorized)
    await cloud.signIn(as: "bob")
    #expect(await failure(of: phone)?.code == .accountChanged)
    await cloud.signIn(as: "ann")
    await cloud.deleteZone(byUser: true)
    #expect(await failure(of: phone)?.code == .accountChanged)
    try await phone.sync.adoptAccount()
    let fresh = try await device()
    try await syncAll(phone, fresh)
    #expect(try await fresh.all(Tag.self).map(\.id) == ["a", "b"])
  }
}
