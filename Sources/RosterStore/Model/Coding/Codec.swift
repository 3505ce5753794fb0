import Foundation

/// A value does not fit. The caller adds the model's and the property's names.
package struct Misfit: Error {
  package let reason: String

  package init(_ reason: String = "it does not fit the property's type") { self.reason = reason }
}

/// Converts values of one Swift type to and from what a column holds.
package struct Codec: Sendable {
  package let kind: ColumnKind
  /// The Swift type, without an optional around it.
  package let type: Any.Type
  /// For a reference, or an array or a set of them, the model referred to.
  package var target: (any Model.Type)?
  /// Throws `Misfit` where the value would not come back equal.
  package let encode: @Sendable (Any) throws -> SQLValue
  package let decode: @Sendable (SQLValue) throws -> Any
  /// The stored form of the first two cases of an enum that lists them.
  var cases: [SQLValue] = []
  /// Whether it is a raw-value type whose own `Codable` may hold more than the raw value.
  var hasOwnForm: Bool = false

  /// A few stored values that are valid for this type, for finding out which field is behind a
  /// property. They are checked without calling an app's own decoder, which might trap on a value
  /// that it does not expect.
  var trialValues: [SQLValue] {
    let scalars: [SQLValue] =
      [1, 0, 2].map { .integer($0) } + ["1", "2", UUID().uuidString].map { .text($0) }
    if let strict = Codec.scalar(type) {
      return (cases + scalars + [.blob([1]), .blob([2])]).filter { (try? strict.decode($0)) != nil }
    }
    return plainFacts == nil ? [] : [.text("[]"), .text("{}")] + scalars.map { .list([$0]) }
  }

  /// The codec of a scalar, a raw-value type or a reference. Nil for any other type.
  static func scalar(_ type: Any.Type) -> Codec? {
    if let type = type as? any Scalar.Type { return plain(type) }
    if let type = type as? any AnyReference.Type { return type.codec }
    // Apps make collections such as `Array` `RawRepresentable` in order to use `@AppStorage`. That
    // must not change how their models are stored.
    guard let type = type as? any RawRepresentable.Type, !(type is any Collection.Type) else {
      return nil
    }
    return raw(type)
  }

  /// The codec of any type: a scalar one if there is one, or else JSON text. Nil if the type is not
  /// `Codable` either.
  package static func of(_ type: Any.Type) -> Codec? {
    scalar(type) ?? (type as? any Codable.Type).map { json($0) }
  }

  /// The stored form of a value that may be an optional.
  package func stored(_ value: Any) throws -> SQLValue {
    Swift.type(of: value) == type ? try encode(value) : try unwrapped(value).map(encode) ?? .null
  }

  /// Whether two stored forms mean the same value. They may differ and still do so, because a set's
  /// JSON, for example, has no fixed order.
  package func isSame(_ left: SQLValue, _ right: SQLValue) -> Bool {
    if left == right { return true }
    // Reordered JSON has the same bytes, so test that before decoding anything.
    guard kind == .json, let first = left.text, let second = right.text,
      first.utf8.count == second.utf8.count, first.utf8.sorted() == second.utf8.sorted(),
      let one = try? decode(left), let other = try? decode(right)
    else { return false }
    return ValueContents(of: one) == ValueContents(of: other)
  }

  private static func plain<T: Scalar>(_: T.Type) -> Codec {
    Codec(
      kind: T.kind, type: T.self,
      encode: { value in
        guard let stored = (value as? T)?.stored else { throw Misfit.unstorable }
        return stored
      },
      decode: { stored in
        guard let value = T(stored: stored) else { throw Misfit() }
        return value
      })
  }

  private static func raw<T: RawRepresentable>(_: T.Type) -> Codec? {
    guard let inner = scalar(T.RawValue.self) else { return nil }
    let convert = Unchecked<(from: (Any) -> Any?, to: (Any) -> Any?)>(
      ({ ($0 as? T)?.rawValue }, { ($0 as? T.RawValue).flatMap(T.init(rawValue:)) }))
    var codec: Codec = inner.wrapped(as: T.self, convert)
    func all<C: CaseIterable>(_: C.Type) -> [Any] { Array(C.allCases.prefix(2)) }
    codec.cases = ((T.self as? any CaseIterable.Type).map { all($0) } ?? []).compactMap {
      try? codec.encode($0)
    }
    return codec
  }

  /// The codec of a type that wraps one value of this codec's type. `convert.from` unwraps a value,
  /// and `convert.to` wraps one.
  func wrapped(as type: Any.Type, _ convert: Unchecked<(from: (Any) -> Any?, to: (Any) -> Any?)>)
    -> Codec
  {
    Codec(
      kind: kind, type: type,
      encode: { value in
        guard let inner = convert.value.from(value) else { throw Misfit() }
        return try encode(inner)
      },
      decode: { stored in
        guard let value = convert.value.to(try decode(stored)) else { throw Misfit() }
        return value
      })
  }

  static func json<T: Codable>(_: T.Type) -> Codec {
    let encoder: JSONEncoder = .nested
    let decoder: JSONDecoder = .nested
    let type = Unchecked<any Codable.Type>(T.self)
    let element: Any.Type? = (T.self as? any ListedCollection.Type)?.elementType
    return Codec(
      kind: .json, type: T.self, target: (element as? any AnyReference.Type)?.codec?.target,
      encode: { value in
        guard let value = value as? any Encodable, let text = try? encoder.nestedText(of: value)
        else {
          throw Misfit("it cannot be written as JSON")
        }
        return .text(text)
      },
      decode: { stored in
        guard let text = stored.text,
          let value = try? decoder.decode(type.value, from: Data(text.utf8))
        else { throw Misfit() }
        return value
      })
  }
}

extension Misfit {
  static let unstorable: Misfit = .init(
    "SQLite cannot hold it exactly (NaN, an integer past Int64, or a relative URL)")
}
