import Foundation

extension ModelController {
  /// Stores some bytes, and returns the value that stands for them in a row.
  ///
  /// Save that in a row within a day. Until then, `compact()` would remove it.
  ///
  /// - Throws: `limitExceeded` past 2 GiB.
  public func addAsset(_ data: Data) async throws -> StoredAsset {
    try await database.addAsset(size: data.count) { chunk in
      Array(data.dropFirst(chunk.start).prefix(AssetChunk.fullSize))
    }
  }

  /// Copies a file into the store, a few megabytes at a time, so that other writes go on meanwhile.
  /// If the task is cancelled, nothing is added.
  ///
  /// - Throws: `notFound` if there is no such file. `cannotOpen` if it is a folder, or may not be
  ///   read. `limitExceeded` past 2 GiB. `inputOutput` if it changes while it is read.
  public func addAsset(contentsOf file: URL) async throws -> StoredAsset {
    let source: AssetFile = try await database.onReadingThread { [store = database.file] in
      try AssetFile(file, for: store)
    }
    return try await database.addAsset(size: source.size, source.bytes)
  }

  /// An asset's bytes. If they are not on this device yet, the store's synchronizer fetches them first.
  ///
  /// - Throws: `notFetched` if they cannot be fetched now. `notFound` if the store does not know the
  ///   asset. `damaged` if its bytes have changed.
  public func data(of asset: StoredAsset) async throws -> Data {
    try await database.fetch(asset)
    return try await database.readUntilCancelled { reader in
      var data = Data(capacity: asset.size)
      try reader.read(asset) { data.append(contentsOf: $0) }
      return data
    }
  }

  /// Writes an asset's bytes to a file, with little memory. A file that is already there is replaced
  /// only by a complete copy.
  ///
  /// - Throws: As `data(of:)` does, and `cannotOpen` if the file cannot be written.
  public func export(_ asset: StoredAsset, to file: URL) async throws {
    try await database.fetch(asset)
    try await database.readUntilCancelled { [store = database.file] reader in
      let draft = try DraftFile(for: file, from: store)
      try reader.read(asset) { try draft.append(Data($0)) }
      try draft.moveIntoPlace()
    }
  }

  package var assetUsers: AssetUsers { database.catalog.assetUsers }
}

extension Database {
  /// It keeps one write of an asset's bytes short.
  static let chunksPerWrite: Int = 8

  func changeAssets(_ body: @escaping @Sendable (AssetTable) throws -> Void) async throws {
    try await onWriter { try $0.write { try body(AssetTable(on: $0.connection)) } }
  }

  /// Returns once all of an asset's bytes are in the store.
  func fetch(_ asset: StoredAsset) async throws {
    let stored: Int? = try await readUntilCancelled {
      try AssetTable(on: $0.connection).storedSize(of: asset)
    }
    guard let stored else { throw RosterError(unknown: asset) }
    guard stored < asset.size else { return }
    guard let fetcher = catalog.assetUsers.fetchers.current.last else {
      throw RosterError(notFetched: asset, because: "This controller has no synchronizer.")
    }
    do {
      try await fetcher.fetch(asset)
    } catch  where !(error is CancellationError || error is RosterError) {
      throw RosterError(notFetched: asset, because: "\(error)")
    }
  }

  fileprivate func addAsset(size: Int, _ read: @escaping @Sendable (AssetChunk) throws -> [UInt8])
    async throws -> StoredAsset
  {
    guard size <= Limits.assetSize else {
      throw RosterError(
        .limitExceeded,
        "\(size) bytes are past the limit of \(Limits.assetSize >> 30) GiB for an asset.")
    }
    let asset = StoredAsset(id: UUID(), size: size)
    let hold = AssetUsers.Hold(of: [asset], by: catalog.assetUsers)
    defer { withExtendedLifetime(hold) {} }
    var rest = ArraySlice<AssetChunk>(asset.chunks())
    do {
      repeat {
        try Task.checkCancellation()
        let batch: ArraySlice<AssetChunk> = rest.prefix(Database.chunksPerWrite)
        try await append(batch, of: asset, read)
        rest = rest.dropFirst(batch.count)
        // Another process looks for the lock every millisecond.
        if !rest.isEmpty { try await Task.sleep(for: .milliseconds(2)) }
      } while !rest.isEmpty
    } catch {
      // On a full disk this may fail too. The asset is loose, so a later sweep removes it.
      try? await changeAssets { try $0.forget(asset) }
      try? await AssetSweep.deleteStrayChunks(in: self)
      throw error
    }
    return asset
  }

  private func append(
    _ chunks: ArraySlice<AssetChunk>, of asset: StoredAsset,
    _ read: @escaping @Sendable (AssetChunk) throws -> [UInt8]
  ) async throws {
    // A slow file must not hold up the writer.
    let contents: [[UInt8]] = try await onReadingThread { try chunks.map(read) }
    try await changeAssets { [catalog] table in
      if chunks.startIndex == 0 {
        try table.take(asset)
        try table.loosen(asset, at: catalog.options.now())
      }
      for (chunk, bytes) in zip(chunks, contents) where try !table.append(bytes, as: chunk) {
        throw RosterError(
          .notFound, "The store was restored or compacted while an asset was added. Add it again.")
      }
    }
  }
}

extension ReadContext {
  fileprivate func read(_ asset: StoredAsset, _ body: ([UInt8]) throws -> Void) throws {
    let table = AssetTable(on: connection)
    guard try table.storedSize(of: asset) == asset.size else { throw RosterError(unknown: asset) }
    for chunk in asset.chunks() {
      try connection.checkForStop()
      try releasingTemporaries { try body(table.bytes(of: chunk)) }
    }
  }
}

extension RosterError {
  init(notFetched asset: StoredAsset, because cause: String) {
    self.init(
      .notFetched,
      "The asset \(asset.id) is not on this device yet, and cannot be fetched. \(cause)")
  }

  fileprivate init(unknown asset: StoredAsset) {
    self.init(
      .notFound,
      "This store has no asset \(asset.id). It is another store's, or was removed while no row had it."
    )
  }
}
