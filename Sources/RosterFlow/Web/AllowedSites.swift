import Foundation

/// Allows http and https on these hosts and their subdomains.
public struct AllowedSites: NavigationPolicy {
  private let hosts: [WebHost]

  /// Takes hosts such as `example.com`, `*.example.com` or `https://example.com/`.
  ///
  /// ```swift
  /// let sites = try AllowedSites(["example.com", "bücher.example"])
  /// let gate = NavigationGate(sites) { url in blocked.append(url) }
  /// ```
  ///
  /// - Throws: `AddressError` for an entry that is not a host, such as one with a path or a port.
  public init(_ hosts: [String]) throws { self.hosts = try hosts.map(Self.host) }

  /// Whether `url` is a web page on one of the hosts, on any port.
  public func isAllowed(_ url: URL) -> Bool {
    guard url.isWeb, let host = WebHost(of: url) else { return false }
    return hosts.contains(where: host.isWithin)
  }

  private static func host(_ entry: String) throws -> WebHost {
    // A leading `*.` or `.` is dropped, since subdomains are always allowed.
    let plain: String = entry.replacingOccurrences(
      of: #"^\s*((?i:https?)://)?\*?\.(?=\S)"#, with: "$1", options: .regularExpression)
    func fault(_ problem: String) -> AddressError { AddressError(text: entry, problem: problem) }
    let url: URL
    do { url = try URL(address: plain) } catch { throw fault(error.problem) }
    guard url.isWeb, url.user == nil, let host = WebHost(of: url) else {
      throw fault("is not the host of a web site")
    }
    // Refuse a port or a path. Ignoring it would allow more than the entry says.
    guard url.port == nil else { throw fault("has a port, but only whole sites can be allowed") }
    guard ["", "/"].contains(url.path), url.query == nil, url.fragment == nil else {
      throw fault("has a path, but only whole sites can be allowed")
    }
    return host
  }
}
