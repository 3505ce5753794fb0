#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit
  import RosterList

  extension SearchExcerpt {
    /// The text for a text field, in `font`, with the matches in bold. An excerpt that was made with
    /// a `length` is on one line, and has an ellipsis at each cut.
    public func attributedText(font: NSFont = .preferredFont(forTextStyle: .body))
      -> NSAttributedString
    {
      let traits: NSFontDescriptor.SymbolicTraits = font.fontDescriptor.symbolicTraits
      let descriptor: NSFontDescriptor = font.fontDescriptor.withSymbolicTraits(traits.union(.bold))
      let bold: NSFont = NSFont(descriptor: descriptor, size: font.pointSize) ?? font
      let whole = NSMutableAttributedString(string: "")
      for (text, isMatch) in pieces {
        whole.append(NSAttributedString(string: text, attributes: [.font: isMatch ? bold : font]))
      }
      return whole
    }
  }
#endif
