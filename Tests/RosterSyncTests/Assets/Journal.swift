import Foundation
import Roster

/// The models of the tests of assets and keys.
enum Journal {
  struct Book: Model, Equatable { var id = "book" }

  struct Page: Model, Equatable {
    var id = "page"
    var text = ""
    var photo: StoredAsset?
    var scans: [StoredAsset] = []
    var draft: StoredAsset?
    var book: Reference<Book>?

    static var deleteRules: [DeleteRule<Page>] { [.cascade(\.book)] }
    static var mergeRules: [MergeRule<Page>] { [.local(\.draft)] }
  }

  static let models: [any Model.Type] = [Book.self, Page.self]
  static let day: Int64 = 86_400_000
}

extension Device {
  @discardableResult
  func addPage(_ id: String = "page", photo bytes: Data) async throws -> StoredAsset {
    let photo = try await store.addAsset(bytes)
    try await store.save(Journal.Page(id: id, photo: photo))
    return photo
  }

  /// The bytes of an asset, if they can be read without the server.
  func offlineData(of asset: StoredAsset) async throws -> Data? {
    let reader = try await ModelController(reading: .file(url), models: Journal.models)
    let data = try? await reader.data(of: asset)
    try await reader.close()
    return data
  }
}
