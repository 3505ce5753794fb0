import RosterSQLite

/// Tells one build of a program, with one list of models and migrations, from any other.
enum BuildIdentity {
  /// The model types that this process has opened a store with.
  private static let seen: Locked<Set<ObjectIdentifier>> = .init([])

  /// Nil if the program's files cannot be told, or if this process has met all of these types
  /// before. Examining them again is then quick, since Swift's runtime remembers what it found.
  static func of(models types: [any Model.Type], migrations: [String]) -> Int64? {
    let isNew: Bool = seen.withLock { seen in
      defer { seen.formUnion(types.map(ObjectIdentifier.init)) }
      return types.contains { !seen.contains(ObjectIdentifier($0)) }
    }
    guard isNew, case let files = roster_program_files(), files != 0 else { return nil }
    let names: [String] = types.map(name) + migrations
    let sum: UInt64 = checksum(of: ArraySlice(names.joined(separator: "\0").utf8), after: files)
    return Int64(bitPattern: sum)
  }

  /// A type's full name, which is the same in each launch.
  ///
  /// Swift names a private or a local scope by its address, as in `(unknown context at $55d0a3f4)`.
  /// Only the last three digits of that do not depend on where the program was loaded.
  private static func name(of type: any Model.Type) -> String {
    let parts: [Substring] = runtimeName(of: type, qualified: true).split(separator: "$")
    let stable: [Substring] = parts.dropFirst().map { part in
      part.dropFirst(max(part.prefix(while: \.isHexDigit).count - 3, 0))
    }
    return (parts.prefix(1) + stable).joined()
  }
}
