import Foundation

/// The address of a database, checked to be one that credentials may be sent to.
struct CouchAddress: Sendable, CustomStringConvertible {
  /// With no slash at its end.
  let description: String
  /// Whether it is plain http, which is allowed only to this machine.
  let isPlain: Bool

  init(_ database: URL, environment: [String: String] = ProcessInfo.processInfo.environment) throws
  {
    guard var parts = URLComponents(url: database, resolvingAgainstBaseURL: true),
      parts.user == nil, parts.password == nil, parts.query == nil, parts.fragment == nil
    else {
      throw SyncError(
        .badAddress,
        "A database's address may hold no user, password or query. Pass credentials apart.")
    }
    while parts.percentEncodedPath.hasSuffix("/") { parts.percentEncodedPath.removeLast() }
    parts.scheme = parts.scheme?.lowercased()
    parts.encodedHost = parts.encodedHost?.lowercased()
    let host: String = parts.encodedHost ?? ""
    guard ["http", "https"].contains(parts.scheme), !host.isEmpty, !parts.path.isEmpty,
      let address = parts.string
    else {
      throw SyncError(.badAddress, "A database's address has the form https://example.com/name.")
    }
    description = address
    isPlain = parts.scheme == "http"
    guard isPlain else { return }
    guard host.wholeMatch(of: #/localhost|127(\.\d{1,3}){3}|\[::1\]/#) != nil else {
      throw SyncError(
        .badAddress,
        "\(address) is plain http, which would show the credentials to the network. Use https.")
    }
    #if os(Linux)
      // Here `URLSession` takes its proxy from the environment, and cannot be told not to.
      let bare: String = host.trimmingCharacters(in: ["[", "]"])
      func setting(_ names: String...) -> String? {
        names.compactMap { environment[$0] }.first { !$0.isEmpty }
      }
      let exceptions: String = setting("no_proxy", "NO_PROXY") ?? ""
      let isExcepted: Bool =
        exceptions == "*" || exceptions.split { ", ".contains($0) }.contains(bare[...])
      guard setting("http_proxy", "all_proxy", "ALL_PROXY") == nil || isExcepted else {
        throw SyncError(
          .badAddress,
          "\(address) is plain http, and a proxy is set, which would see the credentials. Add \(bare) to no_proxy."
        )
      }
    #endif
  }
}
