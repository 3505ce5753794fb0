#if GTK
  import Foundation
  import RosterFlow

  /// A WebKitGTK view that asks a gate before every navigation, redirects and frames included.
  @MainActor public final class GTKWebView {
    /// The `WebKitWebView`.
    public let widget: Widget = .init(webkit_web_view_new())
    /// Holds the policy, and reports refusals.
    public let gate: NavigationGate
    /// Called with the cause when an allowed page cannot be loaded.
    public var onFailure: @MainActor (String) -> Void = { _ in }

    /// Makes an empty view.
    public init(gate: NavigationGate) {
      self.gate = gate
      // The widget holds the gate itself, so it stays guarded even if it outlives this object.
      connect(widget.opaque, "decide-policy") { Self.decide($0, at: gate) }
      connect(widget.opaque, "load-failed") { [weak self] signal in
        signal.markHandled()
        self?.report(UnsafePointer<GError>(signal.pointer(3)))
      }
    }

    /// Loads an address as a person types it. Throws an `AddressError` if it is not one.
    public func load(_ address: String) throws {
      let url = try URL(address: address)
      // Ask the gate here, since WebKit runs a `javascript:` address without asking.
      if gate.admits(url) { webkit_web_view_load_uri(widget.cast(), url.absoluteString) }
    }

    private static func decide(_ signal: SignalEmission, at gate: NavigationGate) {
      let kind = WebKitPolicyDecisionType(signal.enumeration(2))
      guard kind != WEBKIT_POLICY_DECISION_TYPE_RESPONSE else { return }
      let action: OpaquePointer = webkit_navigation_policy_decision_get_navigation_action(
        signal.pointer(1))
      let address = String(
        cString: webkit_uri_request_get_uri(webkit_navigation_action_get_request(action)))
      let isAdmitted = gate.admits(address: address)
      if isAdmitted, kind == WEBKIT_POLICY_DECISION_TYPE_NAVIGATION_ACTION { return }
      webkit_policy_decision_ignore(UnsafeMutablePointer(signal.pointer(1)))
      signal.markHandled()
      // A link that asks for a new window opens here, where it stays under the policy.
      if isAdmitted { webkit_web_view_load_uri(UnsafeMutablePointer(signal.pointer(0)), address) }
    }

    /// Calls `onFailure`, except for a refused redirect or a load that another has replaced.
    private func report(_ error: UnsafePointer<GError>) {
      let refusal = gint(WEBKIT_POLICY_ERROR_FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE.rawValue)
      let cancellation = gint(WEBKIT_NETWORK_ERROR_CANCELLED.rawValue)
      if g_error_matches(error, webkit_policy_error_quark(), refusal) != 0 { return }
      if g_error_matches(error, webkit_network_error_quark(), cancellation) != 0 { return }
      onFailure(String(cString: error.pointee.message))
    }
  }
#endif
