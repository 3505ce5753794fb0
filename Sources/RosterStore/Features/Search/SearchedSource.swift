/// Where the text of one searched property comes from.
enum SearchedSource {
  /// A column whose text the file has folded.
  case folded(Int)
  /// The searched properties of the rows that this column refers to.
  case reference(Int)
  /// A value that only Swift can read.
  case computed(Property)

  /// One for each of a model's searched properties, in their order.
  static func all(in coding: ModelCoding) -> [SearchedSource] {
    coding.type.ownSearchedProperties.map { keyPath in
      if let column = coding.foldedColumn(for: keyPath) { return .folded(column) }
      let valueType: Any.Type = withoutOptional(type(of: keyPath).valueType)
      guard Codec.of(valueType)?.target != nil,
        let column = coding.column(for: keyPath, use: .declaration)
      else { return .computed(Property(keyPath)) }
      return .reference(column)
    }
  }

  var isFolded: Bool { if case .folded = self { true } else { false } }

  /// The texts that a search reads here, in the row with these values. `visited` is as in a
  /// `SearchCondition`.
  func texts(
    in values: [SQLValue], of model: ModelTable, visited: [String] = [], in context: ReadContext
  ) throws -> [String] {
    switch self {
    case .folded(let column):
      let value: SQLValue = model.coding.filling(values, from: model.coding.defaults)[column]
      let isArray: Bool = model.table.columns[column].kind == .json
      return (isArray ? value.listed ?? [] : [value]).compactMap(\.text)
    case .computed(let property):
      return try context.model(from: values, as: model.coding).map {
        ReadableText.of($0[keyPath: property.keyPath] as Any)
      } ?? []
    case .reference(let column):
      guard !visited.contains(model.name) else { return [] }
      let target = try ModelTable(context.target(of: column, in: model.table))
      let rows: [Row] = try model.table.targets(of: values, in: column).compactMap {
        try context.row(withID: $0, in: target.table)
      }
      return try SearchedSource.all(in: target.coding).flatMap { source in
        try rows.flatMap {
          try source.texts(in: $0.values, of: target, visited: visited + [model.name], in: context)
        }
      }
    }
  }
}
