#if canImport(SwiftUI)
  import Roster
  import SwiftUI

  extension Animation {
    /// Runs a list's changes with this animation.
    @MainActor var animator: ChangeAnimator {
      { change in withAnimation(self, change) }
    }
  }
#endif
