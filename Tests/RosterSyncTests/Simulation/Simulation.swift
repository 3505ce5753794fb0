import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// Runs one request. It may lose or repeat that, or lose its reply.
typealias Link = @Sendable (_ request: @Sendable () async throws -> Void) async throws -> Void

/// Three devices with clocks that disagree make random changes, over a network that fails.
@MainActor final class Simulation {
  /// How many seeds to run: a few, unless `make stress` has asked for more.
  nonisolated static func seeds(_ few: Int, or setting: String) -> Range<Int> {
    0..<(ProcessInfo.processInfo.environment[setting].flatMap { Int($0) } ?? few)
  }

  private let seed: Int
  private var random: SeededRandom
  private var devices: [Device] = []
  private var oracle = Oracle()
  private var isFaulty = true
  private var syncing: Set<Int> = []
  private var offline: Set<Int> = []
  private var step = 0

  init(seed: Int) {
    self.seed = seed
    random = SeededRandom(seed: seed)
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
      if fault == 4 { throw SyncError(.unavailable, "The reply is lost.") }
    }
  }

  /// `saves` tells how much the server has been written to.
  func run<Service: SyncService>(service: () throws -> Service, saves: () async throws -> Int)
    async throws
  {
    for _ in 0..<3 {
      let skew = random.pick([0, 0, 3, -40, 500, -86_400_000, 31_000_000_000] as [Int64])
      devices.append(try await Device(service(), at: 1_800_000_000_000 + skew))
    }
    for _ in 0..<120 { try await act() }

    isFaulty = false
    for device in devices + devices { try await device.sync.syncNow() }
    let written = try await saves()
    devices.append(try await Device(service()))
    for device in devices { try await device.sync.syncNow() }
    #expect(try await saves() == written, "Seed \(seed): another round has written")

    let first = try await devices[0].rows()
    let expected = oracle.rows(revivedAs: first)
    for device in devices {
      let rows = try await device.rows()
      let wrong = Set(rows.keys).union(expected.keys).filter { rows[$0] != expected[$0] }.sorted()
      #expect(
        wrong == [],
        "Seed \(seed): \(wrong.first.map { (rows[$0], expected[$0], oracle.writes[$0]) } as Any)")
      #expect(
        device.sync.pendingCount == 0 && device.sync.setAsideCount == devices[0].sync.setAsideCount,
        "Seed \(seed)")
      for album in try await device.all(Album.self) {
        #expect(album.photoCount == rows.values.count { $0["album"] == .text(album.id.uuidString) })
      }
      try await device.store.close()
    }
    for name in oracle.writes.keys where name.hasPrefix("Tag/") && oracle.mustBeAlive(name) {
      #expect(first[name] != nil, "Seed \(seed): \(name) is lost")
    }
    devices = []
  }

  private func roll() -> Int { isFaulty ? random.below(20) : -1 }

  private func act() async throws {
    let index = random.below(3)
    let device = devices[index]
    step += 1
    // Often no time passes, so that stamps tie.
    let passed = random.pick([0, 0, 1, 7, 100] as [Int64])
    for device in devices { device.time? += passed }
    switch random.below(20) {
    case 0: offline.formSymmetricDifference([index])
    case 1...6:
      guard !offline.contains(index), syncing.insert(index).inserted else { return }
      defer { syncing.remove(index) }
      do {
        try await device.sync.syncNow()
      } catch let error as SyncError where error.code == .unavailable {}
    default:
      let before = try await device.rows()
      let known = try await device.records(of: Array(before.keys))
      do {
        try await change(device)
      } catch let error as RosterError where error.code == .missingReference {}
      try await note(on: index, from: before, known: known)
    }
  }

  private func change(_ device: Device) async throws {
    let (albums, photos, tags) = try await (
      device.all(Album.self), device.all(Photo.self), device.all(Tag.self)
    )
    let id = UUID(
      uuid: (
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, UInt8(random.below(256)), UInt8(step >> 8),
        UInt8(step & 255)
      ))
    let (text, number, tag) = ("\(random.below(1000))", random.below(5), "tag \(random.below(3))")
    let album = albums.randomElement(using: &random)
    let place =
      random.below(4) == 0 ? nil : albums.randomElement(using: &random).map { Reference($0) }
    let photo = photos.randomElement(using: &random)
    let choice = random.below(18)
    if choice < 3 { return try await device.history.undo() }
    if choice == 3 { return try await device.history.redo() }
    try await device.history.record("Change") {
      try await device.store.write { store in
        switch (choice, album, photo) {
        case (4, let album?, _): try store.delete(album)
        case (5, let album?, _): try store.update(Album.self, id: album.id) { $0.title = text }
        case (6, let album?, _): try store.update(Album.self, id: album.id) { $0.parent = place }
        case (4...7, _, _):
          try store.add(Album(id: id, title: text, parent: number < 2 ? place : nil))
        case (8, _, _): try store.save(Tag(id: tag, colour: number))
        case (9, _, _): try store.delete(Tag.self, id: tag)
        case (10, _, let photo?): try store.delete(photo)
        case (11...12, _, let photo?):
          try store.update(Photo.self, id: photo.id) { $0.caption = text }
        case (13, _, let photo?): try store.update(Photo.self, id: photo.id) { $0.stars = number }
        case (14, _, let photo?): try store.update(Photo.self, id: photo.id) { $0.album = place }
        case (15, _, let photo?):
          try store.update(Photo.self, id: photo.id) { $0.tags = tags.map { Reference($0) } }
        default: try store.add(Photo(id: id, caption: text, album: place))
        }
      }
    }
  }

  /// Tells the oracle what one write has changed. `known` is what the device knew of each row before.
  private func note(
    on index: Int, from before: Rows, known: [String: (stored: Record, current: Record)]
  ) async throws {
    let (after, now) = (try await devices[index].rows(), devices[index].time ?? 0)
    for (name, (stored, record)) in known where after[name] != before[name] {
      guard let row = after[name] else {
        // A row that was added and deleted between two rounds has never been.
        guard stored.isAlive else {
          oracle.writes[name]?.removeAll { $0.device == index && $0.generation > stored.generation }
          continue
        }
        let delete = Oracle.Write(
          device: index, generation: record.generation + 1, stamp: max(now, record.addedAt + 1))
        oracle.writes[name, default: []].append(delete)
        continue
      }
      for (property, value) in row where value != before[name]?[property] {
        let stamp = max(now, (record.fields[property]?.stamp ?? 0) + 1)
        oracle.writes[name, default: []].append(
          Oracle.Write(
            device: index, generation: record.generation, stamp: stamp, property: property,
            value: value))
      }
    }
    for (name, (stored, record)) in try await devices[index].records(
      of: after.keys.filter { before[$0] == nil })
    {
      // What has never left the device is taken back by adding the row again.
      oracle.writes[name]?.removeAll { $0.device == index && $0.generation > stored.generation }
      oracle.writes[name, default: []].append(
        Oracle.Write(device: index, generation: record.generation, stamp: record.addedAt))
      for (property, field) in record.fields {
        oracle.writes[name, default: []].append(
          Oracle.Write(
            device: index, generation: record.generation, stamp: field.stamp, property: property,
            value: field.value ?? .null))
      }
    }
  }
}
