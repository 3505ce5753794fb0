/// What the facts of a format 1 store leave out.
///
/// Format 1 learnt a type by decoding it once from placeholders. So it recorded only the kinds of
/// values, no enum cases, and one path through each `init(from:)`, although a hand-written one may
/// have several. In such a store, a change can be detected only in a type that simply reads its own
/// properties.
struct Format1Gaps: FactGaps {
  private let usage: LabelUsage?

  /// Nil unless these facts come from format 1. With no `usage`, every key that they lack is new.
  init?(in known: KnownForm, usage: LabelUsage? = nil) {
    guard known.facts.contains(Format1.marker) else { return nil }
    self.usage = usage
  }

  /// The check is limited because a store in an app's bundle must still open quickly, and a store
  /// that cannot be written cannot lose anything.
  var rowsToCheckWithoutWriting: Int { 1000 }

  /// A key that some row has a value under, or that the type does not always ask for, is not new.
  func mayHaveMissed(_ label: ShapeLabel, of owner: Shape) -> Bool {
    usage?.labels(of: owner).contains(label) == true
  }

  /// Format 1 let in values that no longer fit, such as a case that is gone. Only another kind of
  /// value shows that the type has changed.
  func showsChange(_ fault: FillingDecoder.Fault, at place: ShapeSet) -> Bool {
    guard let type = fault.type else { return false }
    if let kind = Codec.scalar(type)?.kind { return !place.kinds.contains(kind) }
    let wasScalar: Bool = !place.kinds.isEmpty && place.isDisjoint(with: [.object, .array])
    let hasBecomeArray: Bool = type is any ListedCollection.Type && !place.contains(.array)
    return wasScalar || hasBecomeArray
  }
}
