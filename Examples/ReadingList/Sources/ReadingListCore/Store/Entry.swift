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

  public init() {}

  public static var defaultSort: [Sort<Entry>] { [.ascending(\.title)] }
  public static var defaultGrouping: Grouping<Entry> { .parent(\.folder, title: \.id) }
  public static var indexes: [[Sort<Entry>]] { [[.ascending(\.place)]] }
  public static var deleteRules: [DeleteRule<Entry>] { [.cascade(\.folder)] }
  public static var searchedProperties: [PartialKeyPath<Entry>] { [\.title, \.notes] }
  public static var isSearchIndexed: Bool { true }

  public func validate() throws {
    if !address.isEmpty { _ = try URL(address: address) }
  }

  /// The title, strong while it is unread, and then the site, quietly.
  public var attributedTitle: AttributedString {
    var text = AttributedString(title)
    text[Emphasis.self] = isRead ? nil : .strong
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
