// Foundation has this attribute only on Apple's systems.
public struct InlinePresentationIntent: OptionSet, Hashable, Sendable {
  public static let stronglyEmphasized: InlinePresentationIntent = .init(rawValue: 2)

  public let rawValue: UInt
  public init(rawValue: UInt) { self.rawValue = rawValue }
}

private enum IntentKey: AttributedStringKey {
  typealias Value = InlinePresentationIntent
  static let name: String = "NSInlinePresentationIntent"
}

extension AttributedString {
  public var inlinePresentationIntent: InlinePresentationIntent? {
    get { self[IntentKey.self] }
    set { self[IntentKey.self] = newValue }
  }
}

extension Text {
  /// A strong run is drawn between brackets.
  public init(_ attributedContent: AttributedString) {
    let runs: [String] = attributedContent.runs.map { run in
      let text = String(attributedContent[run.range].characters)
      return run[IntentKey.self] == .stronglyEmphasized ? "[\(text)]" : text
    }
    self.init(verbatim: runs.joined())
  }
}
