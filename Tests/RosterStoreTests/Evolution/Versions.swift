import Foundation
import RosterStore
import TestSupport
import Testing

/// One version of the model named "Item".
protocol ItemVersion: Model, Equatable {}
extension ItemVersion { static var modelName: String { "Item" } }

/// One version of the model named "Shelf".
protocol ShelfVersion: Model, Equatable {}
extension ShelfVersion { static var modelName: String { "Shelf" } }

/// One store, opened by one version of an app after another.
struct Versions {
  let scratch: Scratch
  var url: URL { scratch["store"] }

  init() throws { scratch = try Scratch() }

  func open(_ models: [any Model.Type], _ migrations: [Migration] = []) throws -> ModelController {
    try ModelController(.file(url), models: models, migrations: migrations, durability: .relaxed)
  }

  func seed(_ rows: any Model...) async throws {
    let store = try open(rows.map { type(of: $0) })
    try await store.write { transaction in for row in rows { try transaction.add(row) } }
    try await store.close()
  }

  /// Opens the store with this version, and reads every row.
  func rows<M: Model>(
    _ type: M.Type, beside others: [any Model.Type] = [], _ migrations: Migration...
  ) async throws -> [M] {
    let store = try open([type] + others, migrations)
    let rows = try await store.fetch(type)
    try await store.close()
    #expect(try sql("PRAGMA integrity_check") == "ok")
    return rows
  }

  @discardableResult func sql(_ sql: String) throws -> String { try shell(url, sql) }

  /// Expects opening to throw, and to leave every byte of the file as it was.
  func expectRefusal(
    _ code: RosterError.Code = .needsMigration, _ models: [any Model.Type],
    _ migrations: [Migration] = [], naming words: String...,
    sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    let before = try Data(contentsOf: url)
    let error = #expect(throws: RosterError.self, sourceLocation: sourceLocation) {
      try open(models, migrations)
    }
    #expect(error?.code == code, "\(error as Any)", sourceLocation: sourceLocation)
    for word in words {
      #expect(error?.description.contains(word) == true, sourceLocation: sourceLocation)
    }
    #expect(try Data(contentsOf: url) == before, sourceLocation: sourceLocation)
  }
}
