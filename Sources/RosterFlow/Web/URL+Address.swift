import Foundation

/// The error for text that is not a valid web address or host.
public struct AddressError: Error, Equatable, CustomStringConvertible, LocalizedError {
  /// The text as it was given.
  public let text: String
  let problem: String

  /// Quotes the text and names its fault.
  public var description: String { "“\(text)” \(problem)." }
  /// The same as `description`.
  public var errorDescription: String? { description }
}

extension URL {
  /// Reads an address as a person types it: spaces around it are dropped, and https is assumed.
  public init(address: String) throws(AddressError) {
    let text: String = address.trimmingCharacters(in: .whitespacesAndNewlines)
    guard !text.isEmpty else { throw AddressError(text: address, problem: "is empty") }
    // In `localhost:8080`, what looks like a scheme is a host.
    let scheme = "^[A-Za-z][A-Za-z0-9+.-]*:(?![0-9]+([/?#]|$))"
    let hasScheme = text.range(of: scheme, options: .regularExpression) != nil
    guard let url = URL(mending: hasScheme ? text : "https://\(text)") else {
      throw AddressError(text: address, problem: "is not a web address")
    }
    if url.isWeb, WebHost(of: url) == nil {
      throw AddressError(text: address, problem: "has no valid host")
    }
    self = url
  }

  /// Reads a URL, and percent-encodes the characters that are not allowed in its path, query or
  /// fragment. Escapes that are already there are kept.
  ///
  /// `URL(string:)` is not enough: once it finds any character to escape, it also escapes the
  /// existing escapes a second time.
  init?(mending text: String) {
    // Leave the scheme and the host as they are.
    let start: Range<String.Index>? = text.range(
      of: "^[^:/?#]+:(//[^/?#]*)?", options: .regularExpression)
    let end: String.Index = start?.upperBound ?? text.startIndex
    var allowed: CharacterSet = .urlQueryAllowed
    allowed.insert("%")
    let parts: [String] = text[end...].unicodeScalars
      .split(separator: "#", maxSplits: 1, omittingEmptySubsequences: false)
      .map { part in
        // A percent sign that does not begin an escape is itself escaped.
        String(part).replacingOccurrences(
          of: "%(?![0-9A-Fa-f]{2})", with: "%25", options: .regularExpression
        )
        .addingPercentEncoding(withAllowedCharacters: allowed) ?? ""
      }
    self.init(string: text[..<end] + parts.joined(separator: "#"))
  }

  var isWeb: Bool { ["http", "https"].contains(scheme?.lowercased()) }
}
