import Foundation

/// The cases of an enum that has no payloads. The file records them, so that a later version can
/// tell a case that was renamed from one that has taken another's number.
struct EnumCases: Sendable {

  let names: Set<String>
  /// The raw value of each case, by the case's name. Empty if the enum has no raw values.
  let rawValues: [String: SQLValue]
  /// The raw values as the file records them: a JSON object of texts. Nil where there are none.
  let recorded: String?

  /// Nil for any other type, and for an enum whose cases cannot be listed.
  init?<T>(of type: T.Type) {
    let codec: Codec? = type is any RawRepresentable.Type ? Codec.scalar(type) : nil
    var names: Set<String> = []
    var rawValues: [String: SQLValue] = [:]
    for value in allCases(of: type) {
      guard let name = caseName(of: value) else { return nil }
      names.insert(name)
      rawValues[name] = try? codec?.encode(value)
    }
    guard !names.isEmpty else { return nil }
    self.names = names
    self.rawValues = rawValues
    recorded =
      rawValues.isEmpty ? nil : try? JSONEncoder.nested.nestedText(of: rawValues.mapValues(\.label))
  }
}
