#if GTK
  import Foundation
  import RosterFlow

  /// A WebKitGTK view that asks a gate before every navigation, redirects and frames included.
  /// It opens no window, and downloads nothing.
  @MainActor public final class GTKWebView {
    /// The `WebKitWebView`.
    public let widget: Widget = .init(webkit_web_view_new())
    /// Holds the policy, and reports refusals.
    public let gate: NavigationGate
    /// Called with the cause when an allowed page cannot be loaded or shown, or is a download.
    public var onFailure: @MainActor (String) -> Void = { _ in }

    /// Makes an empty view.
    public init(gate: NavigationGate) {
      self.gate = gate
      // The widget's signal handlers hold the guard, so the policy still applies if the widget
      // outlives this object.
      let watch = WebGuard(gate: gate) { [weak self] in self?.onFailure($0) }
      watch.attach(to: widget)
    }

    /// Loads an address as a person types it. Throws an `AddressError` if it is not one.
    public func load(_ address: String) throws {
      let url = try URL(address: address)
      // Ask the gate here, since WebKit runs a `javascript:` address without asking.
      if gate.admits(url) { webkit_web_view_load_uri(widget.cast(), url.absoluteString) }
    }
  }
#endif
