import Foundation
import Observation
import Roster

/// Opens the store, and says how far it has got.
@MainActor @Observable public final class OpeningModel {
  public private(set) var status: Status = Status(.loading(nil), "Opening")

  /// Nil if it fails, and `status` then says why.
  func open(_ options: Options) async -> Library? {
    do {
      let models = try await ModelController.library(
        at: options.location, isSynced: options.server != nil)
      try await models.fill(to: options.rows) { done in
        status = Status(
          .loading(Double(done) / Double(options.rows)), "Adding Entries",
          "\(done.formatted()) of \(options.rows.formatted())")
      }
      let library = Library(models)
      if let server = options.server { try await library.sync(through: server, key: options.key) }
      return library
    } catch {
      status = Status(.failed, "Cannot Open the List", "\(error)")
      return nil
    }
  }
}
