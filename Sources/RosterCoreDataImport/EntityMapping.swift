import RosterStore

/// Says which model takes the rows of a Core Data entity.
public struct EntityMapping: Sendable {
  let entity: String
  let model: any Model.Type
  let attributes: [String: String]
  let leftOut: [String]

  /// Takes in the entity's sub-entities. A property reads the attribute or relationship of its own
  /// name, unless `attributes` (property: attribute) names another, as in `["id": "postID"]`.
  ///
  /// A property with nothing to read keeps its `init()` value. If an attribute that nothing reads
  /// would fit it, the import is refused, unless `leavingOut` names that attribute.
  public init<M: Model>(
    _ entity: String, to type: M.Type, attributes: [String: String] = [:], leavingOut: [String] = []
  ) {
    self.entity = entity
    leftOut = leavingOut
    self.attributes = attributes
    model = type
  }
}
