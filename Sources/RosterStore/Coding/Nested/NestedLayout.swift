/// What stands at each path inside a nested value, as far as its decoding shows. It is part of the
/// file format: `{"": "object", ".city": "text", ".tags": "array?", ".tags[]": "text"}`.
///
/// A kind that ends in `?` is optional. A path that ends in `*` says that there may be more at
/// that place, as inside an enum with associated values. No type's name appears.
struct NestedLayout: Codable, Equatable, Sendable {
  var kinds: [String: String] = [:]

  init() {}
  init(from decoder: any Decoder) throws { kinds = try [String: String](from: decoder) }
  func encode(to encoder: any Encoder) throws { try kinds.encode(to: encoder) }

  init(_ field: Field, of model: any Model.Type) {
    let findings: TypeProbe.Findings = TypeProbe.findings(
      of: field.codec.type, in: model, initial: model.initialValue(for: field))
    for (path, found) in findings.kinds {
      kinds[path] = found.joined(separator: ",") + (findings.optionals.contains(path) ? "?" : "")
    }
  }

  /// Whether a value of this type may have stored something at the path.
  func mayHold(_ path: String) -> Bool {
    kinds[path] != nil || kinds.keys.contains { $0.hasSuffix("*") && path.hasPrefix($0.dropLast()) }
  }

  /// The paths at which both know the kind, and disagree.
  func pathsOfAnotherKind(in other: NestedLayout) -> Set<String> {
    func kind(_ text: String?) -> String { text?.filter { $0 != "?" } ?? "" }
    return Set(
      kinds.keys.filter { path in
        let both: Set<String> = [kind(kinds[path]), kind(other.kinds[path])]
        return both.count == 2 && !both.contains("")
      })
  }
}
