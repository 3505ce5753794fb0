/// Keeps the bytes of each `StoredAsset` for as long as something has it.
struct Assets: Feature {
  init(tables: [String: Table], on connection: Connection) {}

  func observer(of reader: ReadContext) -> (any RowObserver)? { AssetWatcher() }

  func forgetOldValues(in reader: ReadContext) throws {
    let table = AssetTable(on: reader.connection)
    for (asset, _) in try AssetSweep(in: reader).unused { try table.forget(asset) }
    try table.deleteStrayChunks(table.strayChunks())
  }

  func needsTidying(in reader: ReadContext) throws -> Bool { try AssetSweep.isDue(in: reader) }

  static func tidy(_ database: Database) async throws { try await AssetSweep.run(in: database) }

  // MARK: Backups

  static func willBackUp(_ database: Database) async throws {
    let lacking: [StoredAsset] = try await database.readUntilCancelled(incompleteAssetsOfRows)
    for asset in lacking { try await database.fetch(asset) }
  }

  /// A row may have arrived since `willBackUp`.
  func check(backup: ReadContext) throws {
    guard let asset = try Assets.incompleteAssetsOfRows(in: backup).first else { return }
    throw RosterError(notFetched: asset, because: "Its row has only just arrived. Try again.")
  }

  /// Copies the bytes that the store lacks.
  func merge(_ backup: ReadContext, with writer: WriteContext) throws {
    let source = AssetTable(on: backup.connection)
    let target = AssetTable(on: writer.connection)
    for (asset, stored, _) in try source.all() {
      try target.take(asset)
      for chunk in asset.chunks(after: try target.storedSize(of: asset) ?? asset.size)
      where chunk.end <= stored {
        try target.append(source.bytes(of: chunk), as: chunk)
      }
    }
  }

  @Sendable private static func incompleteAssetsOfRows(in reader: ReadContext) throws
    -> [StoredAsset]
  {
    let incomplete: [StoredAsset] = try AssetTable(on: reader.connection).all()
      .filter { $0.stored < $0.asset.size }.map(\.asset)
    guard !incomplete.isEmpty else { return [] }
    var inRows: Set<StoredAsset> = []
    for layout in try reader.catalog.layouts(on: reader.connection).values {
      for column in layout.columns where column.kind == .json {
        let sql = "SELECT \(column.name.quoted) FROM \(layout.name.quoted)"
        inRows.formUnion(try reader.connection.assets(in: sql))
      }
    }
    return incomplete.filter(inRows.contains)
  }
}
