@_exported import StandInBase

public struct NSUserInterfaceItemIdentifier: Hashable, Sendable {
  public let rawValue: String

  public init(_ rawValue: String) { self.rawValue = rawValue }
}

@MainActor public final class NSWindow {
  public enum BackingStoreType: Sendable { case buffered }

  public struct StyleMask: OptionSet, Sendable {
    public let rawValue: UInt
    public init(rawValue: UInt) { self.rawValue = rawValue }
  }

  public var contentView: NSView? {
    didSet {
      oldValue?.window = nil
      contentView?.window = self
    }
  }

  public init() {}
  public init(contentRect: NSRect, styleMask: StyleMask, backing: BackingStoreType, defer: Bool) {}
}

@MainActor open class NSView: NSObject, Anchored {
  public fileprivate(set) weak var window: NSWindow?
  public private(set) var subviews: [NSView] = []
  public var identifier: NSUserInterfaceItemIdentifier?
  public var translatesAutoresizingMaskIntoConstraints: Bool = true

  public init(frame: NSRect) {}

  public var bounds: NSRect { .zero }
  public private(set) var visibleRect: NSRect = NSRect(x: 0, y: 0, width: 320, height: 200)
  private(set) var draggedTypes: [NSPasteboard.PasteboardType] = []

  public func scroll(_ point: NSPoint) { visibleRect.origin = point }
  public func registerForDraggedTypes(_ newTypes: [NSPasteboard.PasteboardType]) {
    draggedTypes += newTypes
  }
  public func layoutSubtreeIfNeeded() {}
  public func addSubview(_ view: NSView) { subviews.append(view) }
}

public enum NSLineBreakMode: Sendable { case byClipping, byTruncatingTail }

public final class NSTextField: NSView {
  public var stringValue: String = ""
  public var lineBreakMode: NSLineBreakMode = .byClipping

  public convenience init(labelWithString string: String) {
    self.init(frame: .zero)
    stringValue = string
  }
}

open class NSTableCellView: NSView {
  public weak var textField: NSTextField?
}

@MainActor public final class NSTableColumn {
  public let identifier: NSUserInterfaceItemIdentifier

  public init(identifier: NSUserInterfaceItemIdentifier) { self.identifier = identifier }
}

public final class NSTableViewRowAction {
  public enum Style: Sendable { case regular, destructive }

  /// Not in AppKit.
  public let handler: (NSTableViewRowAction, Int) -> Void

  public init(style: Style, title: String, handler: @escaping (NSTableViewRowAction, Int) -> Void) {
    self.handler = handler
  }
}

public final class NSAnimationContext {
  public var duration: TimeInterval = 0.25

  public static func runAnimationGroup(_ changes: (NSAnimationContext) -> Void) {
    changes(NSAnimationContext())
  }
}
