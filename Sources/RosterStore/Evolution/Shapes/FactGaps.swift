/// Says what may be missing from a column's facts, where they were not learnt from every value.
///
/// A difference from such facts need not mean that the type has changed. So `ValueConversion` takes
/// less for a loss, and asks this where it has to.
protocol FactGaps {
  /// How many rows to read in a store that cannot be written.
  var rowsToCheckWithoutWriting: Int { get }
  /// Whether the old type may have had a property that the facts do not show.
  func mayHaveMissed(_ label: ShapeLabel, of owner: Shape) -> Bool
  /// Whether a value that cannot be read proves that the type has changed.
  func showsChange(_ fault: FillingDecoder.Fault, at place: ShapeSet) -> Bool
}
