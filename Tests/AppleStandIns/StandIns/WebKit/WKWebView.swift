@_exported import FoundationNetworking
@_exported import UIKit

@MainActor public final class WKNavigation: NSObject {}

public enum WKNavigationActionPolicy: Sendable { case cancel, allow }

@MainActor public final class WKNavigationAction {
  public let request: URLRequest

  /// Not in WebKit.
  public init(_ url: URL?) {
    var request: URLRequest = URLRequest(url: URL(filePath: "/"))
    request.url = url
    self.request = request
  }
}

@MainActor public protocol WKNavigationDelegate: NSObjectProtocol {
  func webView(_ webView: WKWebView, decidePolicyFor navigationAction: WKNavigationAction) async
    -> WKNavigationActionPolicy
  func webView(
    _ webView: WKWebView, didFailProvisionalNavigation navigation: WKNavigation!,
    withError error: any Error)
  func webView(_ webView: WKWebView, didFail navigation: WKNavigation!, withError error: any Error)
  func webViewWebContentProcessDidTerminate(_ webView: WKWebView)
}

public struct WKError: CustomNSError {
  public enum Code: Int, Sendable { case webContentProcessTerminated = 2 }

  public let code: Code
  public var errorCode: Int { code.rawValue }

  public init(_ code: Code) { self.code = code }
}

/// Fetches nothing.
open class WKWebView: UIView, AssociationOwner {
  /// Not in WebKit.
  public nonisolated(unsafe) var associatedObjects: [UnsafeRawPointer: Any] = [:]
  public weak var navigationDelegate: (any WKNavigationDelegate)?
  public private(set) var url: URL?

  @discardableResult public func load(_ request: URLRequest) -> WKNavigation? {
    url = request.url
    return WKNavigation()
  }

  /// Not in WebKit: whether a link, a redirect or a frame would load.
  public func wouldNavigate(to url: URL?) async -> Bool {
    await navigationDelegate?.webView(self, decidePolicyFor: WKNavigationAction(url)) != .cancel
  }
}
