/// Remembers the stand-ins that lists have given out for rows that they could not read.
///
/// To an app, a stand-in looks like any other model, so the app may save it. The writer has to
/// recognize and refuse it, or its blank values would replace the row's real ones.
final class StandIns: Sendable {
  /// By model and id, a hash of each of the stand-in's values.
  private let given: Locked<[String: [RowID: [Int]]]> = .init([:])

  func note(_ standIn: some Model, in table: Table) {
    guard var values = try? table.coding?.encode(standIn) else { return }
    table.canonicalize(&values)
    given.withLock { $0[table.name, default: [:]][table.id(of: values)] = values.map(\.hashValue) }
  }

  /// Throws if `values` are a stand-in's, perhaps with an edit. `stored` is the row that they
  /// replace.
  func refuse(_ values: [SQLValue], replacing stored: [SQLValue]? = nil, in table: Table) throws {
    let found: [Int]? = given.withLock {
      $0.isEmpty ? nil : $0[table.name]?[table.id(of: values)]
    }
    guard let hashes = found, let coding = table.coding else { return }
    var values: [SQLValue] = values
    table.canonicalize(&values)
    let own: [Int] = values.indices.filter { $0 != table.id && !table.computed.contains($0) }
    let unedited: [Int] = own.filter { values[$0].hashValue == hashes[$0] }
    let edited: [Int] = own.filter { !unedited.contains($0) }
    // First test: the values still have a default that only a stand-in would have. A default such
    // as `UUID()` differs in each `init()`, and stand-ins use the one in `defaults`.
    let fresh: [SQLValue] = try coding.encode(coding.type.init())
    let isMarked: Bool = unedited.contains { column in
      values[column] == coding.defaults[column] && values[column] != stored?[column]
        && !coding.fields[column].codec.isSame(fresh[column], values[column])
    }
    // Second test: for a new row, the values are exactly the stand-in's.
    var isStandIn: Bool = edited.isEmpty && !unedited.isEmpty
    if let stored {
      // For a replacement, a stand-in's value would overwrite a stored one, and no other column
      // matches the stored row. An edit of the real row would have kept something of it.
      let blanksValue: Bool = unedited.contains { values[$0] != stored[$0] }
      isStandIn = blanksValue && edited.allSatisfy { values[$0] != stored[$0] }
    }
    guard isMarked || isStandIn else { return }
    throw RosterError(
      .invalidValue,
      """
      This \(table.name) with id \(values[table.id].label) is a stand-in that a list gave for a row it could not \
      read, and is not stored. Use `update` to edit a row, and `fetch` or an `UndoHistory` to keep \
      one that is about to be deleted.
      """)
  }
}
