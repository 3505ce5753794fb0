extension WriteContext {
  /// Drops every copy that Roster keeps of a value that has been deleted or replaced: in the logs,
  /// in derived data, and in the features' own tables.
  func forgetOldValues() throws {
    // Use the layouts in the file, which may have other derived data than this program declares.
    for table in try reader.catalog.layouts(on: connection).values.map({ Table($0) }) {
      try withoutTriggers { try rederive(table, read: \.values) }
      for data in table.derived { try data.forgetOldValues(of: table, on: connection) }
    }
    for feature in reader.features { try feature.forgetOldValues(in: reader) }
    for table in reader.tables.values { try reader.log(of: table).clear() }
  }
}
