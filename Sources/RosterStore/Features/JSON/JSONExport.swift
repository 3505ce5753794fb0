import Foundation

/// Writes a table's rows as a JSON array, one row to a line.
struct JSONExport<M: Model> {
  private let query: ModelQuery
  private let coding: ModelCoding
  private let filledKeys: FilledKeys
  private let encoder: JSONEncoder = .nested
  private let decoder: JSONDecoder = .readingISODates

  init(_ query: ModelQuery) {
    self.query = query
    coding = query.coding
    filledKeys = FilledKeys(of: coding)
  }

  /// Returns how many rows there were.
  func write(where filter: Filter<M>?, to draft: DraftFile) throws -> Int {
    var count: Int = 0
    var pending = Data("[".utf8)
    try visitRows(where: filter) { values in
      try query.context.connection.checkForStop()
      try refuseAssets(in: values)
      pending += (count == 0 ? "\n" : ",\n").utf8
      pending += try releasingTemporaries { try json(of: coding.decode(values)) }
      count += 1
      // Write to the file about a mebibyte at a time.
      guard pending.count >= 1 << 20 else { return }
      try draft.append(pending)
      pending.removeAll(keepingCapacity: true)
    }
    try draft.append(pending + "\n]\n".utf8)
    return count
  }

  private func refuseAssets(in values: [SQLValue]) throws {
    for column in query.table.nestedColumns where !StoredAsset.all(in: values[column]).isEmpty {
      throw RosterError(
        .invalidValue,
        """
        The \(coding.name) with id \(values[coding.id].label) cannot be exported: its \
        \(coding.fields[column].name) has an asset, whose bytes JSON would lack. Use backUp(to:).
        """)
    }
  }

  /// Visits the rows in the order of their integer keys, so that an import adds them in the order
  /// in which they were added here.
  private func visitRows(where filter: Filter<M>?, _ body: ([SQLValue]) throws -> Void) throws {
    let table: Table = query.table
    guard filter != nil else {
      let builder = SQLBuilder(table, in: query.context)
      let sql = "\(builder.select(table.columns.indices)) ORDER BY \(builder.root.row)"
      return try builder.each(sql) { try body($0.values(from: 1)) }
    }
    // A filter may find its rows through an index. To put those in order, SQLite would sort the
    // whole rows in memory. So sort only their keys, and read one row at a time.
    for row in try query.rows(where: filter) {
      try query.context.values(ofRow: row, in: table).map(body)
    }
  }

  /// One row's JSON. Each nil is written as `null`, since an import keeps the stored value where a
  /// key is missing. If a type's own `Codable` cannot read that, nils are left to the type to
  /// write.
  private func json(of model: M) throws -> Data {
    try (try? json(of: model, writesNil: true)) ?? json(of: model, writesNil: false)
  }

  /// Encodes a model, and reads it back as an import would. Throws unless the two are the same,
  /// which a hand-written `Codable` does not guarantee.
  private func json(of model: M, writesNil: Bool) throws -> Data {
    let values: [SQLValue] = try coding.encode(model)
    var culprit: String = ""
    do {
      let data = Data(
        try encoder.nestedText(
          of: Exported(value: model, filledKeys: filledKeys, writesNil: writesNil)
        ).utf8)
      let imported: M = try FillingDecoder.read(data, with: decoder) {
        try FillingDecoder($0, rules: JSONImport<M>.rules(for: nil)).decode(M.self)
      }
      let again: [SQLValue] = try coding.encode(imported)
      let changed: Int? = values.indices.first {
        !coding.fields[$0].codec.isSame(values[$0], again[$0])
      }
      guard let changed else { return data }
      culprit = coding.fields[changed].name
    } catch {
      culprit = (error as? FillingDecoder.Fault)?.keys.first?.stringValue ?? "Codable"
    }
    throw RosterError(
      .invalidValue,
      """
      The \(coding.name) with id \(values[coding.id].label) cannot be exported: its \(culprit) \
      would not come back from JSON as it is.
      """)
  }
}

/// Encodes a value by its own `Codable`, except that dates are written exactly, and nils as `null`.
private struct Exported: Encodable {
  let value: Any
  let filledKeys: FilledKeys
  let writesNil: Bool

  func encode(to encoder: any Encoder) throws {
    let type: Any.Type = type(of: value)
    guard let value = value as? any Encodable else { return }
    guard TypeInfo.of(type).kind == nil else {
      var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
      let scalar: any Encodable = (value as? Date)?.exactJSON ?? value
      return try container.encode(scalar)
    }
    try value.encode(
      to: RelayEncoder(
        base: encoder, wrap: { Exported(value: $0, filledKeys: filledKeys, writesNil: writesNil) },
        nullKeys: filledKeys.missing(from: value), writesNil: writesNil))
  }
}

/// For each type inside a model, the keys that an import fills from `init()` if they are missing.
/// `Codable` leaves out the key of a nil, so these have to be written as `null`.
private final class FilledKeys {
  private var keys: [ObjectIdentifier: Set<String>] = [:]
  private var seenModels: Set<ObjectIdentifier> = []

  /// Every key of the model itself is written, so that all rows have the same keys.
  init(of coding: ModelCoding) {
    keys[ObjectIdentifier(coding.type)] = Set(coding.fields.map(\.name))
  }

  /// The keys that an import would fill, and for which this value has nothing to encode.
  func missing(from value: Any) -> Set<String> {
    let type: Any.Type = type(of: value)
    if let model = type as? any Model.Type, seenModels.insert(ObjectIdentifier(type)).inserted {
      learn(from: model.init(), depth: 16)
    }
    return keys[ObjectIdentifier(type)]?.subtracting(RowEncoder.properties(of: value).keys) ?? []
  }

  /// Notes the keys of each type inside an `init()` value. `depth` ends the search in a class that
  /// refers to itself.
  private func learn(from value: Any, depth: Int) {
    guard depth >= 0, let value = unwrapped(value), !(value is any Scalar) else { return }
    if !(value is any StandardCollection) {
      let type = ObjectIdentifier(type(of: value))
      keys[type, default: []].formUnion(RowEncoder.properties(of: value).keys)
    }
    for child in Mirror(reflecting: value).children { learn(from: child.value, depth: depth - 1) }
  }
}
