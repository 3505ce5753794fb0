public final class NSFontDescriptor: NSObject {
  public struct SymbolicTraits: OptionSet, Sendable {
    public static let bold: SymbolicTraits = .init(rawValue: 2)

    public let rawValue: UInt32
    public init(rawValue: UInt32) { self.rawValue = rawValue }
  }

  public private(set) var symbolicTraits: SymbolicTraits = []

  public func withSymbolicTraits(_ symbolicTraits: SymbolicTraits) -> NSFontDescriptor {
    let descriptor = NSFontDescriptor()
    descriptor.symbolicTraits = symbolicTraits
    return descriptor
  }
}

public final class NSFont: NSObject {
  public enum TextStyle: Sendable { case body }
  public struct TextStyleOptionKey: Hashable, Sendable {}

  public private(set) var fontDescriptor: NSFontDescriptor = .init()
  public private(set) var pointSize: CGFloat = 13

  public convenience init?(descriptor: NSFontDescriptor, size: CGFloat) {
    self.init()
    fontDescriptor = descriptor
    pointSize = size
  }

  public static func preferredFont(
    forTextStyle style: TextStyle, options: [TextStyleOptionKey: Any] = [:]
  ) -> NSFont { NSFont() }
}
