/// One value of a record.
package struct StampedValue: Equatable, Sendable {
  /// When a person last wrote it: in milliseconds, or one more than the stamp before if that is
  /// greater. So an edit is later than all that its device had seen, whatever its clock says. What a
  /// migration or a delete rule writes is no later than what it was made from.
  package var stamp: Int64
  /// A digest of the value that the row was added with, once that has been edited.
  package var origin: Int64
  /// Nil where it is not known, as in most deleted rows.
  package var value: SQLValue?

  package static let unedited: Int64 = 0
  package static let unknownOrigin: Int64 = 1

  package init(stamp: Int64, origin: Int64 = StampedValue.unedited, value: SQLValue? = nil) {
    self.stamp = stamp
    self.origin = origin
    self.value = value
  }

  package var isEdited: Bool { origin != StampedValue.unedited }
}

/// One version of a row that is in no table, on its way through migrations: a record, a base or a
/// conflict.
package struct MigratingRow {
  package let id: String
  package var fields: [String: StampedValue]
  /// What a `SortRank` is filled with, so that it is the same on every device.
  let rank: SQLValue?
  /// The properties to which a transform gives another value each time, such as a new `UUID()`.
  package var varying: Set<String> = []
  /// Why a transform could not be run. What it would have written is then unknown.
  package var failure: String?

  package init(id: String, fields: [String: StampedValue], rank: SQLValue? = nil) {
    self.id = id
    self.fields = fields
    self.rank = rank
  }

  init(id: String, values: [String: SQLValue]) {
    self.init(id: id, fields: values.mapValues { StampedValue(stamp: 0, value: $0) })
  }

  var values: [String: SQLValue] { fields.compactMapValues(\.value) }
}

/// Takes the steps of one migration that concern one model, on some of its rows.
final class RowMigration: RowMigrator {
  private(set) var rows: [MigratingRow]
  private var model: String
  private let codings: CodingCache

  private init(rows: [MigratingRow], model: String, codings: CodingCache) {
    self.rows = rows
    self.model = model
    self.codings = codings
  }

  /// `model` is its name as the migration begins.
  static func run(
    _ migration: Migration, on rows: [MigratingRow], of model: String, codings: CodingCache
  )
    -> [MigratingRow]
  {
    let run = RowMigration(rows: rows, model: model, codings: codings)
    do {
      try Migrator.run(migration, with: run)
    } catch {
      for index in run.rows.indices { run.rows[index].failure = "\(error)" }
    }
    return run.rows
  }

  func take(_ step: MigrationStep) throws {
    switch step {
    case .rename(let name, let new) where name.model == model:
      guard let old = name.property else {
        model = new
        return
      }
      for index in rows.indices {
        guard let field = rows[index].fields.removeValue(forKey: old) else { continue }
        rows[index].fields[new] = field
        if rows[index].varying.remove(old) != nil { rows[index].varying.insert(new) }
      }
    case .drop(let name) where name.model == model:
      for index in rows.indices {
        rows[index].fields[name.property ?? ""] = nil
        rows[index].varying.remove(name.property ?? "")
      }
    case .fetch, .add, .execute:
      throw RosterError(
        .invalidModel, "it uses fetch, add or execute, which cannot be run on one row")
    case .rename, .drop, .transform: break
    }
  }

  func transform<Old: Model, New: Model>(_ model: String, _ change: (Old) throws -> New) throws {
    guard model == self.model else { return }
    let old: ModelCoding = try codings.coding(of: Old.self)
    let new: ModelCoding = try codings.coding(of: New.self)
    for index in rows.indices { rows[index].transform(reading: old, writing: new, change) }
  }
}

extension MigratingRow {
  fileprivate mutating func transform<Old: Model, New: Model>(
    reading old: ModelCoding, writing new: ModelCoding, _ change: (Old) throws -> New
  ) {
    let read: [StampedValue] = old.fields.compactMap { fields[$0.name] }
    let readsVarying: Bool = !varying.isEmpty && old.fields.contains { varying.contains($0.name) }
    // It is run twice, to see which values differ from one run to the next.
    var results: [[SQLValue]] = []
    if read.allSatisfy({ $0.value != nil }) {
      do {
        let model: Old = try decoded(as: old)
        results = try [new.encode(change(model)), new.encode(change(model))]
      } catch {
        failure = (error as? RosterError)?.description ?? "its transform threw a \(type(of: error))"
      }
    }
    let stamp: Int64 = read.map(\.stamp).max() ?? 0
    let origin: Int64 =
      read.contains(where: \.isEdited) ? StampedValue.unknownOrigin : StampedValue.unedited
    for (column, field) in new.fields.enumerated() where column != new.id {
      let before: StampedValue? = fields[field.name]
      var after = StampedValue(
        stamp: max(stamp, before?.stamp ?? 0), origin: origin, value: results.first?[column])
      if let before, before.value == after.value { after.origin = before.origin }
      let varies: Bool =
        results.count == 2 && !field.codec.isSame(results[0][column], results[1][column])
      varying.remove(field.name)
      if varies, field.codec.kind == .rank, let rank {
        after.value = rank
      } else if varies || readsVarying {
        varying.insert(field.name)
      }
      fields[field.name] = after
    }
  }

  /// What the row lacks is taken from `Old()`.
  private func decoded<Old: Model>(as coding: ModelCoding) throws -> Old {
    var values: [SQLValue] = coding.fields.map { fields[$0.name]?.value ?? .null }
    values[coding.id] = .text(id)
    let absent: [Int] = values.indices.filter {
      $0 != coding.id && fields[coding.fields[$0].name] == nil
    }
    if !absent.isEmpty {
      let initial: [SQLValue] = try coding.encode(Old())
      for column in absent { values[column] = initial[column] }
    }
    if let model: Old = try? coding.decode(values) { return model }
    return try coding.decode(
      values.indices.map { coding.readable(values[$0], in: $0) ?? values[$0] })
  }
}

/// The codings of the structs that migrations declare. Making one takes far longer than a row does.
package final class CodingCache: Sendable {
  private let known: Locked<[ObjectIdentifier: ModelCoding]> = .init([:])

  func coding(of type: any Model.Type) throws -> ModelCoding {
    if let coding = known.withLock({ $0[ObjectIdentifier(type)] }) { return coding }
    let coding = try ModelCoding(type)
    known.withLock { $0[ObjectIdentifier(type)] = coding }
    return coding
  }
}

extension SQLValue {
  /// A `SortRank` that every device works out alike for a row, and that keeps the order of the adds.
  /// `place` tells apart those that one device made in the same millisecond.
  package static func rank(addedAt time: Int64, place: Int64, id: String) -> SQLValue {
    let nanoseconds = UInt64(Swift.min(Swift.max(time, 1), 1 << 43)) * 1_000_000
    let numbers: [UInt64] = [nanoseconds, UInt64(place), checksum(of: ArraySlice(id.utf8)) | 1]
    return .blob(numbers.flatMap { withUnsafeBytes(of: $0.bigEndian, [UInt8].init) })
  }
}
