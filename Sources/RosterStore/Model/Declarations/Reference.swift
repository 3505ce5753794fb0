/// A typed id. `Reference<T>?` is a to-one relationship, and an array or a set of them a to-many one.
public struct Reference<Target: Model>: Codable, Hashable, Sendable {
  /// The id of the row referred to.
  public let id: Target.ID

  /// Refers to `target`.
  public init(_ target: Target) { id = target.id }

  /// Refers to the row with this id.
  public init(id: Target.ID) { self.id = id }

  /// Decodes the bare id.
  public init(from decoder: any Decoder) throws {
    id = try decoder.singleValueContainer().decode(Target.ID.self)
  }

  /// Encodes the bare id.
  public func encode(to encoder: any Encoder) throws {
    var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
    try container.encode(id)
  }
}
