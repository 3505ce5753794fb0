#if GTK
  import Foundation
  import RosterFlow

  /// A WebKitGTK view that asks a gate before every navigation, redirects and frames included.
  @MainActor public final class GTKWebView {
    /// The `WebKitWebView`.
    public let widget: Widget = Widget(webkit_web_view_new())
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
      // WebKit runs a `javascript:` address in the current page without asking.
      if gate.admits(url) { webkit_web_view_load_uri(widget.cast(), url.absoluteString) }
    }

    private static func decide(_ signal: Signal, at gate: NavigationGate) {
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

    /// A refused redirect and a superseded load also arrive as failures.
    private func report(_ error: UnsafePointer<GError>) {
      let expected: [(domain: GQuark, code: UInt32)] = [
        (
          webkit_policy_error_quark(),
          WEBKIT_POLICY_ERROR_FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE.rawValue
        ),
        (webkit_network_error_quark(), WEBKIT_NETWORK_ERROR_CANCELLED.rawValue),
      ]
      guard !expected.contains(where: { g_error_matches(error, $0.domain, gint($0.code)) != 0 })
      else { return }
      onFailure(String(cString: error.pointee.message))
    }
  }
#endif
