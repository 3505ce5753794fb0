/// Describes what may be missing from a column's facts, where they were not learnt from every
/// value.
///
/// A difference from such facts need not mean that the type has changed. So `ValueConversion` is
/// more lenient with them, and asks this protocol about the doubtful cases.
protocol FactGaps {
  /// How many rows to read in a store that cannot be written.
  var rowsToCheckWithoutWriting: Int { get }
  /// Whether the old type may have had a property that the facts do not show.
  func mayHaveMissed(_ label: ShapeLabel, of owner: Shape) -> Bool
  /// Whether a value that cannot be read proves that the type has changed.
  func showsChange(_ fault: FillingDecoder.Fault, at place: ShapeSet) -> Bool
}
