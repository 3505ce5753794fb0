import ReadingListCore
import RosterUIKit
import UIKit

extension UIViewController {
  /// Covers the content with a status, or uncovers it.
  func show(_ status: Status?) {
    contentUnavailableConfiguration = status.map { status in
      var content = UIContentUnavailableConfiguration.empty()
      if case .loading = status.kind { content = .loading() }
      content.text = status.title
      content.secondaryText = status.detail
      return content
    }
  }
}

extension UITableViewCell {
  func show(_ entry: Entry, matching term: String = "") {
    let title: AttributedString = entry.attributedTitle(matching: term)
    let text = NSMutableAttributedString(string: "")
    for run in title.runs {
      let emphasis: Emphasis? = run[Emphasis.self]
      let attributes: [NSAttributedString.Key: Any] = [
        .font: UIFont.preferredFont(forTextStyle: emphasis == .strong ? .headline : .body),
        .foregroundColor: emphasis == .quiet ? UIColor.secondaryLabel : UIColor.label,
      ]
      text.append(
        NSAttributedString(string: String(title[run.range].characters), attributes: attributes))
    }
    var content: UIListContentConfiguration = defaultContentConfiguration()
    content.attributedText = text
    content.secondaryAttributedText = entry.excerpt(matching: term).attributedText(
      font: .preferredFont(forTextStyle: .footnote))
    contentConfiguration = content
  }

  func show(_ folder: Folder, in tree: FolderTree) {
    var content: UIListContentConfiguration = defaultContentConfiguration()
    let arrow: String = tree.isOpen(folder) ? "▾" : "▸"
    let isInTree: Bool = tree.depth(of: folder) != nil
    content.text = isInTree ? "\(tree.indent(of: folder))\(arrow) \(folder.name)" : folder.name
    contentConfiguration = content
  }

  func show(_ bar: Bar) {
    var content: UIListContentConfiguration = defaultContentConfiguration()
    let blocks = String(repeating: "█", count: Int((bar.fraction * 16).rounded(.up)))
    content.text = "\(bar.title): \(bar.detail)\n\(blocks)"
    contentConfiguration = content
  }
}

extension FolderTree {
  /// A wide space for each folder that this one is inside.
  func indent(of folder: Folder) -> String {
    String(repeating: "\u{2003}", count: depth(of: folder) ?? 0)
  }
}

extension UIBarButtonItem {
  static func button(_ item: SystemItem, _ action: @escaping Action) -> UIBarButtonItem {
    UIBarButtonItem(systemItem: item, primaryAction: UIAction { _ in action() })
  }
}
