/// Reads a table's rows as a struct that a migration declares for them.
struct OldRowReader<Old: Model> {
  private let coding: ModelCoding
  private let model: String
  /// The fields that the table lacks.
  private let absent: [Int]
  private let conversions: [(field: Int, conversion: ValueConversion)]

  /// `columns` are the names of those that the table really has.
  init(
    _ coding: ModelCoding, reading layout: TableLayout, columns: [String], on connection: Connection
  ) throws {
    self.coding = coding
    model = layout.name
    absent = coding.fields.indices.filter { !columns.contains(coding.fields[$0].name) }
    conversions = try coding.fields.enumerated().compactMap { index, field in
      let isNestedOrEnum: Bool = field.codec.kind == .json || !field.codec.storedCases.isEmpty
      guard isNestedOrEnum, field.codec.target == nil, layout[field.name]?.kind == field.codec.kind
      else { return nil }
      let old = KnownForm(try ColumnFacts(field.name, of: layout.name, on: connection).all())
      let conversion = ValueConversion(
        field: field, model: Old.self, old: old, gaps: Format1Gaps(in: old), allowsOtherKinds: true)
      return (index, conversion)
    }
  }

  var absentProperties: [String] { absent.map { coding.fields[$0].name } }

  /// `values` has one for each field. What the store lacks is taken from `Old()`.
  func model(from values: [SQLValue]) throws -> Old {
    var values = values
    for (field, conversion) in conversions where !values[field].isNull {
      switch conversion.read(values[field]) {
      case .fits, .spoiled: break
      case .filled(let value, _, _): values[field] = value
      case .lost(let loss):
        throw MigrationRefusal.error(
          for: loss, in: conversion.field.name, of: model, id: values[coding.id])
      }
    }
    if !absent.isEmpty {
      let initial: [SQLValue] = try coding.encode(Old())
      for field in absent { values[field] = initial[field] }
    }
    return try coding.decode(coding.filling(values, from: coding.encode(Old())))
  }
}
