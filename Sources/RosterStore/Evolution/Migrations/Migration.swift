/// A named change to stored data. Runs once per store, in the order given, all or nothing.
public struct Migration: Sendable {
  let name: String
  let steps: @Sendable (Migrator) throws -> Void

  /// The store records the name, so it must never change once the app has shipped.
  public init(_ name: String, _ steps: @escaping @Sendable (Migrator) throws -> Void) {
    self.name = name
    self.steps = steps
  }
}
