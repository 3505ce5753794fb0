/// What the file records about one model: its columns, indexes and rules.
///
/// That is enough for a program that does not have the model's Swift type to apply its delete rules
/// and keep its derived data current. Its JSON is part of the file format.
struct TableLayout: Codable, Equatable, Sendable {
  struct Column: Codable, Equatable, Sendable {
    var name: String
    var kind: ColumnKind
    var isOptional: Bool
    /// For a reference or an array of them, the name of the model referred to.
    var target: String?
    var onDelete: DeleteAction?
    /// For an array of references, the kind of their ids.
    var idKind: ColumnKind?
    /// True for a set of references, which is kept like an array of them. Otherwise nil.
    var isSet: Bool?

    /// Whether it is an array or a set of references.
    var isList: Bool { target != nil && kind == .json }

    /// For a reference or an array of them, the kind of the ids that it holds.
    var targetIDKind: ColumnKind { idKind ?? kind }

    /// Whether this is a set of references, and `stored` may be the same property from a time when
    /// it was recorded as plain JSON, with no target.
    func isSet(formerly stored: Column) -> Bool {
      isSet == true && stored.kind == .json && stored.target == nil
    }

    /// The ids that a value of this column refers to, if it is a reference or an array of them.
    func targets(of value: SQLValue) -> [RowID] {
      guard !value.isNull else { return [] }
      guard isList else { return [RowID(value, as: kind)] }
      return (value.listed ?? []).map { RowID($0, as: targetIDKind) }
    }

    /// Whether it sorts by a derived key.
    var hasKey: Bool { kind.hasKey && target == nil }
    /// The column in which that key is stored, if an index needs it.
    var sqlKey: String { "\(TableLayout.prefix)key:\(name)".quoted }

    /// The sort key of one of this column's values. A reference with a text id sorts as it is.
    func key(of value: SQLValue) -> SQLValue {
      kind == .text && !hasKey ? value : kind.key(of: value)
    }
  }

  struct IndexTerm: Codable, Equatable {
    let column: String
    let isDescending: Bool
  }

  struct Index: Codable, Equatable {
    let terms: [IndexTerm]
    /// Further columns in the index, which a list needs as it opens. It then need not read the
    /// table.
    let covers: [String]
  }

  private enum CodingKeys: CodingKey { case name, columns, id, indexes, uniqueKeys, keyVersion }

  /// The version of the values in derived columns, such as sort keys. A change rebuilds them.
  static let currentKeyVersion: Int = 2
  /// Begins the name of each table, column, index and trigger that is Roster's own.
  static let prefix: String = "_roster_"

  var name: String
  var columns: [Column]
  var id: String
  var indexes: [Index] = []
  var uniqueKeys: [[String]] = []
  var keyVersion: Int = TableLayout.currentKeyVersion
  /// What features record of the model.
  var parts: LayoutParts = .init()

  /// The columns whose sort key is stored.
  var keyedColumns: [Int] {
    let indexed: [String] = indexes.flatMap(\.terms).map(\.column)
    return columns { $0.hasKey && indexed.contains($0.name) }
  }

  /// The columns of nested values, and of sets of references, that are part of a unique key.
  var uniqueJSONColumns: [Int] {
    columns {
      $0.kind == .json && (!$0.isList || $0.isSet == true) && uniqueKeys.joined().contains($0.name)
    }
  }

  /// The one spelling of a unique key, whatever the order of its columns.
  static func spelling(ofKey key: [String]) -> String { key.sorted().joined(separator: ", ") }

  subscript(name: String) -> Column? { columns.first { $0.name == name } }

  func columns(where test: (Column) -> Bool) -> [Int] {
    columns.indices.filter { test(columns[$0]) }
  }

  /// The quoted name of one of Roster's own tables, indexes or triggers for this model.
  func objectName(_ role: String) -> String { "\(TableLayout.prefix)\(role):\(name)".quoted }

  /// Inserts a row with these quoted columns.
  func sqlInsert(_ names: [String]) -> String {
    let values: String = names.map { _ in "?" }.joined(separator: ", ")
    return "INSERT INTO \(name.quoted) (\(names.joined(separator: ", "))) VALUES (\(values))"
  }

  /// The table that indexes an array of references by target.
  func sqlLinks(_ column: Int) -> String {
    "\(TableLayout.prefix)links:\(name):\(columns[column].name)".quoted
  }
}
