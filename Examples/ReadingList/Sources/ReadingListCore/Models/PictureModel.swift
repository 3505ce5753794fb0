import Foundation
import Observation
import Roster

/// One entry's picture. Its row may arrive from another device before its bytes do.
@MainActor @Observable public final class PictureModel {
  /// Nil while there is no picture, or it has not been read.
  public private(set) var data: Data?
  /// Why the entry's picture is not shown.
  public private(set) var problem: String?
  private let id: Entry.ID
  private let library: Library
  private let row: FetchedRow<Entry>
  /// The asset that `data` is of.
  @ObservationIgnored private var shown: StoredAsset?
  @ObservationIgnored private var tracker: Tracker?

  init(of row: FetchedRow<Entry>, id: Entry.ID, in library: Library) {
    self.id = id
    self.library = library
    self.row = row
    tracker = Tracker { [weak self] in
      // Try again as the bytes come in.
      _ = library.sync?.pendingAssetBytes
      self?.load(row.value?.picture)
    }
  }

  public var hasPicture: Bool { row.value?.picture != nil }

  public func set(contentsOf file: URL) { set { try await $0.addAsset(contentsOf: file) } }
  public func set(_ data: Data) { set { try await $0.addAsset(data) } }
  public func remove() { set { _ in nil } }

  private func set(_ make: @escaping @MainActor (ModelController) async throws -> StoredAsset?) {
    library.attempt { [id, library] in
      let picture: StoredAsset? = try await make(library.models)
      try await library.change("Change Picture") {
        try await $0.update(Entry.self, id: id) { $0.picture = picture }
      }
    }
  }

  private func load(_ picture: StoredAsset?) {
    guard picture != shown || picture == nil else { return }
    Task {
      var bytes: Data?
      var failure: String?
      do {
        if let picture { bytes = try await library.models.data(of: picture) }
      } catch let error as RosterError where error.code == .notFetched {
        failure = "The picture has not arrived yet."
      } catch {
        failure = "\(error)"
      }
      guard picture == row.value?.picture, picture != shown || picture == nil else { return }
      shown = bytes == nil ? nil : picture
      data = bytes
      problem = failure
    }
  }
}
