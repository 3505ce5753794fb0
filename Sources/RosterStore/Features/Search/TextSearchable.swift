/// A model whose rows can be searched, by a list's `searchTerm` or by the filter `matching(_:)`.
///
/// Name the properties to search in the model:
///
/// ```swift
/// static var searchedProperties: [PartialKeyPath<Article>] { [\.title, \.body] }
/// ```
///
/// ```swift
/// let found = try await models.fetch(Article.self, where: .matching("lodz tram"))
/// ```
///
/// - Throws: A fetch throws `limitExceeded` for a search term that is too long.
public protocol TextSearchable: Model {
  /// Each word of a term must occur in one of these, ignoring case, accents and width.
  static var searchedProperties: [PartialKeyPath<Self>] { get }
  /// An index makes searching quicker, and the file and its writes larger. Default: false.
  static var isSearchIndexed: Bool { get }
  /// The model's own search, used in place of the built-in one where it is not nil. Default: nil.
  static func filter(searching term: String) -> Filter<Self>?
}

extension TextSearchable {
  public static var isSearchIndexed: Bool { false }
  public static func filter(searching term: String) -> Filter<Self>? { nil }
}

extension Model {
  /// Empty for a model that is not `TextSearchable`.
  static var ownSearchedProperties: [AnyKeyPath] {
    func properties<T: TextSearchable>(_: T.Type) -> [AnyKeyPath] { T.searchedProperties }
    return (self as? any TextSearchable.Type).map { properties($0) } ?? []
  }
}
