#if canImport(WebKit)
  import RosterFlow
  import WebKit

  extension NavigationGate {
    /// Decides whether to allow a navigation. If you have your own navigation delegate, return this
    /// from its `webView(_:decidePolicyFor:)`.
    public func decision(for action: WKNavigationAction) -> WKNavigationActionPolicy {
      guard let url: URL = action.request.url, admits(url) else { return .cancel }
      return .allow
    }
  }

  /// A navigation delegate that asks a gate before each navigation, redirects and frames included.
  ///
  /// The web view keeps it alive, until it is given another. So `onFailure` and the gate's closures
  /// should capture the view, and whatever owns the view, weakly.
  @MainActor public final class GatedNavigationDelegate: NSObject, WKNavigationDelegate {
    /// Holds the policy, and reports each refusal.
    public let gate: NavigationGate
    /// Called when a page cannot be loaded to its end, or the process that shows it ends. It is not
    /// called for a page that was refused, or replaced by another.
    public var onFailure: (@MainActor (any Error) -> Void)?

    /// Its address is the key under which a web view holds its delegate.
    private static var associationKey: UInt8 = 0

    /// Becomes the navigation delegate of `webView`.
    @discardableResult public init(_ webView: WKWebView, gate: NavigationGate) {
      self.gate = gate
      super.init()
      webView.navigationDelegate = self
      // That reference is weak, and a web view that has lost its delegate allows every navigation.
      objc_setAssociatedObject(
        webView, &Self.associationKey, self, .OBJC_ASSOCIATION_RETAIN_NONATOMIC)
    }

    /// For the web view to call.
    public func webView(_ webView: WKWebView, decidePolicyFor navigationAction: WKNavigationAction)
      async -> WKNavigationActionPolicy
    {
      gate.decision(for: navigationAction)
    }

    /// For the web view to call.
    public func webView(
      _ webView: WKWebView, didFailProvisionalNavigation navigation: WKNavigation!,
      withError error: any Error
    ) {
      report(error)
    }

    /// For the web view to call.
    public func webView(
      _ webView: WKWebView, didFail navigation: WKNavigation!, withError error: any Error
    ) {
      report(error)
    }

    /// For the web view to call.
    public func webViewWebContentProcessDidTerminate(_ webView: WKWebView) {
      onFailure?(WKError(.webContentProcessTerminated))
    }

    private func report(_ error: any Error) {
      let failure = error as NSError
      // WebKit ends a refused redirect with "frame load interrupted".
      let isRefusal = failure.domain == "WebKitErrorDomain" && failure.code == 102
      let isCancelled =
        failure.domain == NSURLErrorDomain && failure.code == NSURLErrorCancelled
      if !isRefusal, !isCancelled { onFailure?(error) }
    }
  }
#endif
