import Foundation

/// Where the value of a sorted or grouped property comes from.
struct SortedProperty: Sendable {
  /// The reference column that leads to `table`, if the property is a referenced row's.
  let link: Int?
  let table: Table
  /// Nil where Swift evaluates the key path.
  let column: Int?
  /// Nil for a type that is only `Comparable`.
  let codec: Codec?
  let coding: ModelCoding
  let property: Property

  /// `substitute` is a codec for a property whose type is not a scalar. It turns the values into ones
  /// that can be ordered. With `elementType`, the property is a collection whose elements are ordered.
  init(
    _ property: Property, of root: ModelTable, in context: ReadContext,
    elementType: Any.Type? = nil, substitute: Codec? = nil
  ) throws {
    link = try property.through.map(root.coding.referenceColumn)
    let owner: ModelTable =
      try link.map { try ModelTable(context.target(of: $0, in: root.table)) } ?? root
    table = owner.table
    coding = owner.coding
    self.property = property
    let type: Any.Type = withoutOptional(elementType ?? type(of: property.keyPath).valueType)
    let scalar: Codec? = Codec.scalar(type)
    codec = scalar ?? substitute
    column =
      scalar == nil || elementType != nil ? nil : coding.column(for: property.keyPath, use: .query)
    guard codec != nil || type is any Comparable.Type else {
      throw RosterError(
        .invalidQuery,
        "\(property.keyPath) cannot be ordered: \(type) is neither a stored scalar nor Comparable.")
    }
  }

  /// The column of the queried table itself that holds the value, if there is one.
  var ownColumn: Int? { link == nil ? column : nil }

  /// The columns of `table` that the value comes from.
  var columnsRead: [Int] { column.map { [$0] } ?? Array(table.columns.indices) }

  /// The columns of the queried table that `value(of:in:)` needs.
  var rootColumns: [Int] { link.map { [$0] } ?? columnsRead }

  func value(of row: Row, in rows: some RowSource) throws -> SortValue {
    var row = row
    if let link {
      let id = RowID(row.values[link], as: table.idKind)
      guard let target = try rows.row(withID: id, in: table) else {
        return .stored(.null)
      }
      row = target
    }
    if let column { return .stored(asRead(row.values[column])) }
    let model: any Model =
      try row.model ?? rows.context.model(from: row.values, as: coding) ?? coding.type.init()
    row.model = model
    return value(of: model)
  }

  /// A stored value as the model reads it. A required column's NULL stands for its `init()` value
  /// until it is repaired.
  func asRead(_ value: SQLValue) -> SQLValue {
    guard let column else { return value }
    let isMissing: Bool = value.isNull && !coding.fields[column].isOptional
    return isMissing ? coding.defaults[column] : table.asRead(value, in: column)
  }

  func value(of model: any Model) -> SortValue {
    model[keyPath: property.keyPath].map(sortValue) ?? .stored(.null)
  }

  /// A value of the property, or one of its elements, in the form that is ordered.
  func sortValue(of value: Any) -> SortValue {
    guard let value = unwrapped(value) else { return .stored(.null) }
    guard let codec else {
      return (value as? any Comparable).map { .other(Unchecked($0)) } ?? .stored(.null)
    }
    // Some values fit no column. An integer outside `Int64` sorts as a real number, and NaN sorts
    // with nil.
    let large: SQLValue? = (value as? any BinaryInteger).map { .real(Double($0)) }
    return .stored((try? codec.encode(value)) ?? large ?? .null)
  }

  func key(of value: SortValue, locale: Locale? = nil) -> SortValue {
    guard let codec, let stored = value.stored else { return value }
    if let locale, codec.kind == .text, let text = stored.text {
      return .localized(text.withoutLeadingBlanks, locale)
    }
    return .stored(column.map { table.columns[$0].key(of: stored) } ?? codec.kind.key(of: stored))
  }
}
