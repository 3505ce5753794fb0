/// Reads values as their types do, and is tolerant only under the keys at which that has failed.
///
/// A hand-written decoder may try one type after another. If `"5"` passed for a number everywhere,
/// one that takes a number or a text would never get the text.
struct TolerantReader {
  /// Past this many, the keys are data, as a dictionary's are, and it is tolerant under all.
  private static let mostKeys: Int = 32

  private var rules: FillingDecoder.Rules
  private var keys: Set<String> = []
  /// Whether any type has read a key of one of the objects that it was given.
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
