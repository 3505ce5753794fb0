/// The id of a row of another model, or of the same one. It is how models are related.
///
/// `Reference<T>?` is a to-one relationship, and an array or a set of references is a to-many one:
///
/// ```swift
/// struct Album: Model {
///   var id = UUID()
///   var title = ""
///   var highlights: [Reference<Photo>] = []
/// }
/// ```
///
/// A reference holds only the id. To get the rows, fetch them:
///
/// ```swift
/// let best = try await models.fetch(album.highlights)
/// ```
///
/// A write throws `missingReference` if it sets a reference to a row that is not stored by the end
/// of that write. Deleting a row throws `deleteDenied` while a required reference leads to it,
/// unless a ``DeleteRule`` says otherwise.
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
