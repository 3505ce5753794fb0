/// A named change to stored data. Runs once per store, in the order given, all or nothing.
public struct Migration: Sendable {
  let name: String
  let steps: @Sendable (Migrator) throws -> Void
  private(set) var isMarker: Bool = false

  /// Marks a place among an app's migrations, for the features. It is neither run nor recorded.
  static var marker: Migration {
    var marker = Migration("") { _ in }
    marker.isMarker = true
    return marker
  }

  /// Creates a migration, to pass to a ``ModelController`` when you open the store.
  ///
  /// ```swift
  /// let titles = Migration("Name becomes title") { migrator in
  ///   try migrator.rename(property: "name", to: "title", in: "Recipe")
  /// }
  /// ```
  ///
  /// If `steps` throws while it migrates a store, opening fails and the store is left as it was.
  ///
  /// - Parameters:
  ///   - name: Identifies the migration, and must be unique among the app's migrations. The store
  ///     records it, so it must never change once the app has shipped.
  ///   - steps: Makes the changes. Roster may also call it with a migrator that has no rows, to
  ///     learn its steps, and for each older row that sync receives, so it should have no other effects.
  public init(_ name: String, _ steps: @escaping @Sendable (Migrator) throws -> Void) {
    self.name = name
    self.steps = steps
  }
}
