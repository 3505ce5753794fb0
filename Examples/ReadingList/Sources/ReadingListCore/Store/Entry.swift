import Foundation
import Roster

/// Something to read.
public struct Entry: ValidatedModel, Equatable, Sortable, Groupable, TextSearchable {
  public var id: UUID = UUID()
  public var title: String = ""
  public var folder: Reference<Folder> = Reference(id: "Unsorted")
  public var address: String = ""
  public var notes: String = ""
  public var isRead: Bool = false
  /// How long it takes to read.
  public var minutes: Int = 10
  /// Where it stands in the queue, if it is in it.
  public var place: SortRank?

  public var picture: StoredAsset?

  public init() {}

  public static var defaultSort: [Sort<Entry>] { [.relevance, .ascending(\.title)] }
  public static var defaultGrouping: Grouping<Entry> { .parent(\.folder, title: \.id) }
  public static var indexes: [[Sort<Entry>]] { [[.ascending(\.place)]] }
  public static var deleteRules: [DeleteRule<Entry>] { [.cascade(\.folder)] }
  public static var searchedProperties: [PartialKeyPath<Entry>] { [\.title, \.notes] }
  public static var isSearchIndexed: Bool { true }

  public func validate() throws {
    if !address.isEmpty { _ = try URL(address: address) }
  }

  /// The part of the notes that shows why a search found the entry, or else their start.
  public func excerpt(matching term: String) -> SearchExcerpt {
    SearchExcerpt(of: notes, matching: term, length: 90)
  }

  /// The title, and then the site, quietly. During a search, what matches is strong. Otherwise the
  /// whole title is, while it is unread.
  public func attributedTitle(matching term: String) -> AttributedString {
    var text = AttributedString(title)
    text[Emphasis.self] = isRead || !term.allSatisfy(\.isWhitespace) ? nil : .strong
    for match in SearchExcerpt(of: title, matching: term).matches {
      if let range = Range(match, in: text) { text[range][Emphasis.self] = .strong }
    }
    guard let host: String = (try? URL(address: address))?.host else { return text }
    var site = AttributedString("  \(host.trimmingPrefix("www."))")
    site[Emphasis.self] = .quiet
    return text + site
  }
}

/// How a run of text stands out. Each front end chooses the fonts.
public enum Emphasis: Hashable, Sendable, AttributedStringKey {
  case strong, quiet

  public typealias Value = Emphasis
  public static let name: String = "ReadingList.Emphasis"
}
