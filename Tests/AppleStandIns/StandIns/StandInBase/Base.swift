@_exported import Foundation

/// Where the real framework would raise an exception or drop a call, a stand-in records a fault.
@MainActor public final class Faults {
  public private(set) var all: [String] = []

  public init() {}

  @discardableResult public func require(_ holds: Bool, _ fault: @autoclosure () -> String) -> Bool
  {
    if !holds { all.append(fault()) }
    return holds
  }
}

@MainActor public final class NSLayoutConstraint {
  public var isActive: Bool = false

  public static func activate(_ constraints: [NSLayoutConstraint]) {}
}

public enum XAxis {}
public enum YAxis {}

@MainActor public final class NSLayoutAnchor<Axis> {
  public func constraint(equalTo anchor: NSLayoutAnchor, constant: CGFloat = 0)
    -> NSLayoutConstraint
  {
    NSLayoutConstraint()
  }
}

@MainActor public final class NSLayoutDimension {
  public func constraint(lessThanOrEqualToConstant constant: CGFloat) -> NSLayoutConstraint {
    NSLayoutConstraint()
  }
}

@MainActor public protocol Anchored {}

extension Anchored {
  public var leadingAnchor: NSLayoutAnchor<XAxis> { NSLayoutAnchor() }
  public var trailingAnchor: NSLayoutAnchor<XAxis> { NSLayoutAnchor() }
  public var topAnchor: NSLayoutAnchor<YAxis> { NSLayoutAnchor() }
  public var heightAnchor: NSLayoutDimension { NSLayoutDimension() }
  public var centerYAnchor: NSLayoutAnchor<YAxis> { NSLayoutAnchor() }
}

/// Hides Foundation's own, which on Linux traps when it compares two fonts.
public class NSAttributedString {
  public enum Key: Sendable { case font, foregroundColor }

  /// Not in Foundation.
  public fileprivate(set) var runs: [(text: String, attributes: [Key: Any])]

  public var string: String { runs.map(\.text).joined() }

  public init(string: String, attributes: [Key: Any]? = nil) {
    runs = string.isEmpty ? [] : [(string, attributes ?? [:])]
  }
}

public final class NSMutableAttributedString: NSAttributedString {
  public func append(_ other: NSAttributedString) { runs += other.runs }
}
