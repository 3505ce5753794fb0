import RosterStore
import RosterZlib

/// An attribute or a relationship, from the copy of its model that Core Data keeps in a store.
struct CachedProperty {
  /// The entity that declares it.
  let entity: String
  let name: String
  /// The entity that a relationship leads to; nil for an attribute.
  let destination: String?
  let inverse: String?
  let isToMany: Bool
  /// Whether the attribute allows external storage.
  let isExternal: Bool
  /// The elements of a composite attribute, which is how SwiftData stores a struct or an enum.
  let elements: [CachedProperty]

  /// Reads every property from the cached model, which is a deflated keyed archive.
  ///
  /// A cache that cannot be read counts as no cache: old stores have none, and Core Data itself
  /// does not depend on it.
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

  /// Reads the entities' own properties. A composite's elements are archived as properties too, so
  /// they are left out of the result, and appear only inside their composite.
  private static func all(in archive: KeyedArchive) throws -> [CachedProperty] {
    var elements: Set<Int> = []
    // Limit the count and the depth. Objects may be shared, or refer to themselves, so a small
    // archive can expand without end.
    var room: Int = 100_000
    func property(_ object: Int, of owner: String? = nil, depth: Int = 0) throws -> CachedProperty?
    {
      let fields: [String: BinaryPropertyList.PropertyListValue] = try archive.fields(
        of: archive.value(object))
      guard let name = fields["NSPropertyName"]?.text, fields["NSIsTransient"] == nil,
        let entity = try owner
          ?? archive.fields(of: fields["NSEntity"] ?? .null)["NSEntityName"]?.text
      else { return nil }
      room -= 1
      guard depth < 32, room > 0 else { throw BinaryPropertyList.damaged }
      var parts: [Int] = []
      if case .array(let items) = try archive.fields(of: fields["NSCompositeElements"] ?? .null)[
        "NS.objects"]
      {
        parts = try items.map(archive.identity)
      }
      elements.formUnion(parts)
      let destination: String? = fields["_NSDestinationEntityName"]?.text
      return CachedProperty(
        entity: entity, name: name, destination: destination,
        inverse: fields["_NSInverseRelationshipName"]?.text,
        isToMany: destination != nil && fields["NSMaxCount"]?.integer != 1,
        isExternal: (fields["NSFlagsKey"]?.integer ?? 0) & 4 != 0,
        elements: try parts.compactMap { try property($0, of: entity, depth: depth + 1) })
    }
    let found: [CachedProperty?] = try archive.objects.map { try property($0) }
    return zip(archive.objects, found).compactMap { elements.contains($0) ? nil : $1 }
  }
}
