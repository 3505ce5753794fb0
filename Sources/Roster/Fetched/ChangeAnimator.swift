/// Runs a change to a list's state inside a toolkit's animation, such as SwiftUI's `withAnimation`.
///
/// A list changes some time after the write that caused it. An animation around the write itself
/// has ended by then, so the list has to begin one.
package typealias ChangeAnimator = @MainActor (_ change: () -> Void) -> Void
