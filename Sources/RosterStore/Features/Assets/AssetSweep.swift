import Foundation

/// Finds the assets that nothing has any more.
///
/// It reads every table that may name one. A count kept by the writer would miss migrations, other
/// tools and sync's own tables, and a wrong count would lose a photo.
struct AssetSweep: Sendable {
  private static let hour: Int64 = 3_600_000
  /// How long an unused asset stays: a form may be about to save it, or another process to undo.
  private static let day: Int64 = 24 * hour

  /// The assets that nothing has, each with the time since which it is known to be loose.
  private(set) var unused: [StoredAsset: Int64?] = [:]
  /// Those that are marked as loose, though something in the file has them.
  private var stillUsed: [StoredAsset] = []

  /// - Complexity: O(n) in the size of the tables, if the store has any asset.
  init(in reader: ReadContext) throws {
    let connection: Connection = reader.connection
    let table = AssetTable(on: connection)
    guard try !table.isEmpty() else { return }
    let sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"
    let names: [String] = try connection.rows(sql).compactMap { $0[0].text }
      .filter { !$0.hasPrefix(TableLayout.prefix) && !$0.hasPrefix("sqlite_") }
    var used: Set<UUID> = []
    for name in names + reader.features.flatMap(\.tablesOfKeptValues) {
      used.formUnion(try connection.assets(in: "SELECT * FROM \(name.quoted)").map(\.id))
    }
    let held: Set<UUID> = reader.catalog.assetUsers.heldIDs
    for (asset, _, looseSince) in try table.all() {
      if used.contains(asset.id) {
        if looseSince != nil { stillUsed.append(asset) }
      } else if !held.contains(asset.id) {
        unused[asset] = .some(looseSince)
      }
    }
  }

  /// Once a day, or once an hour while some asset has been loose for a day.
  static func isDue(in reader: ReadContext) throws -> Bool {
    let connection: Connection = reader.connection
    guard try AssetTable(on: connection).exists(),
      try connection.hasRows(in: AssetTable.assets) || connection.hasRows(in: AssetTable.chunks)
    else { return false }
    let now: Int64 = reader.catalog.options.now()
    let last: Int64 = try connection.integer("SELECT time FROM \(AssetTable.sweep)") ?? 0
    // A clock that has been set back counts as time that has passed.
    let elapsed: UInt64 = (now &- last).magnitude
    guard elapsed < day else { return true }
    let sql = "SELECT 1 FROM \(AssetTable.assets) WHERE looseSince <= ?"
    return try elapsed >= hour && connection.first(sql, [.integer(now - day)]) != nil
  }

  /// Removes the assets that have been unused for a day. It reads beside the writer, and deletes in
  /// short writes.
  static func run(in database: Database) async throws {
    let sweep: AssetSweep = try await database.readUntilCancelled(AssetSweep.init)
    let now: Int64 = database.catalog.options.now()
    try await database.changeAssets { try sweep.apply(to: $0, at: now) }
    try await deleteStrayChunks(in: database)
  }

  static func deleteStrayChunks(in database: Database) async throws {
    var stray: ArraySlice<SQLValue> = try await database.onReadingThread {
      try database.read { try AssetTable(on: $0.connection).strayChunks()[...] }
    }
    while !stray.isEmpty {
      let batch: ArraySlice<SQLValue> = stray.prefix(Database.chunksPerWrite)
      try await database.changeAssets { try $0.deleteStrayChunks(batch) }
      stray = stray.dropFirst(batch.count)
      try? await Task.sleep(for: .milliseconds(2))
    }
  }

  private func apply(to table: AssetTable, at now: Int64) throws {
    // A backup without assets may have been restored meanwhile.
    guard try table.exists() else { return }
    try table.connection.run("UPDATE \(AssetTable.sweep) SET time = ?", [.integer(now)])
    for asset in stillUsed { try table.take(asset) }
    for (asset, looseSince) in unused {
      guard let looseSince else {
        try table.loosen(asset, at: now)
        continue
      }
      guard looseSince <= now - AssetSweep.day else { continue }
      // If a row has taken it since the tables were read, its time has changed.
      try table.connection.run(
        "DELETE FROM \(AssetTable.assets) WHERE id = ? AND looseSince = ?",
        [asset.key, .integer(looseSince)])
    }
  }
}
