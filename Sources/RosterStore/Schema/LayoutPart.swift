/// What one feature records of a model, such as the properties that are searched. Its keys stand
/// beside the layout's own in the JSON, so a program that lacks the model can still keep it current.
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
  /// A migration has renamed one of the model's columns, or with nil has dropped it.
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
