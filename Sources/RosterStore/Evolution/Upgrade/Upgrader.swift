/// Decides when a store is upgraded.
///
/// A store opens without its upgrade if the program only reads, if the upgrade can wait for the
/// first write, or if the file cannot be written and can be read as it is. It opens without even a
/// check if this build has checked it before.
struct Upgrader: StoreUpgrader {
  /// Without the marker.
  let migrations: [Migration]
  /// How many of them stand before `Migration.marker`. Nil if there is none.
  let markerPlace: Int?

  init(migrations: [Migration]) {
    self.migrations = migrations.filter { !$0.isMarker }
    markerPlace = migrations.firstIndex(where: \.isMarker)
  }

  func prepare(_ context: ReadContext) throws -> Bool {
    let catalog: Catalog = context.catalog
    let connection: Connection = context.connection
    let builds = CheckedBuilds(connection: connection)
    if catalog.listingNumber == 0 {
      let isTrusted: Bool = try connection.transaction(writing: false) {
        guard let version = try catalog.options.build.flatMap(builds.checkedVersion) else {
          return false
        }
        return try catalog.trustLayouts(on: connection, at: version)
      }
      if isTrusted { return true }
      try catalog.examineModels()
    }
    let dataVersion: Int64? = try connection.integer("PRAGMA data_version")
    guard try check(context) else { return false }
    if let build = catalog.options.build, !catalog.onlyReads {
      builds.note(build, checkedSince: dataVersion)
    }
    return true
  }

  /// Checks every model, and upgrades the file unless that has to wait. Returns false if it does.
  private func check(_ context: ReadContext) throws -> Bool {
    let upgrade = Upgrade(reader: context, migrations: migrations, markerPlace: markerPlace)
    if context.catalog.onlyReads {
      try upgrade.checkSpecimens()
      return true
    }
    do {
      if try upgrade.canWait() { return false }
      try upgrade.run()
      return true
    } catch let error as RosterError where [.readOnly, .diskFull].contains(error.code) {
      try upgrade.checkReadable(despite: error)
      return false
    }
  }

  func upgrade(_ context: ReadContext) throws {
    try Upgrade(reader: context, migrations: migrations, markerPlace: markerPlace).run()
  }
}
