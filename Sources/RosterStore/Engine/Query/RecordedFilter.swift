import Foundation

/// A filter as plain data. It can be compared with another, and the file can record it for a
/// program that lacks the model. Its JSON is part of the file format.
indirect enum RecordedFilter: Codable, Equatable, Sendable {
  enum RecordedOperand: Codable, Equatable, Sendable {
    case column(name: String)
    case null
    case integer(value: Int64)
    /// By its bits, since JSON has no infinity.
    case real(bits: UInt64)
    case text(value: String)
    case blob(value: Data)
  }

  case all(of: [RecordedFilter])
  case any(of: [RecordedFilter])
  case not(filter: RecordedFilter)
  case compare(left: RecordedOperand, by: Comparison, right: RecordedOperand)
  /// The column has one of the values.
  case member(column: String, of: [RecordedOperand])
  /// The reference is this id, or the array of references holds it.
  case refers(column: String, to: RecordedOperand)

  /// Nil for a condition that needs Swift code or another table.
  init?(_ condition: Condition, on model: ModelTable) throws {
    let table: Table = model.table
    func record(_ part: Condition) throws -> RecordedFilter? {
      try RecordedFilter(part, on: model)
    }
    func record(_ parts: [Condition]) throws -> [RecordedFilter]? {
      let recorded: [RecordedFilter] = try parts.compactMap { try record($0) }
      return recorded.count == parts.count ? recorded : nil
    }
    func term(_ operand: Operand) -> RecordedOperand {
      switch operand {
      case .column(let column): .column(name: table.columns[column].name)
      case .value(let value): RecordedOperand(value)
      }
    }
    let recorded: RecordedFilter? =
      switch condition {
      case .all(let parts): try record(parts).map { .all(of: $0) }
      case .any(let parts): try record(parts).map { .any(of: $0) }
      case .not(let part): try record(part).map { .not(filter: $0) }
      case .compare(let left, let comparison, let right):
        .compare(left: term(left), by: comparison, right: term(right))
      case .member(let column, let set):
        .member(
          column: table.columns[column].name, of: set.values.sorted().map(RecordedOperand.init))
      case .refers(let column, let id):
        .refers(column: table.columns[column].name, to: RecordedOperand(id.stored))
      case .unresolved(let unresolved): try record(unresolved.condition(on: model))
      default: nil
      }
    guard let recorded else { return nil }
    self = recorded
  }

  /// The names of the columns that it reads.
  var columns: [String] {
    switch self {
    case .all(let parts), .any(let parts): parts.flatMap(\.columns)
    case .not(let part): part.columns
    case .compare(let left, _, let right):
      [left, right].compactMap { if case .column(let name) = $0 { name } else { nil } }
    case .member(let name, _), .refers(let name, _): [name]
    }
  }

  /// The condition on a table that has all of `columns`.
  func condition(on table: Table) -> Condition {
    func column(_ name: String) -> Int { table.column(named: name) ?? table.id }
    func operand(_ term: RecordedOperand) -> Operand {
      if case .column(let name) = term { .column(column(name)) } else { .value(term.value) }
    }
    func idKind(_ name: String) -> ColumnKind {
      table.columns[column(name)].targetIDKind
    }
    return switch self {
    case .all(let parts): .all(parts.map { $0.condition(on: table) })
    case .any(let parts): .any(parts.map { $0.condition(on: table) })
    case .not(let part): .not(part.condition(on: table))
    case .compare(let left, let comparison, let right):
      .compare(operand(left), comparison, operand(right))
    case .member(let name, let terms):
      .member(column(name), ValueSet(terms.map(\.value), kind: table.columns[column(name)].kind))
    case .refers(let name, let id): .refers(column(name), RowID(id.value, as: idKind(name)))
    }
  }
}

extension RecordedFilter.RecordedOperand {
  fileprivate init(_ value: SQLValue) {
    switch value {
    case .null: self = .null
    case .integer(let number): self = .integer(value: number)
    case .real(let number): self = .real(bits: number.bitPattern)
    case .text(let text): self = .text(value: text)
    case .blob(let bytes): self = .blob(value: Data(bytes))
    }
  }

  fileprivate var value: SQLValue {
    switch self {
    case .null, .column: .null
    case .integer(let number): .integer(number)
    case .real(let bits): .real(Double(bitPattern: bits))
    case .text(let text): .text(text)
    case .blob(let data): .blob(Array(data))
    }
  }
}
