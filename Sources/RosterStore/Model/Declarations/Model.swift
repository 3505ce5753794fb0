import Foundation

/// A type that can identify a model. Int, Int64, String and UUID conform.
public protocol ModelID: Codable, Hashable, Sendable {}

extension Int: ModelID {}
extension Int64: ModelID {}
extension String: ModelID {}
extension UUID: ModelID {}

/// A plain struct that a `ModelController` stores, with a column for each stored property.
///
/// Give every property a default value, so that the struct has an `init()`:
///
/// ```swift
/// struct Cookbook: Model {
///   var id = UUID()
///   var title = ""
/// }
/// ```
///
/// The id is a stored `Int`, `Int64`, `String` or `UUID`. Roster never generates an integer id.
///
/// Opening a store throws `invalidModel` if the struct cannot be stored, as when its id is
/// computed. Using a model that the controller was not opened with throws `unregisteredModel`. A
/// write throws `invalidValue` for a value that could not be read back, such as NaN, and adding a
/// row whose id is taken throws `duplicate`.
public protocol Model: Codable, Identifiable, Sendable where ID: ModelID {
  /// Makes a value with every property at its default. Roster finds the stored properties from it.
  /// When you add a property, existing rows take its value from here.
  init()
  /// The table's name. Default: the type's name, without its module or enclosing types.
  static var modelName: String { get }
  /// Further orders that get an index, as the default sort and grouping do. Default: none.
  static var indexes: [[Sort<Self>]] { get }
  /// Sets of properties whose values no two rows may share. Default: none.
  ///
  /// Each inner array is one key. A row with nil in one of a key's properties never clashes.
  ///
  /// ```swift
  /// static var uniqueKeys: [[PartialKeyPath<Product>]] { [[\.code]] }
  /// ```
  ///
  /// A write that would break a key throws `duplicate`. So does opening a store whose rows break a
  /// key that you have added. If a key path is not a stored property, opening throws
  /// `invalidModel`.
  static var uniqueKeys: [[PartialKeyPath<Self>]] { get }
  /// What happens to a row of this model when a row that it refers to is deleted.
  ///
  /// Without a rule, an optional reference becomes nil, a reference in an array or a set is removed
  /// from it, and a required reference makes the delete throw `deleteDenied`.
  static var deleteRules: [DeleteRule<Self>] { get }
  /// Properties that Roster keeps current from the rows that refer to this one. Default: none.
  static var summaries: [ModelSummary<Self>] { get }
  /// How two writers' changes to a row become one, where the default does not suit. Default: none.
  static var mergeRules: [MergeRule<Self>] { get }
}

extension Model {
  public static var modelName: String { runtimeName(of: Self.self, qualified: false) }
  public static var indexes: [[Sort<Self>]] { [] }
  public static var uniqueKeys: [[PartialKeyPath<Self>]] { [] }
  public static var deleteRules: [DeleteRule<Self>] { [] }
  public static var summaries: [ModelSummary<Self>] { [] }
  public static var mergeRules: [MergeRule<Self>] { [] }
}

/// A model that checks each row before your code writes it.
///
/// ```swift
/// struct Review: ValidatedModel {
///   var id = UUID()
///   var stars = 3
///
///   func validate() throws {
///     guard (1...5).contains(stars) else { throw ReviewError.starsOutOfRange }
///   }
/// }
/// ```
///
/// The write throws your own error, not a `RosterError`. Changes that delete rules, summaries and
/// migrations make are not checked.
public protocol ValidatedModel: Model {
  /// Throws if this row must not be stored. The add, save or update then throws the same error.
  func validate() throws
}

/// A model with a default order, for fetches and lists that give no sort of their own.
///
/// ```swift
/// struct Contact: Model, Sortable {
///   var id = UUID()
///   var name = ""
///
///   static var defaultSort: [Sort<Contact>] { [.ascending(\.name)] }
/// }
/// ```
///
/// A fetch or a list fails with `invalidQuery` if one of the properties cannot be ordered.
public protocol Sortable: Model {
  /// The order of a fetch or a list that names none. It gets an index.
  static var defaultSort: [Sort<Self>] { get }
}

/// A model whose lists have sections by default.
///
/// ```swift
/// struct Dish: Model, Groupable {
///   var id = UUID()
///   var course = ""
///
///   static var defaultGrouping: Grouping<Dish> { .by(\.course) }
/// }
/// ```
///
/// A list fails with `invalidQuery` if the property cannot be ordered.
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
