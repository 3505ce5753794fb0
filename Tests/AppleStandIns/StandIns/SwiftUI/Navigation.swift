public struct Animation: Equatable, Sendable {
  public static let `default`: Animation = Animation()

  /// Not in SwiftUI: the animation that a change of state would get, if it were made now.
  @TaskLocal public static var current: Animation?
}

public func withAnimation<Result>(_ animation: Animation? = .default, _ body: () throws -> Result)
  rethrows -> Result
{
  try Animation.$current.withValue(animation, operation: body)
}

public struct Transaction {
  public var disablesAnimations: Bool = false

  public init() {}
}

public func withTransaction<Result>(_ transaction: Transaction, _ body: () throws -> Result)
  rethrows -> Result
{
  try body()
}

/// Draws its root, and then each screen of its path.
public struct NavigationStack<Element: Hashable, Root: View>: Primitive {
  private let path: Binding<[Element]>
  private let root: Root

  public init(path: Binding<[Element]>, @ViewBuilder root: () -> Root) {
    self.path = path
    self.root = root()
  }

  public var drawn: [Drawn] {
    root.draw()
      + path.wrappedValue.enumerated().map { index, element in
        .leavable((root as? Destinations<Element>)?.destination(element) ?? []) {
          path.wrappedValue.removeSubrange(index...)
        }
      }
  }
}

private struct Destinations<Element>: Primitive {
  let root: any View
  let destination: (Element) -> [Drawn]
  var drawn: [Drawn] { root.draw() }
}

extension View {
  public func navigationDestination<D: Hashable, C: View>(
    for data: D.Type, @ViewBuilder destination: @escaping (D) -> C
  ) -> some View {
    Destinations(root: self) { destination($0).draw() }
  }

  public func sheet<Item: Identifiable, Content: View>(
    item: Binding<Item?>, onDismiss: (() -> Void)? = nil,
    @ViewBuilder content: @escaping (Item) -> Content
  ) -> some View {
    Opaque {
      guard let shown: Item = item.wrappedValue else { return draw() }
      return draw() + [.leavable(content(shown).draw()) { item.wrappedValue = nil }]
    }
  }
}
