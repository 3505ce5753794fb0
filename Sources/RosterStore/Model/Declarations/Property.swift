/// A key path of a model, or of the model that one of its references leads to.
struct Property: Equatable, @unchecked Sendable {
  let keyPath: AnyKeyPath
  /// The reference to follow first, or nil if `keyPath` starts at the model itself.
  let through: AnyKeyPath?

  init(_ keyPath: AnyKeyPath, through: AnyKeyPath? = nil) {
    self.keyPath = keyPath
    self.through = through
  }

}
