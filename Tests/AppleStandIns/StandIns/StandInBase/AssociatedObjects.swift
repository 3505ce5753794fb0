// The Objective-C runtime has these, and Foundation exports them on Apple's systems.

// swift-format-ignore
public enum objc_AssociationPolicy: Sendable { case OBJC_ASSOCIATION_RETAIN_NONATOMIC }

/// Not in the runtime, where any object can hold associated objects.
public protocol AssociationOwner: AnyObject {
  var associatedObjects: [UnsafeRawPointer: Any] { get set }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
public func objc_setAssociatedObject(
  _ object: Any, _ key: UnsafeRawPointer, _ value: Any?, _ policy: objc_AssociationPolicy
) {
  (object as? any AssociationOwner)?.associatedObjects[key] = value
}
