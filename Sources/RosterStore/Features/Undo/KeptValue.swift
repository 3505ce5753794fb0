/// A column's value as an undo history keeps it: in memory, or in the `UndoFile` if it is large.
enum KeptValue: Equatable, Sendable {
  case inMemory(SQLValue)
  case filed(FiledValue)

  static let null: KeptValue = .inMemory(.null)

  /// The value if it is in memory, and NULL if it is in the file. Ids and references are always in
  /// memory.
  var withoutReading: SQLValue { if case .inMemory(let value) = self { value } else { .null } }

  var filedSize: Int { if case .filed(let filed) = self { filed.digest.size } else { 0 } }

  /// About how many bytes of memory it takes.
  var size: Int {
    guard case .inMemory(let value) = self else { return MemoryLayout<KeptValue>.stride + 64 }
    return MemoryLayout<KeptValue>.stride + (value.size > 0 ? value.size + 48 : 0)
  }

  func read() throws -> SQLValue {
    guard case .filed(let filed) = self else { return withoutReading }
    return try filed.file.read(filed.key)
  }

  static func == (left: KeptValue, right: KeptValue) -> Bool {
    switch (left, right) {
    case (.inMemory(let one), .inMemory(let other)): one == other
    case (.filed(let one), .filed(let other)): one.digest == other.digest
    case (.filed(let filed), .inMemory(let value)), (.inMemory(let value), .filed(let filed)):
      filed.digest.size == value.size && filed.digest == FiledValue.Digest(of: value)
    }
  }
}

/// A value in an `UndoFile`. Releasing this object frees its space in the file.
final class FiledValue: Sendable {
  /// Lets values be compared without reading the file. It is the size and two 64-bit hashes, which
  /// `Hasher` seeds anew in each process.
  struct Digest: Equatable {
    let size: Int
    private let hashes: [Int]

    init(of value: SQLValue) {
      size = value.size
      hashes = [0, 1].map { (salt: Int) in
        var hasher = Hasher()
        hasher.combine(salt)
        hasher.combine(value)
        return hasher.finalize()
      }
    }
  }

  let digest: Digest
  fileprivate let file: UndoFile
  fileprivate let key: Int64

  init(_ value: SQLValue, in file: UndoFile) throws {
    key = try file.add(value)
    digest = Digest(of: value)
    self.file = file
  }

  deinit { file.remove(key) }
}
