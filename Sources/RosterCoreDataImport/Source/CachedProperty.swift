import RosterStore
import RosterZlib

/// An attribute or a relationship, from the copy of its model that Core Data keeps in a store.
struct CachedProperty {
  /// The entity that declares it.
  let entity: String
  let name: String
  /// Nil for an attribute.
  let destination: String?
  let inverse: String?
  let isToMany: Bool
  let isExternal: Bool

  /// The cache is a deflated keyed archive. Old stores have none, and Core Data itself does not
  /// depend on it, so one that cannot be read counts as none.
  static func all(in cache: SQLValue) -> [CachedProperty] {
    guard case .blob(let bytes) = cache else { return [] }
    return (try? all(in: KeyedArchive(inflate(bytes)))) ?? []
  }

  /// Expands raw DEFLATE data (RFC 1951). Foundation does so only on Apple systems.
  static func inflate(_ input: [UInt8]) throws -> [UInt8] {
    // Far more than any app's model takes. Only the pages that are written take memory.
    let limit = 32 << 20
    return try [UInt8](unsafeUninitializedCapacity: limit) { output, count in
      let length: Int = roster_inflate(
        input, UInt32(clamping: input.count), output.baseAddress, UInt32(limit))
      guard length >= 0 else { throw Misfit("it is not DEFLATE data") }
      count = length
    }
  }

  private static func all(in archive: KeyedArchive) throws -> [CachedProperty] {
    try archive.objects.compactMap { object in
      let fields: [String: BinaryPropertyList.Value] = try archive.fields(of: archive.value(object))
      guard let name = fields["NSPropertyName"]?.text, let owner = fields["NSEntity"],
        let entity = try archive.fields(of: owner)["NSEntityName"]?.text,
        fields["NSIsTransient"] == nil
      else { return nil }
      let destination: String? = fields["_NSDestinationEntityName"]?.text
      return CachedProperty(
        entity: entity, name: name, destination: destination,
        inverse: fields["_NSInverseRelationshipName"]?.text,
        isToMany: destination != nil && fields["NSMaxCount"]?.integer != 1,
        isExternal: (fields["NSFlagsKey"]?.integer ?? 0) & 4 != 0)
    }
  }
}
