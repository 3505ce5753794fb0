import Foundation
import Roster
import TestSupport

@testable import RosterSync

struct Album: Model, Equatable {
  var id = UUID()
  var title = ""
  var parent: Reference<Album>?
  var photoCount = 0

  static var deleteRules: [DeleteRule<Album>] { [.cascade(\.parent)] }
  static var summaries: [ModelSummary<Album>] { [.count(\.photoCount, of: \Photo.album)] }
}

struct Photo: Model, Equatable {
  var id = UUID()
  var caption = ""
  var stars = 0
  var album: Reference<Album>?
  var tags: [Reference<Tag>] = []
  var image: Data?

  static var deleteRules: [DeleteRule<Photo>] { [.cascade(\.album)] }
}

struct Tag: Model, Equatable {
  var id = ""
  var colour = 0
}

let gallery: [any Model.Type] = [Album.self, Photo.self, Tag.self]

/// A store with its synchronizer, its undo history and a clock of its own.
@MainActor final class Device {
  let scratch: Scratch
  let store: ModelController
  let sync: Synchronizer
  let history: UndoHistory
  /// Milliseconds. Nil is the real time.
  var time: Int64? {
    get { clock.current }
    set { clock.exchange(newValue) }
  }
  private let clock: Locked<Int64?>
  var url: URL { scratch["store"] }

  /// `seed` runs before the store begins to be synced.
  init(
    _ service: any SyncService, _ models: [any Model.Type] = gallery, migrations: [Migration] = [],
    in scratch: Scratch? = nil, at time: Int64? = nil, key: SyncKey? = nil,
    seed: (ModelController) async throws -> Void = { _ in }
  ) async throws {
    self.scratch = try scratch ?? Scratch()
    clock = Locked(time)
    var options = StoreOptions(durability: .relaxed)
    options.now = { [clock, real = options.now] in clock.current ?? real() }
    store = try ModelController(
      .file(self.scratch["store"]), models: models, migrations: migrations, options: options)
    try await seed(store)
    sync = try await Synchronizer(store, models: models, through: service, key: key)
    history = UndoHistory(store)
  }

  /// The same store, in another version of the app or in a later launch.
  func reopened(
    _ service: any SyncService, _ models: [any Model.Type] = gallery, migrations: [Migration] = [],
    key: SyncKey? = nil
  ) async throws -> Device {
    try await store.close()
    return try await Device(
      service, models, migrations: migrations, in: scratch, at: time, key: key)
  }

  func all<M: Model>(_ type: M.Type) async throws -> [M] {
    try await store.fetch(type).sorted { "\($0.id)" < "\($1.id)" }
  }

  /// Every row's stored values, by its name.
  func rows() async throws -> Rows {
    try await store.read { store in
      var rows = Rows()
      func add<M: Model>(_ type: M.Type, _ coding: ModelCoding) throws {
        for model in try store.fetch(type) {
          var values = Dictionary(
            uniqueKeysWithValues: zip(coding.fields.map(\.name), try coding.encode(model)))
          (values["id"], values["photoCount"]) = (nil, nil)
          rows["\(M.modelName)/\(model.id)"] = values
        }
      }
      for (type, coding) in zip(gallery, try codings.get()) { try add(type, coding) }
      return rows
    }
  }
}

typealias Rows = [String: [String: SQLValue]]

private let codings = Result { try gallery.map { try ModelCoding($0) } }

/// Lets each device sync, twice round, so that all have heard from all.
@MainActor func syncAll(_ devices: Device...) async throws {
  for device in devices + devices { try await device.sync.syncNow() }
}
