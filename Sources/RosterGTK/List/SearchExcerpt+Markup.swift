#if GTK
  import RosterList

  extension SearchExcerpt {
    /// Pango markup for `gtk_label_set_markup`, with the matches in bold and all text escaped. An
    /// excerpt that was made with a `length` is on one line, and has an ellipsis at each cut.
    public var markup: String {
      pieces.map { $0.isMatch ? "<b>\(Self.escaped($0.text))</b>" : Self.escaped($0.text) }.joined()
    }

    private static func escaped(_ text: String) -> String {
      // A C string would end at a NUL.
      let escaped: UnsafeMutablePointer<CChar> = g_markup_escape_text(
        text.replacing("\0", with: "\u{FFFD}"), -1)
      defer { g_free(escaped) }
      return String(cString: escaped)
    }
  }
#endif
