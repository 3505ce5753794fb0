/// What is found at one place in a stored value: a Swift type, a kind of JSON, or no value.
///
/// The file keeps a shape as text. Only `init(_:)` and `text` know that format.
enum Shape: Hashable, Sendable {
  /// A type that is no scalar, by its name. For an enum, `case` is the case that the value has.
  case type(String, case: String? = nil)
  /// A type that one of SQLite's own can hold.
  case scalar(ColumnKind, type: String)
  /// How an enum case with no payload is stored, such as `2` or `paid`.
  case storedCase(String)
  /// An enum's raw values by the names of its cases, as a JSON object.
  case rawValues(String)
  case object
  case array
  /// The type checked whether a value is there, so it can do without one.
  case null
  /// There is a value, and the type never asked for it.
  case unread
  /// There is no value, and one was taken from an `init()` value.
  case filled
  /// Nothing is known of what may be here.
  case anything
  /// The column itself, or a container that a type has opened inside its own.
  case untyped

  /// The shapes that are stored as a fixed word. These words are not expected as names of types.
  private static let words: [String: Shape] = [
    "object": .object, "array": .array, "null": .null, "unread": .unread, "filled": .filled,
    "*": .anything, "": .untyped,
  ]

  /// Reads what `text` has written.
  init(_ text: String) {
    if let word = Shape.words[text] {
      self = word
    } else if text.utf8.first == UInt8(ascii: "=") {
      self = .storedCase(String(text.unicodeScalars.dropFirst()))
    } else if text.utf8.first == UInt8(ascii: "{") {
      self = .rawValues(text)
    } else if let space = text.firstIndex(of: " "),
      let kind = ColumnKind(rawValue: String(text[..<space]))
    {
      self = .scalar(kind, type: String(text[space...].dropFirst()))
    } else if let slash = text.firstIndex(of: "/") {
      self = .type(String(text[..<slash]), case: String(text[slash...].dropFirst()))
    } else {
      self = .type(text)
    }
  }

  /// As in `Address`, `Status/paid`, `text String` or `=2`. It is part of the file format.
  var text: String {
    switch self {
    case .type(let name, let caseName): caseName.map { "\(name)/\($0)" } ?? name
    case .scalar(let kind, let type): "\(kind.rawValue) \(type)"
    case .storedCase(let form): "=\(form)"
    case .rawValues(let json): json
    default: Shape.words.first { $0.value == self }?.key ?? ""
    }
  }

  /// Nil unless it is a scalar.
  var kind: ColumnKind? { if case .scalar(let kind, _) = self { kind } else { nil } }

  /// Nil unless it is a `storedCase`.
  var storedForm: String? { if case .storedCase(let form) = self { form } else { nil } }

  /// The name of the case, for a value of an app's own enum. `Optional` does not count as one.
  var enumCase: String? {
    guard case .type(let name, let caseName) = self, !name.hasPrefix("Optional<") else {
      return nil
    }
    return caseName
  }

  /// The same type with another case, or with none. Any other shape stays as it is.
  func with(case caseName: String?) -> Shape {
    if case .type(let name, _) = self { .type(name, case: caseName) } else { self }
  }

  /// The shape that names an `untyped` container, which this type opens under `label`. The name is
  /// made from this type's and the label, so that each such container has facts of its own.
  func container(under label: ShapeLabel) -> Shape { Shape(text + label.text) }
}

/// How one shape holds another.
enum ShapeLabel: Hashable, Sendable {
  /// The same value, read as another type: what an optional or a raw-value type wraps.
  case itself
  /// A property's coding key, or a position in a struct that writes itself as an array.
  case key(String)
  /// An element of a collection, or a dictionary's value.
  case element
  /// The list of an enum's raw values.
  case cases
  /// Says that the column holds a value which its enum cannot read.
  case unreadable

  /// Reads what `text` has written.
  init(_ text: String) {
    let words: [ShapeLabel] = [.itself, .element, .cases, .unreadable]
    self = words.first { $0.text == text } ?? .key(String(text.unicodeScalars.dropFirst()))
  }

  /// It is part of the file format.
  var text: String {
    switch self {
    case .itself: ""
    case .key(let name): ".\(name)"
    case .element: "[]"
    case .cases: "cases"
    case .unreadable: "unreadable"
    }
  }

  /// Nil unless it is a `key`.
  var keyName: String? { if case .key(let name) = self { name } else { nil } }
}

/// One thing that a stored value has shown of its type, such as that an `Address` holds a `String`
/// under `city`. The first fact of a value says what the column holds, and its owner is `untyped`.
struct Fact: Hashable, Sendable {
  let owner: Shape
  let label: ShapeLabel
  let holds: Shape

  /// Whether it lists an enum's raw values.
  var isListOfCases: Bool { label == .cases }
}
