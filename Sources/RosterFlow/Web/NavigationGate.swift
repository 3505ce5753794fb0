import Foundation

/// Decides whether a web view may navigate to an address. It applies a policy, and reports each
/// refusal.
@MainActor public final class NavigationGate {
  /// Decides which addresses are allowed. A new policy applies from the next navigation on.
  public var policy: any NavigationPolicy
  /// Called with each address that is refused.
  public var onRefusal: @MainActor (URL) -> Void

  /// Makes a gate for one web view or several.
  public init(
    _ policy: any NavigationPolicy, onRefusal: @escaping @MainActor (URL) -> Void = { _ in }
  ) {
    self.policy = policy
    self.onRefusal = onRefusal
  }

  /// Whether the web view may load `url`. Calls `onRefusal` if it may not.
  public func admits(_ url: URL) -> Bool {
    // Pages make empty and inline frames all the time, and these fetch nothing.
    let isBlank = ["about:blank", "about:srcdoc"].contains(url.absoluteString)
    if isBlank || policy.isAllowed(url) { return true }
    onRefusal(url)
    return false
  }

  /// Checks an address given as text. Text that cannot be read as a URL is refused, and is
  /// percent-encoded so that `onRefusal` can receive it as one.
  package func admits(address: String) -> Bool {
    if let url = URL(mending: address) { return admits(url) }
    let escaped: String? = address.addingPercentEncoding(withAllowedCharacters: .alphanumerics)
    if let url: URL = escaped.flatMap({ URL(string: $0) }) { onRefusal(url) }
    return false
  }
}
