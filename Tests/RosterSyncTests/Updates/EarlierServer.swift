import Foundation
import RosterSync
import TestSupport

/// The server and the device of the fixtures that db2a876 wrote. A version is a place in the log.
actor EarlierServer: SyncService {
  struct Save: Decodable {
    let name: String
    let payload: Data
  }

  struct Folder: Model, Equatable {
    var id = ""
    var name = ""
  }

  struct Expense: Model, Equatable {
    var id = ""
    var payee = ""
    var notes = ""
    var dollars = 0
    var folder: Reference<Folder>?

    static var deleteRules: [DeleteRule<Expense>] { [.cascade(\.folder)] }
  }

  /// The one migration that the app had shipped.
  static let shipped = Migration("Shop becomes payee") {
    try $0.rename(property: "shop", to: "payee", in: "Expense")
  }

  private static let fixtures = projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures")
  private(set) var log: [Save]

  init() throws {
    log = try JSONDecoder().decode(
      [Save].self, from: Data(contentsOf: Self.fixtures.appending(path: "Version2Server.json")))
  }

  /// A folder with a copy of the device's store.
  static func deviceFolder() throws -> Scratch {
    let scratch = try Scratch()
    try FileManager.default.copyItem(
      at: fixtures.appending(path: "Version2Device.sqlite"), to: scratch["store"])
    return scratch
  }

  func sync(_ ledger: SyncLedger) async throws {
    try await ledger.use(account: "file")
    let seen = try await ledger.state().flatMap { Int(String(decoding: $0, as: UTF8.self)) } ?? 0
    try await ledger.receive(log[seen...].map { latest($0.name) }, state: Data("\(log.count)".utf8))
    while case let records = try await ledger.pending(limit: 99, bytes: 1 << 20), !records.isEmpty {
      for record in records where record.version == latest(record.name).version {
        log.append(Save(name: record.name, payload: record.payload))
      }
      try await ledger.receive(records.map { latest($0.name) })
    }
  }

  private func latest(_ name: String) -> SyncRecord {
    let place = log.lastIndex { $0.name == name }
    return SyncRecord(
      name: name, payload: place.map { log[$0].payload } ?? Data(),
      version: place.map { Data("\($0)".utf8) })
  }
}
