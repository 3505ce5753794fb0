extension Model {
  /// A property of a fresh `init()` value.
  static func initialValue(for field: Field) -> Any? {
    RowEncoder.properties(of: Self())[field.name].flatMap(unwrapped)
  }

  /// A default value for a nested type. If it is a model, that is its own `init()`. Otherwise it is
  /// the least deeply nested value of that type in this model's `init()` value.
  static func initialValue(of type: Any.Type) -> Any? {
    if let model = type as? any Model.Type { return model.init() }
    var level: [Any] = [Self()]
    // Search one level at a time. The limit ends the search if a class refers to itself.
    for _ in 0..<16 {
      level = level.filter { !($0 is any Scalar) }
        .flatMap { Mirror(reflecting: $0).children.compactMap { unwrapped($0.value) } }
      if let found = level.first(where: { Swift.type(of: $0) == type }) { return found }
    }
    return nil
  }
}
