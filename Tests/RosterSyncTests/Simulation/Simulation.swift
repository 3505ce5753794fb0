import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Runs one request. It may lose or repeat that, or lose its reply.
typealias Link = @Sendable (_ request: @Sendable () async throws -> Void) async throws -> Void

/// Three devices with clocks that disagree make random changes, over a network that fails. Stores
/// are copied, and in some runs the server loses data. If the app has several releases, devices are
/// also updated, installed and restored, and sync from an extension.
@MainActor final class Simulation {
  /// How many seeds to run: a few, unless `make stress` has asked for more.
  nonisolated static func seeds(_ few: Int, or setting: String) -> Range<Int> {
    let settings = ProcessInfo.processInfo.environment
    return
      (settings["ROSTER_FIRST_SEED"].flatMap { Int($0) } ?? 0)..<(settings[setting].flatMap {
        Int($0)
      } ?? few)
  }

  private let seed: Int
  /// One run in three is encrypted.
  private let key: SyncKey?
  private var random: SeededRandom
  private var person: Person
  private let releases: [Release]
  private var devices: [Device] = []
  /// Which release each device runs.
  private var versions: [Int] = []
  private var backups: [Int: Scratch] = [:]
  /// The marks that each device has written or removed since it last had nothing pending.
  private var unsent: [Set<Mark>] = []
  /// The devices that have been written to since they last had nothing pending.
  private var edited: Set<Int> = []
  private var referee = Referee()
  private var isFaulty = false
  private var syncing: Set<Int> = []
  private var offline: Set<Int> = []
  private var makeService: () throws -> any SyncService = { InMemoryService() }

  init(seed: Int, releases: [Release] = [.plain]) {
    self.seed = seed
    self.releases = releases
    key = seed % 3 == 0 ? SyncKey() : nil
    random = SeededRandom(seed: seed)
    person = Person(seed: ~seed)
  }

  /// Loses or repeats some requests, loses some replies, and lets things happen in between.
  nonisolated var link: Link {
    { [self] request in
      let fault = await roll()
      if fault == 0 { throw SyncError(.unavailable, "The request is lost.") }
      if fault == 1 { try await request() }
      if fault == 2 { try await act() }
      try await request()
      if fault == 3 { try await act() }
      if fault == 4 || fault == 5 { throw SyncError(.unavailable, "The reply is lost.") }
    }
  }

  /// - Parameters:
  ///   - saves: Tells how much the server has been written to.
  ///   - loseData: Wipes the server, or restores it from an earlier state. One run in four calls it.
  func run(
    service: @escaping () throws -> any SyncService, saves: () async throws -> Int,
    loseData: (_ seed: Int) async throws -> Void
  ) async throws {
    makeService = service
    for _ in 0..<3 { try await install(0) }
    referee.note(from: Notebook.Contents(), to: try await contents(of: 0))
    try await sync(0)
    isFaulty = true
    for step in 0..<160 {
      try await act()
      if releases.count > 1, random.below(8) == 0 { try await maintainDevice() }
      if seed % 4 == 1, step % 50 == 49 { try await copyStore() }
      if serverLosesData, step % 60 == 59 {
        referee.hasLostData = true
        try await tell("may find that the server has lost data", on: 0)
        try await loseData(random.below(1000))
      }
    }

    isFaulty = false
    for index in devices.indices where releases.count > 1 {
      try await open(index, version: releases.count - 1)
    }
    for _ in 0..<4 {
      for index in devices.indices { try await sync(index) }
    }
    let written = try await saves()
    try await install(releases.count - 1)
    for (index, device) in devices.enumerated() {
      try await device.sync.syncNow()
      try await tell("syncs once more", on: index)
    }
    #expect(try await saves() == written, "Seed \(seed): another round has written")

    let end = try await contents(of: 0)
    #expect(referee.faults(in: end) == [], "Seed \(seed)")
    for (index, device) in devices.enumerated() {
      #expect(try await contents(of: index) == end, "Seed \(seed): device \(index) differs")
      #expect(device.sync.pendingCount == 0 && device.sync.setAsideCount == 0, "Seed \(seed)")
      #expect(!device.sync.needsUpdate, "Seed \(seed)")
    }
    for folder in end.folders {
      #expect(folder.noteCount == end.notes.count { $0.folder.id == folder.id }, "Seed \(seed)")
    }
    // A delete that meets no edit stands, whatever has been called off before.
    try await devices[seed % 3].store.delete(Notebook.Folder.self, where: #Predicate { _ in true })
    for device in [devices[seed % 3]] + devices { try await device.sync.syncNow() }
    for (index, device) in devices.enumerated() {
      let left = try await contents(of: index)
      #expect(left.folders == [] && left.notes == [], "Seed \(seed): a delete was called off")
      try await device.store.close()
    }
    devices = []
    makeService = { InMemoryService() }
  }

  private var serverLosesData: Bool { seed % 4 == 3 }

  private func roll() -> Int { isFaulty ? random.below(24) : -1 }

  private func contents(of index: Int) async throws -> Notebook.Contents {
    try await devices[index].store.read(release(of: index).read)
  }

  private func release(of index: Int) -> Release { releases[versions[index]] }

  private func act() async throws {
    let index = random.below(devices.count)
    // Often no time passes, so that stamps tie.
    let passed = random.pick([0, 0, 1, 7, 100] as [Int64])
    for device in devices { device.time? += passed }
    switch random.below(20) {
    case 0: offline.formSymmetricDifference([index])
    case 1...5:
      guard !offline.contains(index), syncing.insert(index).inserted else { return }
      defer { syncing.remove(index) }
      try await sync(index)
    default: try await change(index)
    }
  }

  private func sync(_ index: Int) async throws {
    do {
      try await devices[index].sync.syncNow()
      if devices[index].sync.pendingCount == 0 {
        unsent[index] = []
        edited.remove(index)
        referee.note(settled: try await contents(of: index))
      }
    } catch let error as SyncError where error.code == .unavailable {}
    try await collectConflicts(of: index)
    try await tell("syncs, with \(devices[index].sync.pendingCount) left", on: index)
  }

  /// To follow a seed that fails, set ROSTER_FIRST_SEED, and ROSTER_FOLLOW to a note's id.
  private func tell(_ event: String, on index: Int) async throws {
    guard let id = ProcessInfo.processInfo.environment["ROSTER_FOLLOW"] else { return }
    let all = try await contents(of: index)
    let note = all.notes.first { $0.id == id }
    let values = (note?.marks.map(\.text) ?? []) + (note?.plainValues.values.sorted() ?? [])
    let folders = all.folders.map { "\($0.id)<\($0.parent?.id ?? "")" }
    print("Device \(index) \(event):", values, note?.folder.id ?? "", folders, all.tags.map(\.id))
  }

  private func collectConflicts(of index: Int) async throws {
    for conflict in try await release(of: index).conflicts(devices[index].sync) {
      referee.note(conflict)
    }
  }

  private func change(_ index: Int) async throws {
    let device = devices[index]
    try await write("writes", on: index) { before in
      switch random.below(12) {
      case 0...1: try await device.history.undo()
      case 2: try await device.history.redo()
      default:
        let (edit, release) = (person.edit(before), release(of: index))
        try await device.history.record("Change") {
          try await device.store.write { try release.write(edit, $0) }
        }
        if let item = person.editedItem { referee.noteEdit(ofItem: item.id, in: item.row) }
      }
    }
  }

  /// Lets the referee see what a person's action changes.
  private func write(
    _ event: String, on index: Int, _ body: (Notebook.Contents) async throws -> Void
  ) async throws {
    // A delete takes its row's conflicts along.
    if syncing.contains(index) { try await collectConflicts(of: index) }
    let before = try await contents(of: index)
    do { try await body(before) } catch let error as RosterError
      where error.code == .missingReference
    {}
    edited.insert(index)
    let after = try await contents(of: index)
    referee.note(from: before, to: after)
    if releases.count > 1, versions[index] == 0 {
      referee.note(deletedInFirstVersion: before.notes.map(\.id).filter { !after.has($0) })
    }
    unsent[index].formUnion(Set(before.marks).symmetricDifference(after.marks))
    try await tell(event, on: index)
  }
}

/// What happens to a device between its edits and rounds.
extension Simulation {
  private func maintainDevice() async throws {
    let index = random.below(devices.count)
    let device = devices[index]
    switch (random.below(10), backups[index]) {
    case (0...2, _):
      let step = random.pick([1, 1, 1, 2, 3])
      try await open(index, version: min(versions[index] + step, releases.count - 1))
    case (3, _) where devices.count < 5: try await install(random.below(releases.count))
    case (4...5, _): try await syncFromExtension(index)
    case (6...7, let backup?):
      try await write("restores", on: index) { _ in
        try await device.store.restore(from: backup["store"])
      }
      referee.note(restored: try await contents(of: index).notes.map(\.id))
      try await collectConflicts(of: index)
    case (8, let backup?) where !edited.contains(index) && !serverLosesData:
      // Replacing a store's files throws away whatever stood only in them.
      backups[index] = nil
      try await open(index, version: versions[index], in: backup)
    default:
      let backup = try Scratch()
      try await device.store.backUp(to: backup["store"])
      referee.noteCopy(withUnsent: unsent[index])
      backups[index] = backup
      try await tell("is backed up", on: index)
    }
  }

  private func install(_ version: Int) async throws {
    let skew = random.pick([0, 0, 3, -40, 500, -86_400_000, 31_000_000_000] as [Int64])
    let release = releases[version]
    let device = try await Device(
      makeService(), release.models, migrations: release.migrations, at: 1_800_000_000_000 + skew,
      key: key)
    try await release.addDefaultRows(to: device.store)
    devices.append(device)
    versions.append(version)
    unsent.append([])
  }

  /// Launches the app again: with its own store, or with files that were copied back.
  private func open(_ index: Int, version: Int, in files: Scratch? = nil) async throws {
    let (old, release) = (devices[index], releases[version])
    try await old.store.close()
    versions[index] = version
    devices[index] = try await Device(
      makeService(), release.models, migrations: release.migrations, in: files ?? old.scratch,
      at: old.time, key: key)
    try await collectConflicts(of: index)
    try await tell(
      "opens \(files == nil ? "its store" : "a copy") in version \(version)", on: index)
  }

  private func syncFromExtension(_ index: Int) async throws {
    let (device, release) = (devices[index], release(of: index))
    let widget = try await Device(
      makeService(), [Notebook.Tag.self], migrations: release.migrations, in: device.scratch,
      at: device.time, key: key)
    syncing.insert(index)
    do { try await widget.sync.syncNow() } catch let error as SyncError
      where error.code == .unavailable
    {}
    syncing.remove(index)
    try await widget.store.close()
    try await tell("syncs from an extension", on: index)
  }

  /// A copy of one store becomes another device.
  private func copyStore() async throws {
    let index = random.below(devices.count)
    let scratch = try Scratch()
    try await devices[index].store.backUp(to: scratch["store"])
    referee.noteCopy(withUnsent: unsent[index])
    unsent.append(unsent[index])
    if edited.contains(index) { edited.insert(devices.count) }
    try await tell("is copied", on: index)
    let release = release(of: index)
    versions.append(versions[index])
    devices.append(
      try await Device(
        makeService(), release.models, migrations: release.migrations, in: scratch,
        at: devices[index].time, key: key))
  }
}
