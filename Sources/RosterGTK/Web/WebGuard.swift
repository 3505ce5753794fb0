#if GTK
  import RosterFlow

  /// Handles a web view's signals. Whatever a page asks for either happens in that same view, under
  /// the gate's policy, or is reported.
  @MainActor struct WebGuard {
    let gate: NavigationGate
    let fail: @MainActor (String) -> Void

    func attach(to widget: Widget) {
      let view: OpaquePointer = widget.opaque
      connect(view, "decide-policy", decide)
      connect(view, "create") { openInPlace($0.pointer(1), in: $0.pointer(0)) }
      connect(view, "load-failed") { signal in
        signal.markHandled()
        report(UnsafePointer<GError>(signal.pointer(3)))
      }
      connect(view, "web-process-terminated") { _ in
        fail("The process that showed the page has ended. Load the page again.")
      }
      // Every kind of download starts in the network session, which all views share. This handler
      // runs last, so that an app's own handler can give the download a destination first.
      let session: OpaquePointer = webkit_web_view_get_network_session(widget.cast())
      connect(session, "download-started", isLast: true, owner: widget) { signal in
        let download: OpaquePointer = signal.pointer(1)
        guard OpaquePointer(webkit_download_get_web_view(download)) == view else { return }
        connect(download, "decide-destination", refuseDownload)
      }
    }

    /// Handles `decide-policy`, which WebKit emits for a navigation, a new window or a response.
    /// Returning without marking the signal as handled leaves the decision to WebKit.
    private func decide(_ signal: SignalEmission) {
      let decision: OpaquePointer = signal.pointer(1)
      let kind = WebKitPolicyDecisionType(signal.enumeration(2))
      if kind == WEBKIT_POLICY_DECISION_TYPE_RESPONSE {
        guard isDownload(decision) else { return }
        // Turn it into a download, so that the download handlers see it.
        webkit_policy_decision_download(UnsafeMutablePointer(decision))
        return signal.markHandled()
      }
      let action: OpaquePointer = webkit_navigation_policy_decision_get_navigation_action(decision)
      let staysHere: Bool = kind == WEBKIT_POLICY_DECISION_TYPE_NAVIGATION_ACTION
      if staysHere, gate.admits(address: address(of: webkit_navigation_action_get_request(action)))
      {
        return
      }
      webkit_policy_decision_ignore(UnsafeMutablePointer(decision))
      signal.markHandled()
      if !staysHere { openInPlace(action, in: signal.pointer(0)) }
    }

    /// Whether a response has content that the view cannot show. WebKit would drop it silently.
    private func isDownload(_ decision: OpaquePointer) -> Bool {
      let response: OpaquePointer = webkit_response_policy_decision_get_response(decision)
      let isEmpty: Bool = [204, 205].contains(webkit_uri_response_get_status_code(response))
      return !isEmpty && webkit_response_policy_decision_is_mime_type_supported(decision) == 0
    }

    /// Loads a request for a new window in this view instead, where the policy still applies.
    private func openInPlace(_ action: OpaquePointer, in view: OpaquePointer) {
      let request: OpaquePointer = webkit_navigation_action_get_request(action)
      let address: String = address(of: request)
      guard !["", "about:blank"].contains(address) else {
        return fail("The page asked for an empty window, and this view opens none.")
      }
      guard gate.admits(address: address) else { return }
      // WebKit does not expose a request's body, so loading the address would lose the form's
      // fields.
      guard webkit_uri_request_get_http_method(request).map(String.init(cString:)) != "POST" else {
        return fail(
          "The form for \(address) was not sent: it needs a new window, and this view opens none.")
      }
      webkit_web_view_load_uri(UnsafeMutablePointer(view), address)
    }

    private func refuseDownload(_ signal: SignalEmission) {
      let download: OpaquePointer = signal.pointer(0)
      let address: String = address(of: webkit_download_get_request(download))
      webkit_download_cancel(download)
      signal.markHandled()
      fail("\(address) is a file to download, and this view downloads nothing.")
    }

    /// Reports a failed load, unless it was a redirect that the gate refused, or another load
    /// replaced it.
    private func report(_ error: UnsafePointer<GError>) {
      let refusal = gint(WEBKIT_POLICY_ERROR_FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE.rawValue)
      let cancellation = gint(WEBKIT_NETWORK_ERROR_CANCELLED.rawValue)
      if g_error_matches(error, webkit_policy_error_quark(), refusal) != 0 { return }
      if g_error_matches(error, webkit_network_error_quark(), cancellation) != 0 { return }
      fail(String(cString: error.pointee.message))
    }

    private func address(of request: OpaquePointer?) -> String {
      webkit_uri_request_get_uri(request).map(String.init(cString:)) ?? ""
    }
  }
#endif
