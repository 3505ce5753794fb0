import Foundation
import RosterStore
import TestSupport
import Testing

struct BackupTests {
  let scratch: Scratch
  let store: ModelController

  init() async throws {
    scratch = try Scratch()
    store = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["live/store"]))
    try await store.add(Cookbook(title: "Classics"))
  }

  func titles(in name: String) async throws -> [String] {
    try await openStore(Cookbook.self, at: .file(scratch[name])).fetch(Cookbook.self).map(\.title)
  }

  func files(in folder: String) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: scratch[folder].path).sorted()
  }

  @Test func aBackupDuringWritesHoldsWholeTransactions() async throws {
    let writer = Task {
      while !Task.isCancelled {
        try await store.write { try $0.add(Recipe(cookbook: Reference($0.add(Cookbook.self)))) }
      }
    }
    for round in 0..<5 {
      try await store.backUp(to: scratch["\(round)/copy"])
      #expect(try files(in: "\(round)") == ["copy"])
      #expect(try shell(scratch["\(round)/copy"], "PRAGMA integrity_check") == "ok")
      let copy = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["\(round)/copy"]))
      #expect(try await copy.total(Cookbook.self) == copy.total(Recipe.self) + 1)
    }
    writer.cancel()
    try await writer.value
  }

  @Test func anExistingFileIsReplaced() async throws {
    try Data("something else".utf8).write(to: scratch["copy"])
    try await store.backUp(to: scratch["copy"])
    #expect(try await titles(in: "copy") == ["Classics"])
  }

  @Test func theLogOfAStoreAtThatPlaceDoesNotSpoilTheCopy() async throws {
    let other = try openStore(Cookbook.self, at: .file(scratch["open"]))
    try await other.add(Cookbook(title: "Stale"))
    for (from, to) in [("open", "crashed"), ("open-wal", "crashed-wal"), ("open-wal", "gone-wal")] {
      try FileManager.default.copyItem(at: scratch[from], to: scratch[to])
    }
    for name in ["open", "crashed", "gone"] {
      try await store.backUp(to: scratch[name])
      #expect(try await titles(in: name) == ["Classics"])
    }
    try await other.close()
  }

  @Test func aNewStoreIsNotBackedUpOverOneWithRows() async throws {
    try await store.close()
    // The second time, the mistyped path has a file.
    for _ in 0..<2 {
      let mistyped = try openStore(Cookbook.self, at: .file(scratch["mistyped"]))
      await expectError(.misuse, naming: "mistyped", "live/store") {
        try await mistyped.backUp(to: scratch["live/store"])
      }
      try await mistyped.backUp(to: scratch["empty"])
      try await mistyped.close()
    }
    #expect(try await titles(in: "live/store") == ["Classics"])
  }

  @Test func aCopyIsNeverMoreWidelyReadableThanTheStore() async throws {
    let other = try openStore(Cookbook.self, at: .file(scratch["open"]))
    for name in ["closed", "export"] { try Data("old".utf8).write(to: scratch[name]) }
    let names = ["closed", "export", "open", "open-wal"]
    for name in names { chmod(scratch[name].path, 0o644) }
    for name in ["closed", "open"] { try await store.backUp(to: scratch[name]) }
    try await store.exportJSON(Cookbook.self, to: scratch["export"])
    for name in names { #expect(try permissions(of: scratch[name]) == 0o600, "\(name)") }
    try await other.close()
  }

  @Test func theStoresOwnFilesAreRefused() async throws {
    try FileManager.default.createSymbolicLink(
      at: scratch["link"], withDestinationURL: scratch["live/store"])
    for name in ["live/store", "live/store-wal", "live/../live/store", "link"] {
      await expectError(.misuse) { try await store.backUp(to: scratch[name]) }
    }
    #expect(try await store.total(Cookbook.self) == 1)
  }

  @Test func aFailureLeavesWhatWasThereAndNothingElse() async throws {
    try await store.backUp(to: scratch["out/folder/copy"])
    await expectError(.cannotOpen, naming: "folder") {
      try await store.backUp(to: scratch["out/folder"])
    }
    try await store.add(Cookbook())
    try await store.close()
    await expectError(.closed) { try await store.backUp(to: scratch["out/folder/copy"]) }
    #expect(try files(in: "out") == ["folder"])
    #expect(try await titles(in: "out/folder/copy") == ["Classics"])
  }
}
