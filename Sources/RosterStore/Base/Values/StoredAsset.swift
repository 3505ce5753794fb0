import Foundation
import RosterSQLite

/// Stands in a row for bytes that are kept apart from it, such as a photo. The bytes never change.
///
/// ```swift
/// let photo = try await models.addAsset(contentsOf: file)
/// try await models.add(Memory(caption: "At the lake", photo: photo))
/// ```
///
/// It can be a property, or stand in an array or a nested value. The store keeps the bytes for as
/// long as some row has it.
public struct StoredAsset: Codable, Hashable, Sendable {
  /// The first element of the stored form, which is `["roster.asset", id, size]`. A program can find
  /// an asset by it, even in a property or a model that it does not know. A merge never takes such an
  /// array apart.
  private static let mark: String = "roster.asset"
  private static let quotedMark: [UInt8] = Array("\"\(mark)\"".utf8)

  package let id: UUID
  /// How many bytes it has.
  public let size: Int

  package init(id: UUID, size: Int) {
    self.id = id
    self.size = size
  }

  /// Reads the asset's id and size.
  public init(from decoder: any Decoder) throws {
    var container: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    let mark: String = try container.decode(String.self)
    id = try container.decode(UUID.self)
    size = try container.decode(Int.self)
    guard mark == StoredAsset.mark, (0...Limits.assetSize).contains(size) else {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: "It is not an asset.")
    }
  }

  /// Writes the asset's id and size, which mean something only to its own store and to those that
  /// sync with it.
  public func encode(to encoder: any Encoder) throws {
    var container: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
    try container.encode(StoredAsset.mark)
    try container.encode(id)
    try container.encode(size)
  }

  /// The assets whose stored form is among these bytes.
  /// - Complexity: O(n) in the bytes.
  package static func all(in bytes: UnsafeRawBufferPointer) -> Set<StoredAsset> {
    var assets: Set<StoredAsset> = []
    var rest: UnsafeRawBufferPointer = bytes
    while let base = rest.baseAddress,
      let found = memmem(base, rest.count, quotedMark, quotedMark.count)
    {
      let start: Int = UnsafeRawPointer(found) - base
      // Another tool may have put white space into the array.
      if let end = rest[start...].prefix(1024).firstIndex(of: UInt8(ascii: "]")),
        let asset = try? JSONDecoder().decode(Self.self, from: Data("[".utf8) + rest[start...end])
      {
        assets.insert(asset)
      }
      rest = UnsafeRawBufferPointer(rebasing: rest[(start + quotedMark.count)...])
    }
    return assets
  }

  /// The assets in a column's value.
  static func all(in value: SQLValue?) -> Set<StoredAsset> {
    guard var text = value?.text else { return [] }
    return text.withUTF8 { all(in: UnsafeRawBufferPointer($0)) }
  }
}

extension Connection {
  /// The assets that are anywhere in the results of a query.
  func assets(in sql: String, _ arguments: [SQLValue] = []) throws -> Set<StoredAsset> {
    var assets: Set<StoredAsset> = []
    try each(sql, arguments) { statement in
      for column in 0..<statement.columnCount {
        assets.formUnion(StoredAsset.all(in: statement.parts(of: column).bytes))
      }
    }
    return assets
  }
}
