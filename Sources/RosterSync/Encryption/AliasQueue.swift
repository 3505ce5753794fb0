import RosterStore

/// Many unsent rows, lined up in the order of their aliases.
///
/// A server keeps its records in a tree, by name. Aliases are random, so each batch that was in the order
/// of the true names would change the whole tree. CouchDB then takes three times as long.
struct AliasQueue: Sendable {
  /// How many rows are lined up at once. Each takes about 100 bytes.
  static let capacity: Int = 200_000

  private(set) var names: ArraySlice<String> = []
  /// The greatest true name that was lined up. A pass through the rows goes on after it.
  private(set) var end: String = ""

  init() {}

  /// `unsent` is in the order of the true names.
  init(_ unsent: [String], cipher: Cipher) throws {
    // Fifteen bytes of an alias fit in a string without taking any more memory.
    let aliases: [String] = try unsent.map { String(try cipher.alias(of: $0).prefix(15)) }
    names = unsent.indices.sorted { aliases[$0] < aliases[$1] }.map { unsent[$0] }[...]
    end = unsent.last ?? ""
  }

  mutating func remove(first count: Int) { names = names.dropFirst(count) }
}

extension SyncLedger {
  /// Lines up the rows after `start`, if there is a key and they would take several batches.
  func lineUp(after start: String, batchSize: Int) async throws {
    guard let cipher, queue.current.names.isEmpty else { return }
    let names: [String] = try await controller.readSync { [scope] connection in
      func unsent(limit: Int) throws -> (names: [String], turn: Entry.Turn) {
        try connection.unsent(in: scope, limit: limit, after: start, sparing: sparing)
      }
      // Deletes have an order of their own.
      guard try unsent(limit: 1).turn == .first else { return [] }
      return try unsent(limit: AliasQueue.capacity).names
    }
    if names.count > batchSize { queue.exchange(try AliasQueue(names, cipher: cipher)) }
  }
}
