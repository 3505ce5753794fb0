import Foundation

/// One piece of an asset. Assets are stored and sent in these, so that little is in memory at once.
package struct AssetChunk: Hashable, Sendable {
  /// The bytes in each chunk but an asset's last. It is part of the file format.
  package static let fullSize: Int = 512 << 10

  package let asset: StoredAsset
  package let number: Int

  package var start: Int { number * AssetChunk.fullSize }
  package var end: Int { min(start + AssetChunk.fullSize, asset.size) }
  package var name: String { "\(asset.id.uuidString.lowercased())-\(number)" }

  /// A checksum that also shows if the bytes are another chunk's.
  package func sum(of bytes: ArraySlice<UInt8>) -> UInt64 {
    checksum(of: bytes, after: checksum(of: ArraySlice(name.utf8)))
  }
}

extension StoredAsset {
  /// The id, as the tables have it.
  package var key: SQLValue { .text(id.uuidString) }

  /// Reads an id and a size from the start of a row.
  package init?(row: [SQLValue]) {
    guard let id = row[0].text.flatMap(UUID.init), let size = row[1].integer else { return nil }
    self.init(id: id, size: Int(size))
  }

  /// The chunks that follow so many bytes, in order.
  package func chunks(after bytes: Int = 0) -> [AssetChunk] {
    let count: Int = (size + AssetChunk.fullSize - 1) / AssetChunk.fullSize
    let first: Int = bytes < size ? max(bytes, 0) / AssetChunk.fullSize : count
    return (first..<count).map { AssetChunk(asset: self, number: $0) }
  }
}

/// The assets that a store knows of, and their bytes. The tables are made when they are first needed.
///
/// An asset is filled from its start, and `stored` says how far. It is *loose* from when a row lets go
/// of it, or from when it is added, until a row takes it. That is only a hint: see `AssetSweep`.
package struct AssetTable {
  package static let assets: String = "\(TableLayout.prefix)assets"
  static let chunks: String = "\(TableLayout.prefix)chunks"
  /// Its one row has the time of the last sweep.
  static let sweep: String = "\(TableLayout.prefix)sweep"

  let connection: Connection

  package init(on connection: Connection) { self.connection = connection }

  package func exists() throws -> Bool { try connection.hasTable(AssetTable.sweep) }

  package func isEmpty() throws -> Bool {
    try !exists() || !connection.hasRows(in: AssetTable.assets)
  }

  package func create() throws {
    guard try !exists() else { return }
    let assets: String = AssetTable.assets
    try connection.execute(
      """
      CREATE TABLE \(assets) (id TEXT PRIMARY KEY, size INTEGER, stored INTEGER, looseSince INTEGER)
        WITHOUT ROWID;
      CREATE INDEX \(assets)_incomplete ON \(assets) (size, id) WHERE stored < size;
      CREATE INDEX \(assets)_loose ON \(assets) (looseSince) WHERE looseSince NOTNULL;
      CREATE TABLE \(AssetTable.chunks) (asset TEXT, number INTEGER, sum INTEGER, bytes BLOB,
        UNIQUE (asset, number));
      CREATE TABLE \(AssetTable.sweep) (time INTEGER);
      INSERT INTO \(AssetTable.sweep) VALUES (0);
      """)
  }

  /// How many of the asset's bytes are here. Nil if the store does not know it.
  package func storedSize(of asset: StoredAsset) throws -> Int? {
    guard try exists() else { return nil }
    let sql = "SELECT stored FROM \(AssetTable.assets) WHERE id = ? AND size = ?"
    return try connection.integer(sql, [asset.key, .integer(Int64(asset.size))]).map(Int.init)
  }

  /// Notes that something has the asset. If the store did not know it, it has no bytes yet.
  package func take(_ asset: StoredAsset) throws {
    try create()
    try connection.run(
      """
      INSERT INTO \(AssetTable.assets) VALUES (?, ?, 0, NULL) \
      ON CONFLICT DO UPDATE SET looseSince = NULL WHERE looseSince NOTNULL
      """, [asset.key, .integer(Int64(asset.size))])
  }

  func loosen(_ asset: StoredAsset, at time: Int64) throws {
    guard try exists() else { return }
    try connection.run(
      "UPDATE \(AssetTable.assets) SET looseSince = ? WHERE id = ?", [.integer(time), asset.key])
  }

  /// Stores a chunk if it is the next that its asset lacks, and returns whether it was.
  @discardableResult
  package func append(_ bytes: [UInt8], as chunk: AssetChunk) throws -> Bool {
    guard try storedSize(of: chunk.asset) == chunk.start else { return false }
    let sum = Int64(bitPattern: chunk.sum(of: bytes[...]))
    try connection.run(
      "REPLACE INTO \(AssetTable.chunks) VALUES (?, ?, ?, ?)",
      [chunk.asset.key, .integer(Int64(chunk.number)), .integer(sum), .blob(bytes)])
    try connection.run(
      "UPDATE \(AssetTable.assets) SET stored = ? WHERE id = ?",
      [.integer(Int64(chunk.end)), chunk.asset.key])
    return true
  }

  /// Reads a chunk that the store has. Throws `damaged` unless it is as it was stored.
  package func bytes(of chunk: AssetChunk) throws -> [UInt8] {
    let row: [SQLValue]? = try connection.first(
      "SELECT sum, bytes FROM \(AssetTable.chunks) WHERE asset = ? AND number = ?",
      [chunk.asset.key, .integer(Int64(chunk.number))])
    guard let bytes = row?[1].blob, row?[0].integer == Int64(bitPattern: chunk.sum(of: bytes[...]))
    else {
      throw RosterError(.damaged, "The asset \(chunk.asset.id) in \(connection.path) is damaged.")
    }
    return bytes
  }

  /// Every asset, with how much of it is here and since when it is loose.
  func all() throws -> [(asset: StoredAsset, stored: Int, looseSince: Int64?)] {
    guard try exists() else { return [] }
    return try connection.rows("SELECT * FROM \(AssetTable.assets)").compactMap { row in
      StoredAsset(row: row).map { ($0, Int(row[2].integer ?? 0), row[3].integer) }
    }
  }

  /// Forgets an asset at once. Its chunks stay until `deleteStrayChunks`.
  func forget(_ asset: StoredAsset) throws {
    try connection.run("DELETE FROM \(AssetTable.assets) WHERE id = ?", [asset.key])
  }

  /// The row keys of the chunks whose asset has been forgotten.
  func strayChunks() throws -> [SQLValue] {
    guard try exists() else { return [] }
    return try connection.rows("SELECT rowid FROM \(AssetTable.chunks) WHERE \(Self.sqlIsStray)")
      .map { $0[0] }
  }

  /// Deletes those of some chunks that are still stray.
  func deleteStrayChunks(_ keys: some Sequence<SQLValue>) throws {
    for key in keys {
      try connection.run(
        "DELETE FROM \(AssetTable.chunks) WHERE rowid = ? AND \(Self.sqlIsStray)", [key])
    }
  }

  private static let sqlIsStray: String = "asset NOT IN (SELECT id FROM \(assets))"
}
