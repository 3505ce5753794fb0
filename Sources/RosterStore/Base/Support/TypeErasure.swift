/// Wraps an immutable value that the compiler cannot prove `Sendable`, such as a key path, a type
/// or a part of a model.
struct Unchecked<Value>: @unchecked Sendable {
  package let value: Value

  package init(_ value: Value) { self.value = value }
}

/// An `Optional` of any wrapped type.
protocol AnyOptional: ExpressibleByNilLiteral {
  static var wrappedType: Any.Type { get }
  var wrappedValue: Any? { get }
}

extension Optional: AnyOptional {
  static var wrappedType: Any.Type { Wrapped.self }
  var wrappedValue: Any? { map { $0 } }
}

/// The value inside an optional, or the value itself.
package func unwrapped(_ value: Any) -> Any? {
  guard type(of: value) is any AnyOptional.Type, let optional = value as? any AnyOptional else {
    return value
  }
  return optional.wrappedValue
}

package func withoutOptional(_ type: Any.Type) -> Any.Type {
  (type as? any AnyOptional.Type)?.wrappedType ?? type
}

/// An array, a set or a dictionary.
protocol StandardCollection {
  /// For a dictionary, the type of its values.
  static var elementType: Any.Type { get }
  init()
}

/// An array or a set.
protocol ListedCollection: StandardCollection, Sequence {}
/// A dictionary.
protocol KeyedCollection: StandardCollection {
  static var keyType: Any.Type { get }
  var pairs: [(key: Any, value: Any)] { get }
}

extension Array: ListedCollection {}
extension Set: ListedCollection {}

extension ListedCollection {
  static var elementType: Any.Type { Element.self }
}

extension Dictionary: KeyedCollection {
  static var keyType: Any.Type { Key.self }
  var pairs: [(key: Any, value: Any)] { map { ($0, $1) } }
  static var elementType: Any.Type { Value.self }
}
