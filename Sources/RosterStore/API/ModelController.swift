import Foundation

/// Adds, totals, fetches, saves and deletes plain structs, kept in SQLite.
///
/// Writes run one at a time, in the order in which they were awaited. A write that has been asked
/// for finishes even if its task is cancelled. Reads run beside the writes, and a read throws
/// `CancellationError` if its task is cancelled.
///
/// Each call lists the `RosterError` codes that are particular to it. Any call can also throw:
///
/// - `busy`, `diskFull`, `readOnly`, `cannotOpen`, `inputOutput`, `damaged` or `sqlite`, if the
///   storage fails.
/// - `newerStore`, if a newer version of the app has changed the store since it was opened.
/// - `closed` or `suspended`, after `close()` or `suspend()`.
/// - `unregisteredModel`, for a model that the controller was not opened with.
/// - `misuse`, if it is called from inside this controller's `write`.
public final class ModelController: Sendable {
  let database: Database

  /// Opens the store. It is created if it does not exist, and migrated if the models have changed.
  ///
  /// ```swift
  /// let models = try await ModelController(.file(url), models: [Product.self])
  /// ```
  ///
  /// - Throws: `invalidModel` if a model cannot be stored as it is declared. `notAStore` if the
  ///   file is something else. `newerStore` if a newer version has written it. `needsMigration` if
  ///   the models have changed in a way that takes a `Migration`. `duplicate` or `missingReference`
  ///   if the stored rows do not meet a new unique key or required reference. `misuse` if two
  ///   migrations have the same name. The error of a migration that fails.
  public convenience init(
    _ location: StoreLocation, models: [any Model.Type], migrations: [Migration] = [],
    durability: Durability = .full
  ) async throws {
    try await self.init {
      try Database(
        location, models: models, migrations: migrations,
        options: StoreOptions(durability: durability))
    }
  }

  /// Opens an existing store only to read it, as a widget does. Writes throw `readOnly`.
  ///
  /// A model may leave out any of the stored properties. It may also declare a sort or a search for
  /// which the file has no index: queries then work that out from the rows.
  ///
  /// - Throws: `needsMigration` if the store lacks a model's property, or has not had all of
  ///   `migrations`.
  public convenience init(
    reading location: StoreLocation, models: [any Model.Type], migrations: [Migration] = []
  ) async throws {
    var options = StoreOptions(durability: .relaxed)
    options.onlyReads = true
    try await self.init { [options] in
      try Database(location, models: models, migrations: migrations, options: options)
    }
  }

  private init(opening open: @escaping @Sendable () throws -> Database) async throws {
    let opening = Handover<Database>()
    DispatchQueue(label: "Roster.open", qos: .userInitiated).async { opening.finish(with: open) }
    database = try await opening.value()
  }

  /// Opens the store and blocks until it is ready, for an app's start-up.
  public convenience init(
    _ location: StoreLocation, models: [any Model.Type], migrations: [Migration] = [],
    durability: Durability = .full
  ) throws {
    try self.init(
      location, models: models, migrations: migrations,
      options: StoreOptions(durability: durability))
  }

  package init(
    _ location: StoreLocation, models: [any Model.Type], migrations: [Migration] = [],
    options: StoreOptions
  ) throws {
    database = try Database(location, models: models, migrations: migrations, options: options)
  }

  deinit { database.stop(forGood: true) {} }

  /// Runs `body` as one transaction: all of its writes are stored, or none if it throws. Lists see
  /// them as one change.
  ///
  /// ```swift
  /// try await models.write { transaction in
  ///   try transaction.delete(Product.self, where: #Predicate { $0.price == 0 })
  ///   try transaction.add(Product(name: "Kettle", price: 30))
  /// }
  /// ```
  ///
  /// - Throws: Any error from `body`. `missingReference` if, when `body` returns, a row that it has
  ///   written refers to one that is not stored. `misuse` if `body` calls the controller, where it
  ///   should call the transaction.
  @discardableResult
  public func write<T: Sendable>(_ body: @Sendable (StoreTransaction) throws -> T) async throws -> T
  {
    try await write(isOneCall: false) { transaction in
      try database.writer.markingTasks { try body(transaction) }
    }
  }

  /// Like `write`, but blocks the caller.
  @discardableResult
  public func writeAndWait<T>(_ body: (StoreTransaction) throws -> T) throws -> T {
    try database.writeAndWait { writer in
      try database.writer.markingTasks { try StoreTransaction.write(in: writer, body) }
    }
  }

  /// Runs `body` on one committed state of the store, so that its results agree with each other
  /// whatever is written meanwhile.
  ///
  /// ```swift
  /// let (count, worth) = try await models.read { transaction in
  ///   (try transaction.total(Product.self), try transaction.sum(of: \Product.price))
  /// }
  /// ```
  ///
  /// - Throws: Any error from `body`. `misuse` if `body` writes. `CancellationError` if the task is
  ///   cancelled, which stops the read.
  public func read<T: Sendable>(_ body: @Sendable (StoreTransaction) throws -> T) async throws -> T
  {
    try await lending(body) { body in
      try await database.readUntilCancelled { try StoreTransaction.read(in: $0, body) }
    }
  }

  /// Like `read`, but a cancelled task does not wait for `body` to stop. That matters where it cannot
  /// stop at once, as while SQLite sorts a million rows.
  func readAbandonably<T: Sendable>(_ body: @escaping @Sendable (StoreTransaction) throws -> T)
    async throws -> T
  {
    try await database.readUntilCancelled(isAbandonable: true) {
      try StoreTransaction.read(in: $0, body)
    }
  }

  /// Like `read`, but blocks the caller.
  public func readAndWait<T>(_ body: (StoreTransaction) throws -> T) throws -> T {
    try database.read { try StoreTransaction.read(in: $0, body) }
  }

  /// Gives unused space back to the system, and erases every byte of deleted or replaced values
  /// from the store's files, including its logs. Throws `busy` if a long read prevents that.
  public func compact() async throws { try await database.onWriter { try $0.compact() } }

  /// Finishes the writes already asked for and lets go of the file. Later calls throw.
  public func close() async throws {
    try await database.outlastOrigin()
    await stop(forGood: true)
  }

  /// Closes the controller, and removes every file of the store. If another controller or process
  /// has the store open, this throws `busy`, and the controller stays usable.
  public func erase() async throws {
    try database.writer.checkMayWrite()
    try await database.outlastOrigin()
    let wasOpen: Bool = database.isOpen
    // Only suspend for now, so that the controller can carry on if the files cannot be removed.
    await stop(forGood: false)
    do {
      try await database.onReadingThread { [file = database.file] in try file.erase() }
    } catch {
      if wasOpen { resume() }
      throw error
    }
    await stop(forGood: true)
  }

  /// Finishes the writes already asked for, stops the reads that are running, and releases every
  /// lock on the file, as iOS requires of a file in a shared container. Until `resume()`, calls
  /// throw and lists stand still.
  public func suspend() async { await stop(forGood: false) }

  /// Ends a suspension. Lists catch up with whatever was written meanwhile.
  public func resume() { database.resume() }

  private func stop(forGood: Bool) async {
    let stopping = Handover<Void>()
    database.stop(forGood: forGood) { stopping.finish {} }
    try? await stopping.value()
  }

  /// Like `write`, for a `body` that catches no error from the transaction. Any failure then rolls
  /// back the whole write, so its calls need no savepoints.
  package func writeOnce<T: Sendable>(_ body: @Sendable (StoreTransaction) throws -> T) async throws
    -> T
  {
    try await write(isOneCall: true, body)
  }

  private func write<T: Sendable>(
    isOneCall: Bool, _ body: @Sendable (StoreTransaction) throws -> T
  ) async throws -> T {
    // A task-local value, so it has to be read here and not on the writer's queue.
    let followers: [any WriteFollower] = Writer.followers.get()
    return try await lending(body) { body in
      try await database.onWriter { writer in
        try writer.write(followers: followers) {
          try StoreTransaction.write(in: $0, isOneCall: isOneCall, body)
        }
      }
    }
  }
}

extension Database {
  /// Opens a store with every registered feature.
  fileprivate convenience init(
    _ location: StoreLocation, models: [any Model.Type], migrations: [Migration],
    options: StoreOptions
  ) throws {
    let upgrader = Upgrader(migrations: migrations)
    let names: [String] = upgrader.migrations.map(\.name)
    var options: StoreOptions = options
    if options.build == nil, !options.onlyReads {
      options.build = BuildIdentity.of(models: models, migrations: names)
    }
    let catalog = try Catalog(
      models: models, migrationNames: names, features: registeredFeatures, options: options)
    try self.init(location, catalog: catalog, upgrader: upgrader)
  }
}

/// Lets `use` pass the non-escaping closure `body` to another thread, and await it there.
///
/// `withoutActuallyEscaping` traps if anything still holds `body` when it returns, and a dispatch
/// queue releases its block only after the block has resumed the caller. So the block holds a box
/// with `body` in it, and the box is emptied before this returns.
private func lending<T: Sendable>(
  isolation: isolated (any Actor)? = #isolation, _ body: @Sendable (StoreTransaction) throws -> T,
  _ use: @Sendable (@escaping @Sendable (StoreTransaction) throws -> T) async throws -> T
) async throws -> T {
  try await withoutActuallyEscaping(body) { body in
    // Capturing `isolation` keeps this closure on the caller's actor, and so keeps writes in order.
    _ = isolation
    let box = Locked<(@Sendable (StoreTransaction) throws -> T)?>(body)
    defer { box.withLock { $0 = nil } }
    return try await use { transaction in
      guard let body = box.current else { throw CancellationError() }
      return try body(transaction)
    }
  }
}
