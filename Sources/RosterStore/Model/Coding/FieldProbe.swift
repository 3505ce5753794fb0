/// Finds the field behind a key path, by decoding models with one field changed.
struct FieldProbe<M: Model> {
  let keyPath: PartialKeyPath<M>
  let fields: [Field]
  let defaults: [SQLValue]

  /// The field whose changes the key path shows, if there is just one.
  var match: Int? {
    let matches: [Int] = fields.indices.filter { follows($0) == true }
    return matches.count == 1 ? matches[0] : nil
  }

  /// Whether the key path shows changes of this field. Nil where no second value can be tried.
  func follows(_ index: Int) -> Bool? {
    let (field, valueType) = (fields[index], type(of: keyPath).valueType)
    // A required property whose column is optional is left out when it has some value.
    guard field.codec.type == withoutOptional(valueType),
      !field.isOptional || valueType is any AnyOptional.Type,
      let base = try? M(from: RowDecoder(fields, values: defaults))
    else { return false }
    func shows(_ value: SQLValue) -> Bool? {
      var values: [SQLValue] = defaults
      values[index] = value
      guard let model = try? M(from: RowDecoder(fields, values: values)),
        let shown = try? field.codec.stored(model[keyPath: keyPath])
      else { return nil }
      // A property that `init(from:)` derives from the field follows it too, but is not encoded.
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
  /// `target` with this one property taken from `source`. Nil unless it is plainly stored.
  func copying<M>(from source: M, to target: M) -> M?
}

extension KeyPath: AnyAssignable {
  // By offset, so that a `let` can be set too.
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
