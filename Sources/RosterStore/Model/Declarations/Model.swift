import Foundation

/// A type that can identify a model. Int, Int64, String and UUID conform.
public protocol ModelID: Codable, Hashable, Sendable {}

extension Int: ModelID {}
extension Int64: ModelID {}
extension String: ModelID {}
extension UUID: ModelID {}

/// A plain struct that a `ModelController` keeps. Roster never generates an integer id.
public protocol Model: Codable, Identifiable, Sendable where ID: ModelID {
  /// Gives the stored properties, and the value that a new property takes in old rows.
  init()
  /// The table's name. Default: the type's name, without its module or enclosing types.
  static var modelName: String { get }
  /// Orders, beyond the default sort and grouping, that should be as fast. Default: none.
  static var indexes: [[Sort<Self>]] { get }
  /// Sets of properties that no two rows may share, nil aside. A clash throws. Default: none.
  static var uniqueKeys: [[PartialKeyPath<Self>]] { get }
  /// Default: a reference to a deleted row becomes nil or leaves its array; a required one denies.
  static var deleteRules: [DeleteRule<Self>] { get }
  /// Properties that Roster keeps current from the rows that refer to this one. Default: none.
  static var summaries: [ModelSummary<Self>] { get }
}

extension Model {
  /// The type's name.
  public static var modelName: String { String(describing: Self.self) }
  /// None.
  public static var indexes: [[Sort<Self>]] { [] }
  /// None.
  public static var uniqueKeys: [[PartialKeyPath<Self>]] { [] }
  /// None.
  public static var deleteRules: [DeleteRule<Self>] { [] }
  /// None.
  public static var summaries: [ModelSummary<Self>] { [] }
}

/// A model that checks its rows. Delete rules, summaries and migrations do not ask it.
public protocol ValidatedModel: Model {
  /// The app's own add, save or update of a row for which this throws, throws that error.
  func validate() throws
}

/// A model with an order of its own.
public protocol Sortable: Model {
  /// The order of a fetch or a list that names none. It gets an index.
  static var defaultSort: [Sort<Self>] { get }
}

/// A model whose lists have sections.
public protocol Groupable: Model {
  /// The sections of a list that names none. Its property gets an index.
  static var defaultGrouping: Grouping<Self> { get }
}

/// A model whose lists can be narrowed to the rows of one related object.
public protocol RelationshipFilterable: Model {
  /// The kind of object that rows belong to.
  associatedtype Related: Model
  /// The rows that belong to `object`.
  static func filter(relatedTo object: Related) -> Filter<Self>
}
