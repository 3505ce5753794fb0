import Foundation

/// A model's stored properties, found by encoding and decoding its `init()` value.
package final class ModelCoding: Sendable {
  package let type: any Model.Type
  package let name: String
  package let fields: [Field]
  /// The id's place among the fields.
  package let id: Int
  /// The stored form of one `init()` value.
  package let defaults: [SQLValue]
  /// The column that was found for each key path so far, or nil where there is none.
  let matches: Locked<[AnyKeyPath: Int?]> = .init([:])
  private let isValidated: Bool

  package init<M: Model>(_: M.Type) throws {
    type = M.self
    isValidated = M.self is any ValidatedModel.Type
    name = M.modelName
    do {
      (fields, defaults) = try ModelCoding.discover(M.self)
    } catch let error as FieldError {
      throw RosterError(.invalidModel, "\(name).\(error.name) cannot be stored: \(error.reason).")
    }
    let labels: [String] = Mirror(reflecting: M()).children.compactMap(\.label).filter {
      !$0.isEmpty
    }
    guard !labels.isEmpty || fields.isEmpty else {
      throw RosterError(
        .invalidModel,
        """
        Swift's reflection shows no property names of \(name), and Roster needs them. Build its module \
        without -disable-reflection-names and -disable-reflection-metadata (in Xcode, set Reflection \
        Metadata Level to All), and give it no `customMirror`.
        """)
    }
    guard labels.contains("id"),
      let id = FieldProbe<M>(keyPath: \M.id, fields: fields, defaults: defaults).match,
      [.integer, .text, .uuid].contains(fields[id].codec.kind)
    else {
      throw RosterError(
        .invalidModel,
        "\(name).id must be a stored, encoded Int, Int64, String or UUID, not a computed one.")
    }
    self.id = id
  }

  /// Finds a model's fields, and the stored form of its `init()` value.
  ///
  /// Encoding the value reveals every property that is not nil. Decoding reveals the rest. Last,
  /// each field is checked to survive decoding, and is tried with NULL to see if it is optional.
  private static func discover<M: Model>(_: M.Type) throws -> ([Field], [SQLValue]) {
    func field(_ name: String, _ type: Any.Type) throws -> Field {
      guard let codec = Codec.property(withoutOptional(type)) else {
        throw FieldError(name: name, reason: "its type is not Codable")
      }
      return Field(name: name, codec: codec, isOptional: true)
    }
    let model = M()
    let scout = RowEncoder([])
    _ = try scout.values(of: model)
    var fields: [Field] = try scout.unknown.map { try field($0.name, $0.type) }
    // Encoding skips optionals that are nil. Each round of decoding finds one more of them.
    while true {
      let values: [SQLValue] = try RowEncoder(fields).values(of: model)
      let decoder = RowDecoder(fields, values: values)
      var read: Set<String> = []
      var found: (name: String, type: Any.Type)?
      decoder.spy = { name, type in
        read.insert(name)
        if let type, found == nil, !fields.contains(where: { $0.name == name }) {
          found = (name, type)
        }
      }
      let decoded: Result<M, any Error> = Result { try M(from: decoder) }
      if let found {
        fields.append(try field(found.name, found.type))
        continue
      }
      let again: [SQLValue] = try RowEncoder(fields).values(of: decoded.get())
      for (index, field) in fields.enumerated() {
        guard read.contains(field.name), field.codec.isSame(values[index], again[index]) else {
          throw FieldError(
            name: field.name,
            reason: "it does not survive decoding (a `let` with a value must be a `var`)")
        }
        fields[index].caseName = decoder.keyType?.init(stringValue: field.name)?.caseName
        var blanked: [SQLValue] = values
        blanked[index] = .null
        // A field is optional if NULL survives being decoded and encoded again.
        let result: M? = try? M(from: RowDecoder(fields, values: blanked))
        let written: [SQLValue]? = try result.map { try RowEncoder(fields).values(of: $0) }
        fields[index].isOptional = written?[index].isNull == true
      }
      return (fields, values)
    }
  }

  /// Throws what the model's own `validate()` does.
  func validate(_ model: some Model) throws {
    if isValidated { try (model as? any ValidatedModel)?.validate() }
  }

  /// A model with other values in some fields.
  func setting<M: Model>(_ changes: [Int: SQLValue], in model: M) throws -> M {
    var values: [SQLValue] = try encode(model)
    for (field, value) in changes { values[field] = value }
    return try decode(values)
  }

  /// A value for each field. Throws where one would not come back as it is.
  package func encode(_ model: some Model) throws -> [SQLValue] {
    try encode(model, with: RowEncoder(fields))
  }

  func encode(_ model: some Model, with encoder: RowEncoder) throws -> [SQLValue] {
    do {
      let values: [SQLValue] = try encoder.values(of: model)
      if let key = encoder.unknown.first {
        throw FieldError(name: key.name, reason: "it is written but never read")
      }
      return values
    } catch let error as FieldError {
      throw RosterError(.invalidValue, "\(name).\(error.name) cannot be stored: \(error.reason).")
    }
  }

  /// Throws unless the model reads these values, so that no row is saved that cannot be fetched.
  func checkReadable(_ values: [SQLValue], with decoder: RowDecoder? = nil) throws {
    let decoder: RowDecoder = decoder ?? RowDecoder(fields, values: [])
    decoder.values = values
    do {
      try type.read(from: decoder)
    } catch {
      // A required property that an outside writer left NULL reads as its `init()` value.
      decoder.values = filling(values, from: defaults)
      if (try? type.read(from: decoder)) != nil { return }
      let cause: String =
        (error as? FieldError).map { "its \($0.name) cannot be decoded again" }
        ?? "its init(from:) rejects it with a \(Swift.type(of: error))"
      throw RosterError(
        .invalidValue, "The \(name) with id \(values[id].label) cannot be stored: \(cause).")
    }
  }

  package func decode<M: Model>(_ values: [SQLValue], as type: M.Type = M.self) throws -> M {
    try decode(with: RowDecoder(fields, values: values))
  }

  /// Decodes the decoder's current row. A required property that is NULL takes its `init()` value.
  func decode<M: Model>(with decoder: RowDecoder) throws -> M {
    do {
      return try M(from: decoder)
    } catch {
      return try decodeCompleting(decoder.statement?.values(from: 1) ?? decoder.values)
    }
  }

  /// The second try after decoding has failed, with `init()` values in place of missing ones. It is
  /// kept out of line, so that the usual path stays small.
  @inline(never)
  private func decodeCompleting<M: Model>(_ values: [SQLValue]) throws -> M {
    let decoder = RowDecoder(fields, values: filling(values, from: defaults))
    do {
      return try M(from: decoder)
    } catch {
      // Name only the type of any other error, because its text might hold a stored value.
      let cause: String =
        (error as? FieldError).map { "its \($0.name) does not fit the property's type" }
        ?? "its init(from:) threw a \(Swift.type(of: error))"
      throw RosterError(
        .undecodable, "The \(name) with id \(decoder.values[id].label) cannot be read: \(cause).")
    }
  }

  /// Decodes a row with `init()` values in place of those that do not fit, so that a list can still
  /// show, filter and sort it. Nil if the model's `init(from:)` rejects even that.
  func decodeLeniently(_ values: [SQLValue]) -> (any Model)? {
    if let model = try? type.init(from: RowDecoder(fields, values: values)) { return model }
    let usable: [SQLValue] = fields.indices.map { index in
      let value: SQLValue = values[index]
      let fits: Bool =
        value.isNull ? fields[index].isOptional : (try? fields[index].codec.decode(value)) != nil
      return fits ? value : defaults[index]
    }
    return try? type.init(from: RowDecoder(fields, values: usable))
  }

  /// The `init()` value, with this id.
  func blank<M: Model>(id: SQLValue) -> M {
    var values: [SQLValue] = defaults
    values[self.id] = id
    return (try? decode(values)) ?? M()
  }

  /// `values`, with the value from `defaults` for each required property that is NULL, as an
  /// outside writer may leave it.
  func filling(_ values: [SQLValue], from defaults: @autoclosure () throws -> [SQLValue])
    rethrows -> [SQLValue]
  {
    let missing: [Int] = fields.indices.filter { values[$0].isNull && !fields[$0].isOptional }
    guard !missing.isEmpty else { return values }
    let defaults: [SQLValue] = try defaults()
    var values = values
    for index in missing { values[index] = defaults[index] }
    return values
  }
}

extension Model {
  fileprivate static func read(from decoder: RowDecoder) throws { _ = try Self(from: decoder) }
}

extension CodingKey {
  fileprivate var caseName: String? { RosterStore.caseName(of: self) }
}
