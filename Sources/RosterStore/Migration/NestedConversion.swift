import Foundation

/// Rewrites a column's JSON for a nested type that has changed, unless something would be lost.
struct NestedConversion {
  private let coding: ModelCoding
  private let model: String
  private let column: Int
  private let old: NestedLayout
  private let addedPaths: Set<String>
  private let retypedPaths: Set<String>
  private let decoder: JSONDecoder = .nested

  /// One for each of the shape's fields whose signature differs from the stored one.
  static func all(from layout: TableLayout, to coding: ModelCoding, allowsOtherKinds: Bool = false)
    -> [NestedConversion]
  {
    coding.fields.enumerated().compactMap { column, field in
      guard field.codec.kind == .json, let stored = layout[field.name], stored.kind == .json
      else { return nil }
      let old: NestedLayout = stored.nested ?? NestedLayout()
      let new = NestedLayout(field, of: coding.type)
      guard old != new else { return nil }
      return NestedConversion(
        coding: coding, model: layout.name, column: column, old: old,
        addedPaths: Set(new.kinds.keys.filter { !old.mayHold($0) }),
        retypedPaths: allowsOtherKinds ? [] : old.pathsOfAnotherKind(in: new))
    }
  }

  /// `values` has one for each of the shape's fields.
  func apply(to values: inout [SQLValue]) throws {
    let field: Field = coding.fields[column]
    guard let text = values[column].text, let type = field.codec.type as? any Decodable.Type else {
      return
    }
    var loss: (path: String, cause: String)?
    // An optional that is nil has no key either, so only a new one may take its `init()` value.
    let rules = FillingDecoder.Rules(
      initialValue: { coding.type.initialValue(of: $0) }, fillsOptional: addedPaths.contains,
      willRead: { if retypedPaths.contains($0) { loss = loss ?? ($0, "has another type now") } },
      didSkip: { if old.mayHold($0) { loss = loss ?? ($0, "holds data, but is gone") } })
    do {
      let value: Any = try FillingDecoder.read(Data(text.utf8), with: decoder) { base -> Any in
        try FillingDecoder(base, rules: rules) { coding.type.initialValue(for: field) }.decode(type)
      }
      values[column] = try field.codec.encode(value)
    } catch let fault as FillingDecoder.Fault {
      // A dictionary's keys are stored values, so only a property's own name may be told.
      let key: String = fault.keys.last?.stringValue ?? ""
      loss =
        loss
        ?? (fault.isMissing
          ? ("", "needs a value for \"\(key)\", and no `init()` value of its struct can be reached")
          : ("", "holds a value that does not fit its type"))
    } catch is DecodingError {
      // An outside writer left something that is not JSON. It stays as unreadable as it was.
    }
    guard let loss else { return }
    throw RosterError(
      .needsMigration,
      """
      \(model).\(field.name)\(loss.path) \(loss.cause) (in the row with id \
      \(values[coding.id].label)). Add a migration in which `Old` declares \(field.name) as it was \
      stored: \(MigrationRefusal.transformLine(model))
      """)
  }
}
