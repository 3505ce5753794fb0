import RosterStore

/// Says which model takes the rows of a Core Data entity.
public struct EntityMapping: Sendable {
  let entity: String
  let model: any Model.Type
  let attributes: [String: String]
  let leftOut: [String]

  /// Maps an entity, with its sub-entities, to a model. Each property reads the attribute or
  /// relationship of the same name. To read another, put the property's name and the attribute's in
  /// `attributes`, as in `["id": "postID"]`.
  ///
  /// A property with nothing to read keeps its value from `init()`. But if the entity has an unread
  /// attribute that would fit that property, the mapping has probably missed it, and the import is
  /// refused. Name the attribute in `leavingOut` to import without it.
  public init<M: Model>(
    _ entity: String, to type: M.Type, attributes: [String: String] = [:], leavingOut: [String] = []
  ) {
    self.entity = entity
    leftOut = leavingOut
    self.attributes = attributes
    model = type
  }
}
