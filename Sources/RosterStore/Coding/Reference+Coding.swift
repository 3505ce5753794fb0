/// A `Reference` of any target.
protocol AnyReference {
  static var codec: Codec? { get }
}

extension Reference: AnyReference {
  static var codec: Codec? {
    var codec: Codec? = Codec.scalar(Target.ID.self)?.wrapped(
      as: Self.self, Unchecked(({ ($0 as? Self)?.id }, { ($0 as? Target.ID).map(Self.init(id:)) })))
    codec?.target = Target.self
    return codec
  }
}

extension Model {
  /// Nil where the id is not a scalar.
  static var idCodec: Codec? { Codec.scalar(ID.self) }

  /// An id as it stands in the file.
  static func storedID(_ id: ID) throws -> SQLValue { try id.stored(for: Self.self) }
}

extension ModelID {
  /// This id as it stands in the file.
  func stored(for model: any Model.Type) throws -> SQLValue {
    if let number = self as? Int { return .integer(Int64(number)) }
    guard let codec = Codec.scalar(Self.self), let value = try? codec.encode(self) else {
      throw RosterError(.invalidValue, "The id \(self) of \(model.modelName) cannot be stored.")
    }
    return codec.kind.canonical(value)
  }
}
