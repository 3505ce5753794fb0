/// What one feature records about a model, such as which properties are searched.
///
/// Its keys are stored beside the layout's own, in the same JSON object. So a program that does not
/// have the model can still keep the feature's data current.
protocol LayoutPart: Codable, Equatable, Sendable {
  /// Whether the model makes no use of the feature. Such a part is left out.
  var isEmpty: Bool { get }
  /// What the feature works out from the table's rows.
  func derivedData(for layout: TableLayout) -> [any DerivedData]
  /// The columns that the derived data is made from.
  var sourceColumns: [String] { get }
  /// The properties whose values Roster writes. What an app puts there is ignored.
  var computedColumns: [String] { get }
  /// Whether a file that has `stored` does all that this part asks for.
  func isCovered(by stored: Self) -> Bool
  /// Follows a migration that has renamed one of the model's columns. `new` is nil if it was
  /// dropped.
  mutating func replace(column old: String, with new: String?)
}

extension LayoutPart {
  func derivedData(for layout: TableLayout) -> [any DerivedData] { [] }
  var sourceColumns: [String] { [] }
  var computedColumns: [String] { [] }
  mutating func replace(column old: String, with new: String?) {}

  func isCovered(byOneOf parts: LayoutParts) -> Bool { parts[Self.self].map(isCovered) ?? false }

  fileprivate func isAmong(_ parts: LayoutParts) -> Bool { parts[Self.self] == self }
}

/// The parts of one layout: at most one of each type.
struct LayoutParts: Equatable, Sendable {
  private(set) var all: [any LayoutPart]

  init(_ parts: [any LayoutPart] = []) { all = parts.filter { !$0.isEmpty } }

  subscript<Part: LayoutPart>(_: Part.Type) -> Part? { all.lazy.compactMap { $0 as? Part }.first }

  static func == (left: LayoutParts, right: LayoutParts) -> Bool {
    left.all.count == right.all.count && left.all.allSatisfy { $0.isAmong(right) }
  }

  mutating func replace(column old: String, with new: String?) {
    for index in all.indices { all[index].replace(column: old, with: new) }
    all.removeAll { $0.isEmpty }
  }
}
