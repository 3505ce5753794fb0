#if canImport(UIKit) && !os(watchOS)
  import RosterList
  import UIKit

  extension SearchExcerpt {
    /// The text for a label, in `font`, with the matches in bold. An excerpt that was made with a
    /// `length` is on one line, and has an ellipsis at each cut.
    public func attributedText(font: UIFont = .preferredFont(forTextStyle: .body))
      -> NSAttributedString
    {
      let traits: UIFontDescriptor.SymbolicTraits = font.fontDescriptor.symbolicTraits
      // A size of zero keeps the descriptor's own.
      let bold: UIFont =
        font.fontDescriptor.withSymbolicTraits(traits.union(.traitBold))
        .map { UIFont(descriptor: $0, size: 0) } ?? font
      let whole = NSMutableAttributedString(string: "")
      for (text, isMatch) in pieces {
        whole.append(NSAttributedString(string: text, attributes: [.font: isMatch ? bold : font]))
      }
      return whole
    }
  }
#endif
