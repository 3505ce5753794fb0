#if canImport(SwiftUI)
  import Foundation
  import RosterList
  import SwiftUI

  extension Text {
    /// Shows an excerpt with its matches in bold. One that was made with a `length` is on one line,
    /// and has an ellipsis at each cut.
    public init(_ excerpt: SearchExcerpt) {
      var whole = AttributedString()
      for (text, isMatch) in excerpt.pieces {
        var piece = AttributedString(text)
        if isMatch { piece.inlinePresentationIntent = .stronglyEmphasized }
        whole += piece
      }
      self.init(whole)
    }
  }
#endif
