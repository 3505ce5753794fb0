/// Decodes values strictly at first. When that fails at some key, it tries again, and from then on
/// tolerates a value of another type, such as `"5"` for a number, under keys of that name.
///
/// It cannot be tolerant everywhere, because a hand-written decoder may try one type after another.
/// One that tries a number and then a text would take `"5"` for a number, and never get the text.
struct TolerantReader {
  /// If more keys than this have failed, they are probably a dictionary's and not property names,
  /// and the reader becomes tolerant under every key.
  private static let mostKeys: Int = 32

  private var rules: FillingDecoder.Rules
  /// The names of the keys under which it is tolerant.
  private var keys: Set<String> = []
  /// Whether any key of the objects so far has been read. If not, the JSON is for some other type.
  private(set) var hasReadKey: Bool = false

  init(_ rules: FillingDecoder.Rules) { self.rules = rules }

  /// A key that is missing takes its value from `initialValue`.
  mutating func decode<T: Decodable>(
    _ type: T.Type, from base: any Decoder, initialValue: Any? = nil
  )
    throws -> T
  {
    while true {
      let decoder = FillingDecoder(base, rules: rules) { initialValue }
      do {
        let value: T = try decoder.decode(type)
        hasReadKey = hasReadKey || decoder.hasReadKey
        return value
      } catch let fault as FillingDecoder.Fault where rules.isTolerant?(fault.keys) != true {
        keys.insert(Self.lastName(in: fault.keys))
        rules.isTolerant = { [keys] in
          keys.count > Self.mostKeys || keys.contains(Self.lastName(in: $0))
        }
      }
    }
  }

  private static func lastName(in path: [any CodingKey]) -> String {
    path.last { $0.intValue == nil }?.stringValue ?? ""
  }
}
