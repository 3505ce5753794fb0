extension ModelCoding {
  /// What a caller wants a key path's column for. Each case accepts every key path that the cases
  /// above it do, and more.
  enum ColumnUse {
    /// SQL is to compare or sort the column, so it must hold just what the key path gives.
    case query
    /// The column is to be indexed. It may hold some values in their type's own `Codable` form.
    case index
    /// The app has named a stored property, as for a unique key. The key path may lead to it
    /// indirectly: through `didSet`, a protocol or another name.
    case declaration
  }

  /// The column behind a key path. Nil where there is none for that use, so that Swift has to
  /// evaluate the key path on a decoded model.
  func column(for keyPath: AnyKeyPath, use: ColumnUse) -> Int? {
    let direct: Int? = directColumn(for: keyPath)
    switch use {
    case .query: return direct.flatMap { $0 == id || !fields[$0].codec.hasOwnForm ? $0 : nil }
    case .index: return direct
    case .declaration:
      return direct ?? type.indirectColumn(for: keyPath, in: self) ?? columnByName(for: keyPath)
    }
  }

  /// The column for a `declaration`. If there is none, the error says that `subject` needs one.
  func requireColumn(for keyPath: AnyKeyPath, as subject: String) throws -> Int {
    guard let column = column(for: keyPath, use: .declaration) else {
      throw RosterError(
        .invalidModel, "\(subject) must be a stored property of \(name): \(keyPath).")
    }
    return column
  }

  /// The column of a reference that a query follows. Throws `invalidQuery` if there is none.
  func referenceColumn(for keyPath: AnyKeyPath) throws -> Int {
    guard let column = column(for: keyPath, use: .declaration) else {
      throw RosterError(
        .invalidQuery, "\(keyPath) must be a reference that \(name) stores directly.")
    }
    return column
  }

  /// The column of a plain stored property. Answers are cached, as probing decodes several models.
  private func directColumn(for keyPath: AnyKeyPath) -> Int? {
    if let known = matches.withLock({ $0[keyPath] }) { return known }
    let column: Int? = type.probeColumn(for: keyPath, in: self)
    matches.withLock { $0[keyPath] = .some(column) }
    return column
  }

  /// Finds a column by the key path's description, which for a stored property is `\Type.name`.
  fileprivate func columnByName(for keyPath: AnyKeyPath) -> Int? {
    let valueType: Any.Type = withoutOptional(Swift.type(of: keyPath).valueType)
    let parts: [Substring] = String(describing: keyPath).split(separator: ".")
    guard parts.count == 2 else { return nil }
    let name = String(parts[1])
    let candidates: [Int] = fields.indices.filter { fields[$0].codec.type == valueType }
    return candidates.first { fields[$0].caseName == name }
      ?? candidates.first { fields[$0].name == name }
  }
}

private protocol AnyWritableKeyPath {}
extension WritableKeyPath: AnyWritableKeyPath {}

extension Model {
  /// Finds the column of a plain stored property.
  fileprivate static func probeColumn(for keyPath: AnyKeyPath, in coding: ModelCoding) -> Int? {
    guard let keyPath = keyPath as? PartialKeyPath<Self> else { return nil }
    if keyPath == \Self.id { return coding.id }
    // Only a plain stored property has an offset. A computed one is ruled out because it might
    // equal a column for the values that are tried, and not for others. This also rules out a
    // property with `didSet`, which cannot be told from a computed one.
    guard MemoryLayout<Self>.offset(of: keyPath) != nil else { return nil }
    let probe = FieldProbe<Self>(keyPath: keyPath, fields: coding.fields, defaults: coding.defaults)
    if let match = probe.match { return match }
    // Where there is no second value to try, as with JSON or an enum, fall back on the name.
    return coding.columnByName(for: keyPath).flatMap { probe.follows($0) == nil ? $0 : nil }
  }

  /// Finds the column of a property that has `didSet`, or that the key path reaches through a
  /// protocol or under another name.
  fileprivate static func indirectColumn(for keyPath: AnyKeyPath, in coding: ModelCoding) -> Int? {
    guard let keyPath = keyPath as? PartialKeyPath<Self>,
      keyPath is any AnyWritableKeyPath || MemoryLayout<Self>.offset(of: keyPath) != nil
        || Codec.of(withoutOptional(type(of: keyPath).valueType))?.target != nil
    else { return nil }
    let probe = FieldProbe(keyPath: keyPath, fields: coding.fields, defaults: coding.defaults)
    let possible: [Int] = coding.fields.indices.filter { probe.follows($0) != false }
    return probe.match ?? (possible.count == 1 ? possible.first : nil)
  }
}
