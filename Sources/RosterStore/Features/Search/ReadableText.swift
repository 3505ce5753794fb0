import Foundation

/// Finds the text that a person would read in a searched property which has no folded text in the
/// file, such as a nested struct or a property that Swift computes.
enum ReadableText {
  /// The texts in a value.
  ///
  /// A number, a date or an enum case without a raw text counts only if it is the searched property
  /// itself, and not inside a nested value. `owners` are the objects that enclose this value, and
  /// keep a cycle of references from being followed for ever.
  static func of(_ value: Any, isNested: Bool = false, owners: [AnyObject] = []) -> [String] {
    func inner(_ value: Any) -> [String] { of(value, isNested: isNested, owners: owners) }
    if type(of: value) is any AnyOptional.Type { return unwrapped(value).map(inner) ?? [] }
    switch value {
    case let text as any StringProtocol: return [String(text)]
    case let text as AttributedString: return [String(text.characters)]
    case let address as URL: return [address.absoluteString]
    case is any AnyReference, is Data: return []
    case let values as any Sequence: return values.map { $0 }.flatMap(inner)
    case let raw as any RawRepresentable: return inner(raw.rawValue)
    case is any Scalar where isNested: return []
    case let described as any CustomStringConvertible: return [described.description]
    default: break
    }
    let mirror = Mirror(reflecting: value)
    if mirror.displayStyle == .enum, mirror.children.isEmpty {
      return isNested ? [] : [String(describing: value)]
    }
    var owners: [AnyObject] = owners
    if mirror.displayStyle == .class {
      guard !owners.contains(where: { $0 === value as AnyObject }) else { return [] }
      owners.append(value as AnyObject)
    }
    return mirror.children.filter { $0.label != "id" }
      .flatMap { of($0.value, isNested: true, owners: owners) }
  }
}
