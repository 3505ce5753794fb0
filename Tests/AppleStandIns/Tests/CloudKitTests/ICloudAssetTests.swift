import CloudKit
import Roster
import RosterCloudKit
import TestSupport
import Testing

@MainActor struct ICloudAssetTests {
  @Test(arguments: [nil, SyncKey()]) func anAssetTravelsApartFromItsRow(key: SyncKey?) async throws
  {
    let database = CKDatabase()
    let service = ICloud(container: CKContainer(database))
    let a = try await Device(service, Journal.models, at: 1, key: key)
    let b = try await Device(service, Journal.models, key: key)
    let bytes = Data(noise: 2 << 20)
    let photo = try await a.addPage(photo: bytes)
    b.sync.fetchesAllAssets = false
    try await syncAll(a, b)
    #expect(await database.changedBytes < 2000)
    #expect(try await b.store.data(of: photo) == bytes)

    try await a.store.delete(Journal.Page.self, id: "page")
    try await a.sync.syncNow()
    a.time? += 31 * Journal.day
    try await syncAll(a, b)
    #expect(await database.recordCount(ofType: "RosterChunk") == 0)

    let stranger = try await Device(service, Journal.models, key: SyncKey())
    let error = await #expect(throws: SyncError.self) { try await stranger.sync.syncNow() }
    #expect(error?.code == .wrongKey)
  }
}
