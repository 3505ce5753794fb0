/// What an import read, and what it did not bring over.
public struct ImportReport: Sendable {
  /// The number of rows that were read, by the entity name in each mapping.
  public internal(set) var rows: [String: Int] = [:]
  /// How many of those rows had an id that was already stored. The stored rows were not changed.
  public internal(set) var alreadyStored: Int = 0
  /// Each entity and attribute that holds data and that no mapping took, as `Entity` or
  /// `Entity.attribute`. A relationship is here too if it leads to a row that was not imported, or
  /// if it has an order that was not kept.
  public internal(set) var leftBehind: [String] = []
}
