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
