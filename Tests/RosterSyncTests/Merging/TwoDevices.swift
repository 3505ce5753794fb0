import Foundation
import Roster
import TestSupport
import Testing

@testable import RosterSync

/// The models of the merging tests.
enum Desk {
  struct Folder: Model, Equatable {
    var id = "folder"
    var name = "Untitled"
    var colour = 0
    var parent: Reference<Folder>?
    var isOpen = false
    var noteCount = 0

    static var deleteRules: [DeleteRule<Folder>] { [.cascade(\.parent)] }
    static var summaries: [ModelSummary<Folder>] { [.count(\.noteCount, of: \Note.folder)] }
    static var mergeRules: [MergeRule<Folder>] { [.local(\.isOpen)] }
  }

  struct Place: Codable, Equatable {
    var city = ""
    var zip = ""
  }

  struct Note: Model, Equatable {
    var id = "note"
    var title = ""
    var body = ""
    var place = Place()
    var likes = 0
    var amount = 0
    var currency = "EUR"
    var tags: [Reference<Tag>] = []
    var cover: Reference<Tag>?
    var folder = Reference<Folder>(id: "folder")
    var rank = SortRank()

    static var deleteRules: [DeleteRule<Note>] { [.cascade(\.folder)] }
    static var mergeRules: [MergeRule<Note>] { [.counter(\.likes), .whole(\.amount, \.currency)] }
  }

  struct Scan: Model, Equatable {
    var id = "scan"
    var text = ""
    var note: Reference<Note>?

    static var deleteRules: [DeleteRule<Scan>] { [.cascade(\.note)] }
  }

  struct Visit: Model, Equatable {
    var id = "visit"
    var count = 0
    var note: Reference<Note>?

    static var deleteRules: [DeleteRule<Visit>] { [.cascade(\.note)] }
    static var mergeRules: [MergeRule<Visit>] { [.deleteWins] }
  }

  static let models: [any Model.Type] = [Folder.self, Note.self, Scan.self, Visit.self, Tag.self]
}

/// Which server two devices use, and which of them syncs first.
struct Meeting: CustomTestStringConvertible {
  let isOnCouchDB: Bool
  let isAFirst: Bool

  static let inMemory = [true, false].map { Meeting(isOnCouchDB: false, isAFirst: $0) }
  static let all =
    inMemory
    + (TestDatabase.isAtHand ? [true, false].map { Meeting(isOnCouchDB: true, isAFirst: $0) } : [])

  var testDescription: String {
    "\(isOnCouchDB ? "CouchDB" : "memory"), \(isAFirst ? "A" : "B") first"
  }
}

/// Two devices that share a folder with a note in it, and then go offline. B's clock is the later.
@MainActor final class TwoDevices {
  let a: Device
  let b: Device
  let memory = InMemoryService()
  private let database: TestDatabase?
  private let isAFirst: Bool

  init(
    _ meeting: Meeting, note: Desk.Note = Desk.Note(),
    adding more: @Sendable (StoreTransaction) throws -> Void = { _ in }
  ) async throws {
    isAFirst = meeting.isAFirst
    database = meeting.isOnCouchDB ? try await TestDatabase() : nil
    let service: any SyncService = try database?.service() ?? memory
    a = try await Device(service, Desk.models, at: 1000)
    b = try await Device(service, Desk.models, at: 1000)
    try await a.store.write { store in
      try store.add(Desk.Folder())
      try store.add(note)
      try more(store)
    }
    for device in [a, b] { try await device.sync.syncNow() }
    (a.time, b.time) = (2000, 3000)
  }

  /// A device that has never synced. `seed` runs before sync is turned on.
  func newDevice(seed: (ModelController) async throws -> Void = { _ in }) async throws -> Device {
    try await Device(
      database?.service() ?? memory as any SyncService, Desk.models, at: 9000, seed: seed)
  }

  /// Lets both sync, and checks that they and a fresh device then have the same rows.
  func meet(sourceLocation: SourceLocation = #_sourceLocation) async throws {
    let (first, second) = isAFirst ? (a, b) : (b, a)
    let fresh = try await newDevice()
    for device in [first, second, first, second, fresh] { try await device.sync.syncNow() }
    for device in [a, b, fresh] {
      #expect(try await device.desk() == a.desk(), sourceLocation: sourceLocation)
      #expect(
        device.sync.pendingCount + device.sync.setAsideCount == 0, sourceLocation: sourceLocation)
    }
  }

  func note() async throws -> Desk.Note {
    try #require(await a.store.fetch(Desk.Note.self, id: "note"))
  }
  func ids<M: Model>(_ type: M.Type) async throws -> [M.ID] { try await a.all(type).map(\.id) }

  func conflicts<M: Model>(of type: M.Type = Desk.Note.self) async throws -> [SyncConflict<M>] {
    try await a.sync.conflicts(of: type) + b.sync.conflicts(of: type)
  }

  var conflictCount: Int { a.sync.conflictCount + b.sync.conflictCount }
}

extension Device {
  func edit(_ id: String = "note", _ change: @Sendable (inout Desk.Note) -> Void) async throws {
    try await history.record("Edit") { _ = try await store.update(Desk.Note.self, id: id, change) }
  }

  func delete<M: Model>(_ type: M.Type, _ id: M.ID) async throws {
    try await history.record("Delete") { _ = try await store.delete(type, id: id) }
  }

  /// Every row, without what stays on the device.
  fileprivate func desk() async throws -> String {
    let folders = try await all(Desk.Folder.self).map { folder in
      var folder = folder
      folder.isOpen = false
      return folder
    }
    return try await
      "\(folders) \(all(Desk.Note.self)) \(all(Desk.Scan.self)) \(all(Desk.Visit.self)) \(all(Tag.self))"
  }

  /// Whether any of the store's files holds this text.
  func holds(_ text: String) throws -> Bool {
    try FileManager.default.contentsOfDirectory(at: scratch.url, includingPropertiesForKeys: nil)
      .contains { try Data(contentsOf: $0).range(of: Data(text.utf8)) != nil }
  }
}

/// A service that does as a test says.
struct Scripted: SyncService {
  let round: @Sendable (SyncLedger) async throws -> Void

  func sync(_ ledger: SyncLedger) async throws { try await round(ledger) }
}
