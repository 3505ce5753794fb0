import Foundation
import Roster
import RosterSync
import TestSupport
import Testing

@MainActor struct AssetsSamples {
  struct Memory: Model {
    var id = UUID()
    var caption = ""
    var photo: StoredAsset?
  }

  private func show(_ photo: StoredAsset, in models: ModelController) async throws -> String {
    var image = Data()
    var message: String?
    do {
      image = try await models.data(of: photo)
    } catch let error as RosterError where error.code == .notFetched {
      message = "This photo has not arrived yet."
    }
    return message ?? String(decoding: image, as: UTF8.self)
  }

  @Test func aPhotoIsStoredAndFetchedWhenItIsRead() async throws {
    let scratch = try Scratch()
    let (file, copy) = (scratch["lake.jpg"], scratch["copy.jpg"])
    try Data("lake".utf8).write(to: file)
    let models = try await ModelController(.temporary, models: [Memory.self])

    let photo = try await models.addAsset(contentsOf: file)
    try await models.add(Memory(caption: "At the lake", photo: photo))

    let bytes = try await models.data(of: photo)
    try await models.export(photo, to: copy)
    #expect(try Data(contentsOf: copy) == bytes)

    let server = InMemoryService()
    try await Synchronizer(models, models: [Memory.self], through: server).syncNow()
    let laptop = try await ModelController(.temporary, models: [Memory.self])
    let sync = try await Synchronizer(laptop, models: [Memory.self], through: server)
    sync.fetchesAllAssets = false
    try await sync.syncNow()
    await server.setOffline(true)
    #expect(try await show(photo, in: laptop) == "This photo has not arrived yet.")
    await server.setOffline(false)
    #expect(try await show(photo, in: laptop) == "lake" && sync.error == nil)
  }
}
