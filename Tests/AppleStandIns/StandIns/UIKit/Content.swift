public protocol UIContentConfiguration {}

public struct UIListContentConfiguration: UIContentConfiguration {
  public var text: String?
  public var attributedText: StandInBase.NSAttributedString?
  public var secondaryAttributedText: StandInBase.NSAttributedString?

  public static func cell() -> Self { Self() }
}

public struct UIContentUnavailableConfiguration: UIContentConfiguration {
  public var text: String?
  public var secondaryText: String?

  public static func empty() -> Self { Self() }
  public static func loading() -> Self { Self() }
}

public final class UIColor: NSObject, @unchecked Sendable {
  public static let label: UIColor = UIColor()
  public static let secondaryLabel: UIColor = UIColor()
  public static let systemBackground: UIColor = UIColor()
  public static let systemRed: UIColor = UIColor()
}

public final class UIFontDescriptor: NSObject, @unchecked Sendable {
  public struct SymbolicTraits: OptionSet, Sendable {
    public static let traitBold: SymbolicTraits = .init(rawValue: 2)

    public let rawValue: UInt32
    public init(rawValue: UInt32) { self.rawValue = rawValue }
  }

  public private(set) var symbolicTraits: SymbolicTraits = []

  public func withSymbolicTraits(_ symbolicTraits: SymbolicTraits) -> UIFontDescriptor? {
    let descriptor = UIFontDescriptor()
    descriptor.symbolicTraits = symbolicTraits
    return descriptor
  }
}

public final class UIFont: NSObject, @unchecked Sendable {
  public enum TextStyle: Sendable { case body, footnote, headline, title1 }

  public private(set) var fontDescriptor: UIFontDescriptor = .init()

  public convenience init(descriptor: UIFontDescriptor, size pointSize: CGFloat) {
    self.init()
    fontDescriptor = descriptor
  }

  public static func preferredFont(forTextStyle style: TextStyle) -> UIFont { UIFont() }
}
