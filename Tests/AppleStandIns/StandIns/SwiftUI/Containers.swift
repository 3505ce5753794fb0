public struct Text: Primitive {
  private let text: String

  public nonisolated init(verbatim text: String) { self.text = text }
  public nonisolated init(_ text: some StringProtocol) { self.text = String(text) }

  public var drawn: [Drawn] { [.text(text)] }
}

public struct List<Content: View>: View {
  public let body: Content

  public init(@ViewBuilder content: () -> Content) { body = content() }
}

public struct Section<Parent: View, Content: View>: Primitive {
  private let header: Parent
  private let content: Content

  public init(@ViewBuilder content: () -> Content, @ViewBuilder header: () -> Parent) {
    self.header = header()
    self.content = content()
  }

  public var drawn: [Drawn] { [.section(header: header.draw(), content: content.draw())] }
}

public struct ForEach<Data: RandomAccessCollection, Content: View>: Primitive
where Data.Element: Identifiable {
  private let data: Data
  private let content: (Data.Element) -> Content

  public init(_ data: Data, @ViewBuilder content: @escaping (Data.Element) -> Content) {
    self.data = data
    self.content = content
  }

  public var drawn: [Drawn] {
    let draw: (Int) -> [Drawn] = { content(data[data.index(data.startIndex, offsetBy: $0)]).draw() }
    return [.each(ids: data.map { AnyHashable($0.id) }, draw: draw, onDelete: nil, onMove: nil)]
  }
}

public protocol DynamicViewContent: View {}

extension ForEach: DynamicViewContent {}
extension Opaque: DynamicViewContent {}

extension DynamicViewContent {
  public func onDelete(perform action: ((IndexSet) -> Void)?) -> some DynamicViewContent {
    Opaque {
      guard case .each(let ids, let item, _, let move)? = draw().first else { return [] }
      return [.each(ids: ids, draw: item, onDelete: action, onMove: move)]
    }
  }

  /// The action's offset counts before the rows are taken out.
  public func onMove(perform action: ((IndexSet, Int) -> Void)?) -> some DynamicViewContent {
    Opaque {
      guard case .each(let ids, let item, let delete, _)? = draw().first else { return [] }
      return [.each(ids: ids, draw: item, onDelete: delete, onMove: action)]
    }
  }
}

public struct HStack<Content: View>: View {
  public let body: Content

  public init(@ViewBuilder content: () -> Content) { body = content() }
}

public struct ZStack<Content: View>: View {
  public let body: Content

  public init(@ViewBuilder content: () -> Content) { body = content() }
}

public struct TextField: Primitive {
  private let text: Binding<String>

  public init(_ title: String, text: Binding<String>) { self.text = text }

  public var drawn: [Drawn] { [.text(text.wrappedValue)] }
}

public struct Button: Primitive {
  private let action: @MainActor () -> Void

  public init(_ title: String, systemImage: String, action: @escaping @MainActor () -> Void) {
    self.action = action
  }

  public var drawn: [Drawn] { [.button(action: action)] }
}
