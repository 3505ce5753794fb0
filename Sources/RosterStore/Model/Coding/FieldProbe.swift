/// Finds the field that a key path reads.
///
/// Swift does not say which coding key belongs to a key path. So this decodes models in which one
/// field has been changed, and sees whether the key path's value changes with it.
struct FieldProbe<M: Model> {
  let keyPath: PartialKeyPath<M>
  let fields: [Field]
  let defaults: [SQLValue]

  /// The field that the key path follows, if there is exactly one.
  var match: Int? {
    let matches: [Int] = fields.indices.filter { follows($0) == true }
    return matches.count == 1 ? matches[0] : nil
  }

  /// Whether the key path's value changes with this field. Nil if that cannot be told, because no
  /// value other than the default could be tried.
  func follows(_ index: Int) -> Bool? {
    let field: Field = fields[index]
    let valueType: Any.Type = type(of: keyPath).valueType
    // The types must match. A property that is not optional cannot stand for an optional column:
    // the model then writes NULL for some value, so the column does not hold what it shows.
    guard field.codec.type == withoutOptional(valueType),
      !field.isOptional || valueType is any AnyOptional.Type,
      let base = try? M(from: RowDecoder(fields, values: defaults))
    else { return false }
    // Whether the key path gives `value` when the field holds it. Nil if the model rejects it.
    func shows(_ value: SQLValue) -> Bool? {
      var values: [SQLValue] = defaults
      values[index] = value
      guard let model = try? M(from: RowDecoder(fields, values: values)),
        let shown = try? field.codec.stored(model[keyPath: keyPath])
      else { return nil }
      // A property that `init(from:)` derives from the field would show the value too. To rule that
      // out, copy just this property into a default model, and see that the field gets it.
      let changed: M = (keyPath as? any AnyAssignable)?.copying(from: model, to: base) ?? model
      guard let written = try? RowEncoder(fields).values(of: changed)[index] else { return nil }
      return field.codec.isSame(shown, value) && field.codec.isSame(written, value)
    }
    guard shows(defaults[index]) == true else { return false }
    let trials: [Bool] = field.codec.trialValues.filter { $0 != defaults[index] }.compactMap(shows)
    return trials.isEmpty ? nil : trials.contains(true)
  }
}

private protocol AnyAssignable {
  /// A copy of `target` with this one property taken from `source`. Nil unless the key path leads
  /// directly to a stored property.
  func copying<M>(from source: M, to target: M) -> M?
}

extension KeyPath: AnyAssignable {
  // This writes at the property's offset in memory, so that it works for a `let` too.
  fileprivate func copying<M>(from source: M, to target: M) -> M? {
    guard let offset = MemoryLayout<Root>.offset(of: self), let source = source as? Root else {
      return nil
    }
    var target = target
    withUnsafeMutablePointer(to: &target) {
      (UnsafeMutableRawPointer($0) + offset).assumingMemoryBound(to: Value.self).pointee =
        source[keyPath: self]
    }
    return target
  }
}
