import Foundation
import RosterStore
import TestSupport
import Testing

/// What apps and people do to a store's files.
@Suite(.timeLimit(.minutes(15))) struct StoreFileTests {
  let scratch: Scratch
  let store: ModelController
  var url: URL { scratch["folder/store"] }

  init() async throws {
    scratch = try Scratch()
    store = try openStore(Cookbook.self, at: .file(scratch["folder/store"]))
    try await store.add(Cookbook(title: "First"))
  }

  @Test func onceTheStoreIsIdleItsFileAloneHasEveryRow() async throws {
    for _ in 1..<100 { try await store.add(Cookbook()) }
    try await eventually {
      let copy = scratch[UUID().uuidString]
      try Data(contentsOf: url).write(to: copy)
      return (try? shell(copy, "SELECT count(*) FROM Cookbook")) == "100"
    }
  }

  @Test(arguments: [false, true])
  func readingTheFilesLetsNoOtherProcessDeleteTheLog(isResumed: Bool) async throws {
    if isResumed {
      await store.suspend()
      store.resume()
      _ = try await store.total(Cookbook.self)
    }
    for suffix in ["", "-wal", "-shm"] {
      _ = try Data(contentsOf: scratch["folder/store\(suffix)"])
    }
    #expect(try shell(url, "SELECT count(*) FROM Cookbook") == "1")
    for _ in 0..<5 { try await store.add(Cookbook()) }
    #expect(try shell(url, "SELECT count(*) FROM Cookbook") == "6")
    try await store.close()
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: scratch["folder"].path) == ["store"])
  }

  @Test func aBackupCopiedBesideAnotherFilesLogIsRefused() async throws {
    try await store.backUp(to: scratch["copied"])
    try await store.add(Cookbook(title: "Later"))
    try FileManager.default.copyItem(at: scratch["folder/store-wal"], to: scratch["copied-wal"])
    let before = try Data(contentsOf: scratch["copied"])
    await expectError(.damaged, naming: "copied-wal", "delete") {
      try openStore(Cookbook.self, at: .file(scratch["copied"]))
    }
    #expect(try Data(contentsOf: scratch["copied"]) == before)
    try FileManager.default.removeItem(at: scratch["copied-wal"])
    let copied = try openStore(Cookbook.self, at: .file(scratch["copied"]))
    #expect(try await copied.fetch(Cookbook.self).map(\.title) == ["First"])
  }

  @Test(arguments: ["folder", "folder/store", "folder/store-wal"])
  func aWriteThrowsWhileAFileIsAway(name: String) async throws {
    try FileManager.default.moveItem(at: scratch[name], to: scratch["away"])
    await expectError(.cannotOpen, naming: url.path, "deleted") { try await store.add(Cookbook()) }
    await expectError(.cannotOpen) { try await store.compact() }
    try FileManager.default.moveItem(at: scratch["away"], to: scratch[name])
    try await store.add(Cookbook())
    try await store.close()
    #expect(try shell(url, "SELECT count(*) FROM Cookbook") == "2")
  }

  @Test func onlyItsOwnerCanReadANewStore() throws {
    for suffix in ["", "-wal", "-shm"] {
      #expect(try permissions(of: scratch["folder/store\(suffix)"]) == 0o600)
    }
  }

  #if os(Linux)
    /// In a process of its own, which keeps out of the user's own folders.
    @Test func aNamedStoreIsPrivateEvenIfItWasNot() async {
      await #expect(processExitsWith: .success) {
        let scratch = try Scratch()
        setenv("XDG_DATA_HOME", scratch.url.path, 1)
        let folder = scratch[ProcessInfo.processInfo.processName]
        let file = folder.appending(path: "Diary.sqlite")
        for _ in 0..<2 {
          try await openStore(Cookbook.self, at: .named("Diary")).close()
          try #require(try permissions(of: folder) == 0o700 && permissions(of: file) == 0o600)
          chmod(folder.path, 0o755)
          chmod(file.path, 0o644)
        }
      }
    }
  #endif

  @Test func erasingRemovesEveryFileOnceNoOtherControllerHasThem() async throws {
    let other = try await ModelController(reading: .file(url), models: [Cookbook.self])
    await expectError(.busy, naming: "open") { try await store.erase() }
    await expectError(.readOnly) { try await other.erase() }
    try await store.add(Cookbook())
    #expect(try await other.total(Cookbook.self) == 2)
    try await other.close()

    for name in ["store-sync", "store-restore-1", "store2"] {
      try Data().write(to: scratch["folder/\(name)"])
    }
    try await store.erase()
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: scratch["folder"].path) == ["store2"])
    await expectError(.closed) { try await store.add(Cookbook()) }
    #expect(try await openStore(Cookbook.self, at: .file(url)).total(Cookbook.self) == 0)
  }
}
