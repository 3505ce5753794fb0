import Foundation
import RosterStore
import Testing

struct Cookbook: Model, Equatable {
  var id = UUID()
  var title = ""
}

struct Recipe: Model, Equatable, Sortable, Groupable, TextSearchable {
  var id = UUID()
  var name = ""
  var course = ""
  var rating = 0
  var tag: String?
  var cookbook: Reference<Cookbook>?

  static var defaultSort: [Sort<Recipe>] { [.ascending(\.name)] }
  static var defaultGrouping: Grouping<Recipe> { .by(\.course) }
  static var searchedProperties: [PartialKeyPath<Recipe>] { [\.name, \.course] }
}

func openStore(
  _ models: any Model.Type..., at location: StoreLocation = .temporary, lockWait: Double? = nil
) throws -> ModelController {
  var options = StoreOptions(durability: .relaxed)
  options.lockWait = lockWait ?? options.lockWait
  return try ModelController(location, models: models, options: options)
}

/// Expects a `RosterError` with this code, whose description has each of `words`.
func expectError(
  _ code: RosterError.Code, naming words: String...,
  sourceLocation: SourceLocation = #_sourceLocation,
  isolation: isolated (any Actor)? = #isolation, _ body: () async throws -> Any
) async {
  do {
    _ = try await body()
    Issue.record("Expected \(code), but nothing was thrown", sourceLocation: sourceLocation)
  } catch {
    #expect((error as? RosterError)?.code == code, "\(error)", sourceLocation: sourceLocation)
    for word in words { #expect("\(error)".contains(word), sourceLocation: sourceLocation) }
  }
}
