@_exported import Observation
@_exported import StandInBase

@MainActor @preconcurrency public protocol View {
  associatedtype Body: View
  @ViewBuilder var body: Body { get }
}

extension Never: View {
  public var body: Never { preconditionFailure("Never has no body") }
}

/// Not in SwiftUI: what a tree of views comes to, for a test to look at.
@MainActor public indirect enum Drawn {
  case text(String)
  case disabled([Drawn])
  case section(header: [Drawn], content: [Drawn])
  /// Every id is read at once, as a list does. An item is drawn only when a test asks.
  case each(
    ids: [AnyHashable], draw: (Int) -> [Drawn], onDelete: ((IndexSet) -> Void)?,
    onMove: ((IndexSet, Int) -> Void)?)
  /// Shown, with a way for a test to play the user: to go back, or to close a sheet.
  case leavable([Drawn], leave: () -> Void)
  case searchable([Drawn], text: Binding<String>)
  case swipeable([Drawn], actions: [Drawn])
  case button(action: @MainActor () -> Void)
  case tagged([Drawn], tag: any Hashable)
  case unselectable([Drawn])

  /// What a tap on each item of a `ForEach` would put in a `List`'s selection of this type: the
  /// item's tag, or else its id. Nil where that is of another type, or the item cannot be selected.
  public func selections<Value: Hashable>(of type: Value.Type) -> [Value?] {
    guard case .each(let ids, let draw, _, _) = self else { return [] }
    return ids.indices.map { index in
      switch draw(index).first {
      case .unselectable: nil
      case .tagged(_, let tag) where Swift.type(of: tag) == type: tag as? Value
      default: ids[index] as? Value
      }
    }
  }
}

/// Not in SwiftUI: a view with no body.
public protocol Primitive: View where Body == Never {
  var drawn: [Drawn] { get }
}

extension Primitive {
  public var body: Never { preconditionFailure("\(Self.self) has no body") }
}

extension View {
  /// Not in SwiftUI.
  public func draw() -> [Drawn] {
    if let primitive = self as? any Primitive { return primitive.drawn }
    Host.current.install(in: self)
    return body.draw()
  }

  public func disabled(_ disabled: Bool) -> some View {
    Opaque { disabled ? [.disabled(draw())] : draw() }
  }
  public func searchable(text: Binding<String>) -> some View {
    Opaque { [.searchable(draw(), text: text)] }
  }
  public func swipeActions(@ViewBuilder content: () -> some View) -> some View {
    let actions: [Drawn] = content().draw()
    return Opaque { actions.isEmpty ? draw() : [.swipeable(draw(), actions: actions)] }
  }
  public func tint(_ tint: Color?) -> some View { self }
  public func font(_ font: Font?) -> some View { self }
  public func badge(_ count: Int) -> some View {
    Opaque { draw() + (count == 0 ? [] : [.text("\(count)")]) }
  }
  public func moveDisabled(_ isDisabled: Bool) -> some View { self }
  public func deleteDisabled(_ isDisabled: Bool) -> some View { self }
  public func tag<V: Hashable>(_ tag: V, includeOptional: Bool = true) -> some View {
    Opaque { [.tagged(draw(), tag: tag)] }
  }
  public func selectionDisabled(_ isDisabled: Bool = true) -> some View {
    Opaque { isDisabled ? [.unselectable(draw())] : draw() }
  }
  public func id<ID: Hashable>(_ id: ID) -> some View { self }

  /// A view appears whenever it is drawn.
  public func onAppear(perform action: (() -> Void)? = nil) -> some View {
    Opaque {
      action?()
      return draw()
    }
  }

  public func environment<V>(_ keyPath: WritableKeyPath<EnvironmentValues, V>, _ value: V)
    -> some View
  {
    Opaque {
      let outer: EnvironmentValues = Host.current.environment
      Host.current.environment[keyPath: keyPath] = value
      defer { Host.current.environment = outer }
      return draw()
    }
  }
}

public struct Color: Sendable {
  public static let red: Color = Color()
}

public struct Font: Sendable {
  public static let headline: Font = Font()
}

public struct AnyView: Primitive {
  private let view: any View

  public init<V: View>(_ view: V) { self.view = view }

  public var drawn: [Drawn] { view.draw() }
}

public enum _ConditionalContent<First: View, Second: View>: Primitive {
  case first(First)
  case second(Second)

  public var drawn: [Drawn] {
    switch self {
    case .first(let view): view.draw()
    case .second(let view): view.draw()
    }
  }
}

struct Opaque: Primitive {
  let make: () -> [Drawn]
  var drawn: [Drawn] { make() }
}

extension Optional: View, Primitive where Wrapped: View {
  public typealias Body = Never
  public var drawn: [Drawn] { self?.draw() ?? [] }
}

@MainActor @resultBuilder public enum ViewBuilder {
  public static func buildEither<A: View, B: View>(first: A) -> _ConditionalContent<A, B> {
    .first(first)
  }
  public static func buildEither<A: View, B: View>(second: B) -> _ConditionalContent<A, B> {
    .second(second)
  }
  public static func buildBlock<Content: View>(_ content: Content) -> Content { content }
  public static func buildIf<Content: View>(_ content: Content?) -> Content? { content }
}

@dynamicMemberLookup @propertyWrapper public struct Binding<Value> {
  let get: () -> Value
  let set: (Value) -> Void

  public var wrappedValue: Value {
    get { get() }
    nonmutating set { set(newValue) }
  }

  public subscript<Subject>(dynamicMember path: WritableKeyPath<Value, Subject>) -> Binding<Subject>
  {
    Binding<Subject>(
      get: { wrappedValue[keyPath: path] }, set: { wrappedValue[keyPath: path] = $0 })
  }
}

@dynamicMemberLookup @propertyWrapper public struct Bindable<Value: AnyObject & Observable> {
  public var wrappedValue: Value
  public var projectedValue: Self { self }

  public init(wrappedValue: Value) { self.wrappedValue = wrappedValue }

  public subscript<Subject>(dynamicMember path: ReferenceWritableKeyPath<Value, Subject>)
    -> Binding<Subject>
  {
    Binding(get: { wrappedValue[keyPath: path] }, set: { wrappedValue[keyPath: path] = $0 })
  }
}
