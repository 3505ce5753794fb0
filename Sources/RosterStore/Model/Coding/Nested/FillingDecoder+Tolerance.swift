import Foundation

// Reads values that are not written as `Codable` would write them, but that can mean only one
// thing, such as a number in quotes.
extension FillingDecoder {
  var isTolerant: Bool { rules.isTolerant?(codingPath) == true }

  /// Whether the JSON says that there is no value here, with `null` or `""`.
  var isBlank: Bool { if case .null = found { true } else { isEmptyTextForNil } }

  /// Reads the JSON here as a `T`, after `T`'s own decoder has failed. Nil unless there is exactly
  /// one thing that it can mean.
  func onlyReading<T>(as type: T.Type) -> T? {
    switch found {
    case .scalar(let text, isText: true):
      FillingDecoder.reading(of: text.trimmingCharacters(in: .whitespaces), as: type) as? T
    case .scalar(let number, isText: false) where type == Bool.self:
      ["0": false, "1": true][number] as? T
    case .object(let keys):
      (type as? any AnyReference.Type).flatMap { embeddedID(among: keys, as: $0) } as? T
    default: nil
    }
  }

  private static func reading<T>(of text: String, as type: T.Type) -> Any? {
    if type == Bool.self { return ["true": true, "false": false][text.lowercased()] }
    if type == UUID.self { return UUID(inAnyForm: text) }
    guard let scalar = type as? any Scalar.Type else {
      let cases: [T] = allCases(of: type).filter {
        (($0 as? any RawRepresentable)?.rawValue as? String)?.looseKey == text.looseKey
      }
      return cases.count == 1 ? cases[0] : nil
    }
    // Accept a number only as JSON writes it. A comma could be a decimal point or group thousands.
    guard text.utf8.allSatisfy("0123456789+-.eE".utf8.contains) else { return nil }
    let stored: SQLValue? =
      switch scalar.kind {
      case .integer: Int64(text).map(SQLValue.integer)
      case .real: Double(text).flatMap { $0.isFinite ? .real($0) : nil }
      case .decimal: .text(text)
      default: nil
      }
    return stored.flatMap { scalar.init(stored: $0) }
  }

  /// Makes a reference from the id in an object, where the JSON has the whole row in place of its
  /// id.
  private func embeddedID(among keys: [String], as type: any AnyReference.Type) -> Any? {
    func spellings(of name: String) -> [String] { keys.filter { $0.looseKey == name.looseKey } }
    var found: [String] = spellings(of: "id")
    if found.isEmpty, let coding = try? type.codec?.target.map({ try ModelCoding($0) }) {
      found = spellings(of: coding.fields[coding.id].name)
    }
    guard found.count == 1, let reference = type as? any Decodable.Type,
      let id = try? base.container(keyedBy: AnyKey.self).superDecoder(
        forKey: AnyKey(stringValue: found[0]))
    else { return nil }
    var rules: Rules = rules
    rules.isTolerant = { _ in true }
    return try? FillingDecoder(id, rules: rules).decode(reference)
  }
}

extension UUID {
  /// Parses a UUID with or without hyphens and braces.
  fileprivate init?(inAnyForm text: String) {
    var digits: [Character] = text.filter { !"-{}".contains($0) }
    guard digits.count == 32 else { return nil }
    for place in [20, 16, 12, 8] { digits.insert("-", at: place) }
    self.init(uuidString: String(digits))
  }
}
