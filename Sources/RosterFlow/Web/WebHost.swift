import Foundation

/// A host name, normalized so that two can be compared: lower-case ASCII with no trailing dot.
struct WebHost: Hashable {
  /// The parts between the dots.
  private let labels: [Substring]

  /// Nil for a host that is malformed, or that a browser might read differently from Foundation.
  init?(of url: URL) {
    guard let parts = URLComponents(string: url.absoluteString) else { return nil }
    // A browser ends the host at a backslash, so `evil.test\@example.com` is not example.com.
    let login = "\(parts.user ?? "")\(parts.password ?? "")"
    guard !login.unicodeScalars.contains("\\") else { return nil }
    guard let name: String = parts.encodedHost.flatMap(Self.ascii)?.lowercased() else { return nil }
    labels = (name.hasSuffix(".") ? name.dropLast() : name[...])
      .split(separator: ".", omittingEmptySubsequences: false)
    guard isWellFormed else { return nil }
  }

  /// Whether this is `other` or one of its subdomains.
  func isWithin(_ other: WebHost) -> Bool {
    Array(labels.suffix(other.labels.count)) == other.labels
  }

  /// Converts a percent-encoded host name to Punycode. Foundation does this by itself only for a
  /// name that is not percent-encoded.
  private static func ascii(_ host: String) -> String? {
    guard host.contains("%") else { return host }
    guard let name: String = host.removingPercentEncoding,
      name.utf8.allSatisfy({ $0 >= 0x80 || $0 == UInt8(ascii: ".") || isNameByte($0) })
    else { return nil }
    return URLComponents(string: "https://\(name)")?.encodedHost
  }

  private static func isNameByte(_ byte: UInt8) -> Bool {
    let character = Character(Unicode.Scalar(byte))
    return character.isASCII
      && (character.isLetter || character.isNumber || "-_".contains(character))
  }

  private var isWellFormed: Bool {
    guard let last: Substring = labels.last, !labels.contains("") else { return false }
    // An IPv6 address stands in brackets.
    if last.hasPrefix("[") { return labels.count == 1 && last.hasSuffix("]") }
    // A browser reads a name that ends in a number as an IPv4 address, perhaps in octal or hex. So
    // accept such a name only as four plain decimal numbers.
    let isHex = last.hasPrefix("0x") && last.dropFirst(2).allSatisfy(\.isHexDigit)
    if isHex || last.allSatisfy(\.isNumber) {
      return labels.count == 4 && labels.allSatisfy { UInt8($0)?.description == String($0) }
    }
    return labels.allSatisfy { $0.utf8.allSatisfy(Self.isNameByte) }
  }
}
