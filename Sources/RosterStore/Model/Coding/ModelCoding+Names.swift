extension ModelCoding {
  /// The field with this coding key, or else the one behind the Swift property of this name.
  package func field(named name: String) -> Int? {
    fields.firstIndex { $0.name == name } ?? fields.firstIndex { $0.caseName == name }
      ?? field(behind: name)
  }

  /// Finds the field of a Swift property whose name is not its coding key's. It decodes a model
  /// with one field changed, and sees whether the property shows the change.
  private func field(behind property: String) -> Int? {
    func value(in model: any Model) -> Any? {
      Mirror(reflecting: model).children.first { $0.label == property }?.value
    }
    func valueType(_ value: Any) -> Any.Type { withoutOptional(Swift.type(of: value)) }
    guard let wanted = value(in: type.init()).map(valueType) else { return nil }
    let candidates: [Int] = fields.indices.filter { fields[$0].codec.type == wanted }
    // If only one property and one field have this type, they belong together.
    let peers: Int = Mirror(reflecting: type.init()).children.count { valueType($0.1) == wanted }
    if peers == 1, candidates.count == 1 { return candidates[0] }
    return candidates.first { index in
      let codec: Codec = fields[index].codec
      return codec.trialValues.contains { trial in
        var values: [SQLValue] = defaults
        values[index] = trial
        let model: (any Model)? = try? type.init(from: RowDecoder(fields, values: values))
        return trial != defaults[index]
          && model.flatMap(value).flatMap { try? codec.stored($0) } == trial
          && value(in: type.init()).flatMap { try? codec.stored($0) } != trial
      }
    }
  }
}
