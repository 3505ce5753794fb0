import Foundation
import RosterStore
import RosterSync

/// The models and rows of the fixtures of version 3, beside those of `Version1` and `Version2`. Like the
/// files, they never change.
enum Version3 {
  struct Label: Model, Equatable {
    var id = ""
    var uses = 0

    static var summaries: [ModelSummary<Label>] { [.count(\.uses, of: \Page.labels)] }
  }

  struct Scan: Codable, Equatable {
    var name = ""
    var image: StoredAsset?
  }

  struct Page: Model, Equatable, TextSearchable {
    var id = ""
    var title = ""
    var body = ""
    var likes = 0
    var cents = 0
    var labels: Set<Reference<Label>> = []
    var photo: StoredAsset?
    var scans: [Scan] = []

    static var searchedProperties: [PartialKeyPath<Page>] { [\.title, \.body] }
    static var mergeRules: [MergeRule<Page>] { [.counter(\.likes)] }
  }

  /// That of Version3SealedServer.json.
  static var key: SyncKey { get throws { try SyncKey(data: Data(0..<32)) } }
  static var synced: [any Model.Type] { Version2.synced + [Label.self, Page.self] }

  /// The server has the first two. The store has the first and the last, which takes two chunks.
  static let sentPhoto = Data("A sent photo".utf8)
  static let unfetchedPhoto = Data("Another device's photo".utf8)
  static let unsentScan = Data((0...512 << 10).map { UInt8($0 % 251) })

  static func open(_ url: URL) throws -> ModelController {
    let cents = Migration("Dollars become cents") { migrator in
      struct Price: Model {
        var id = ""
        var cents = 0
      }
      try migrator.transform("Page") { (old: Price) in Price(id: old.id, cents: old.cents * 100) }
    }
    return try ModelController(
      .file(url),
      models: [Version1.Values.self, Version1.Shelf.self, Version1.Tag.self, Version1.Book.self]
        + synced, migrations: [cents])
  }
}

/// What a server holds, as a fixture has it.
struct Version3Server: Codable {
  struct Record: Codable {
    let name: String
    let payload: Data
  }

  let records: [Record]
  let chunks: [String: Data]
}
