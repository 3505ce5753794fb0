extension Catalog {
  /// What a program declares, with every kind of derived data.
  convenience init(models: [any Model.Type], migrations: [Migration], onlyReads: Bool) throws {
    try self.init(
      models: models, migrationNames: migrations.map(\.name), onlyReads: onlyReads,
      deriving: Table.derivedKinds, resolve: { try $0.condition(on: $1) })
  }

  /// Declares nothing, so it takes any store as it is.
  static func empty() throws -> Catalog { try Catalog(models: [], migrations: [], onlyReads: true) }
}
