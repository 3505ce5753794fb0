#if canImport(SwiftUI)
  import Observation
  import RosterFlow
  import SwiftUI

  /// A view, as a screen that a coordinator can push or present.
  @MainActor public final class ViewScreen: Hashable, Identifiable {
    let view: AnyView

    /// Wraps a view.
    public init(_ view: some View) { self.view = AnyView(view) }

    /// Screens are equal only to themselves.
    public nonisolated static func == (left: ViewScreen, right: ViewScreen) -> Bool {
      left === right
    }

    /// Hashes its identity.
    public nonisolated func hash(into hasher: inout Hasher) {
      hasher.combine(ObjectIdentifier(self))
    }
  }

  /// A `NavigationStack` and its sheets, for coordinators. Put its `view` in a window, or in a
  /// sheet.
  @MainActor @Observable public final class ViewNavigator: Navigator {
    /// The stack, root first.
    public private(set) var stack: [ViewScreen] = []
    /// The sheets, lowest first.
    public private(set) var sheets: [ViewScreen] = []
    /// Records which coordinator owns each screen.
    public let ledger: ScreenLedger = .init()

    /// Makes an empty navigator.
    public init() {}

    /// Shows the stack and the sheets.
    public var view: some View {
      SheetPresenter(content: StackView(navigator: self), level: 0, navigator: self)
    }

    /// Replaces the stack.
    public func setStack(_ screens: [ViewScreen], animated: Bool) {
      change(animated) { stack = screens }
    }

    /// Shows a sheet above all the others.
    public func present(_ sheet: ViewScreen, animated: Bool) {
      change(animated) { sheets.append(sheet) }
    }

    /// Takes away a sheet, and those above it.
    public func dismiss(_ sheet: ViewScreen, animated: Bool) {
      change(animated) { sheets = Array(sheets.prefix { $0 !== sheet }) }
    }

    /// The screens above the root, which SwiftUI sets when the user goes back.
    fileprivate var path: [ViewScreen] {
      get { Array(stack.dropFirst()) }
      set {
        stack = stack.prefix(1) + newValue
        didSettle()
      }
    }

    /// The sheet at a level, where 0 is the lowest. SwiftUI sets it to nil when the user closes it.
    fileprivate subscript(sheetAt level: Int) -> ViewScreen? {
      get { sheets.indices.contains(level) ? sheets[level] : nil }
      set {
        guard newValue == nil else { return }
        sheets = Array(sheets.prefix(level))
        didSettle()
      }
    }

    private func change(_ isAnimated: Bool, _ edit: () -> Void) {
      var transaction = Transaction()
      transaction.disablesAnimations = !isAnimated
      withTransaction(transaction, edit)
    }
  }

  private struct StackView: View {
    @Bindable var navigator: ViewNavigator

    var body: some View {
      NavigationStack(path: $navigator.path) {
        // Give the root an id, so that a new root of the same type does not take over the old one's
        // state.
        ZStack { navigator.stack.first?.view.id(navigator.stack.first?.id) }
          .navigationDestination(for: ViewScreen.self) { $0.view.id($0.id) }
      }
    }
  }

  /// Shows `content`, and presents the sheet at `level` above it. A view can present only one
  /// sheet, so each sheet presents the next.
  private struct SheetPresenter<Content: View>: View {
    let content: Content
    let level: Int
    @Bindable var navigator: ViewNavigator

    var body: some View {
      content.sheet(item: $navigator[sheetAt: level]) { sheet in
        SheetPresenter<AnyView>(content: sheet.view, level: level + 1, navigator: navigator)
      }
    }
  }
#endif
