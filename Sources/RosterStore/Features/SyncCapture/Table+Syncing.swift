extension Table {
  /// The columns whose writes are noted. Each device works out summaries by itself.
  var syncedColumns: [Int] { columns.indices.filter { $0 != id && !computed.contains($0) } }

  /// The properties to which `init()` gives another value each time, such as a `UUID()`.
  var varyingDefaults: Set<String> {
    guard let coding, let fresh = try? coding.encode(coding.type.init()) else { return [] }
    let varying: [Int] = fresh.indices.filter {
      !coding.fields[$0].codec.isSame(coding.defaults[$0], fresh[$0])
    }
    return Set(varying.map { columns[$0].name })
  }

  /// Whether two devices may give a struct's new property different values, such as a `UUID()`.
  var fillsStructsAtRandom: Bool { varyingDefaults.contains { layout[$0]?.kind == .json } }

  /// Throws unless two devices can write this model without knowing of each other.
  func checkSyncable() throws {
    let problem: String? =
      if hasIntegerID {
        "its id is an integer, and two devices would choose the same. Use a UUID or a String"
      } else if !layout.uniqueKeys.isEmpty {
        "it has a unique key, which two devices could give to two rows. Make the id from the key"
      } else {
        name.utf8.contains(UInt8(ascii: "/")) ? "its name has a slash" : nil
      }
    if let problem { throw RosterError(.invalidModel, "\(name) cannot be synced: \(problem).") }
  }

  /// Throws if other devices would get rows of this model without the rows that they require.
  func checkParents(areAmong synced: Set<String>) throws {
    for column in syncedColumns.map({ columns[$0] }) where !column.isOptional && !column.isList {
      guard let target = column.target, !synced.contains(target) else { continue }
      throw RosterError(
        .invalidModel,
        """
        \(name) cannot be synced without \(target), since \(name).\(column.name) would lead nowhere \
        on other devices. Sync \(target) too, or make the reference optional.
        """)
    }
  }
}
