import Foundation
import RosterStore
import Testing

/// Whatever changes in a type, opening keeps every stored value readable, or refuses and leaves the
/// file alone. Each change in `TypeChange.all` is tried in every kind of place.
@Suite struct TypeChangeTests {
  @Test func theTableIsLargeEnoughToMeanSomething() { #expect(TypeChange.all.count >= 40) }

  /// An app's types usually keep their names from one version to the next, but need not.
  @Test(arguments: TypeChange.all, [false, true])
  func nothingIsLost(change: TypeChange, renamesTypes: Bool) async throws {
    for place in TypePlace.allCases {
      let app = try Versions()
      let rows = change.rows(in: place)
      let old = try app.open([type(of: rows[0])])
      try await old.write { for row in rows { try $0.add(row) } }
      // Specimens must outlast the rows that they came from.
      try await old.write { try $0.replaceAll(with: rows) }
      try await old.close()
      if renamesTypes {
        try app.sql(
          """
          UPDATE _roster_facts SET owner = replace(owner, 'TypeChange.', 'Before.'), \
          holds = replace(holds, 'TypeChange.', 'Before.')
          """)
      }
      let new = place.model(of: change.new)
      guard change.opens(in: place) else {
        try app.expectRefusal(.needsMigration, [new], naming: "Item.", "migrator.")
        continue
      }
      // The second opening finds what the first has noted.
      for _ in 0..<2 {
        let store = try app.open([new])
        let fetched = try store.readAndWait { try $0.everyRow(of: new) }
        try await store.close()
        #expect(fetched.count == rows.count)
        for (before, after) in zip(rows, fetched) where change.keepsJSON {
          #expect(try json(after).holds(json(before)), "\(place): \(before) became \(after)")
        }
      }
    }
  }

  private func json(_ row: any Model) throws -> JSONValue {
    try JSONDecoder().decode(JSONValue.self, from: JSONEncoder().encode(row))
  }
}

extension StoreTransaction {
  fileprivate func everyRow<M: Model>(of type: M.Type) throws -> [any Model] { try fetch(type) }

  fileprivate func replaceAll(with rows: [any Model]) throws {
    func delete<M: Model>(_ row: M) throws { try self.delete(M.self, id: row.id) }
    for row in rows { try delete(row) }
    for row in rows { try add(row) }
  }
}

/// A type with a value for a model's `init()` to hold.
protocol Storable: Codable, Sendable { init() }

/// Where a changing type stands in a model.
enum TypePlace: CaseIterable {
  case top, optional, array, dictionary, payload, beforeEnum, afterEnum

  /// Whether the model's `init()` value holds the type, so that new properties can be filled.
  var hasInitialValue: Bool { [.top, .beforeEnum, .afterEnum].contains(self) }

  func model<V: Storable>(of _: V.Type) -> any Model.Type { type(of: row(0, V())) }

  func row<V: Storable>(_ id: Int, _ value: V) -> any Model {
    switch self {
    case .top: Holder(id: id, value: value)
    case .optional: Holder(id: id, value: V?.some(value))
    case .array: Holder(id: id, value: [value])
    case .dictionary: Holder(id: id, value: ["key": value])
    case .payload: Holder(id: id, value: Payload.some(value))
    case .beforeEnum: Holder(id: id, value: BeforeEnum(value: value))
    case .afterEnum: Holder(id: id, value: AfterEnum(value: value))
    }
  }

  private struct Holder<V: Storable>: Model {
    static var modelName: String { "Item" }
    var id = 0
    var value = V()
  }

  private enum Payload<V: Storable>: Storable {
    case none
    case some(V)
    init() { self = .none }
  }

  private struct BeforeEnum<V: Storable>: Storable {
    var value = V()
    var mark = Payload.some(1)
  }

  private struct AfterEnum<V: Storable>: Storable {
    var mark = Payload.some(1)
    var value = V()
  }
}

/// Any JSON, as apps declare it. It tries numbers before text.
enum JSONValue: Storable, Equatable {
  case null
  case number(Double)
  case flag(Bool)
  case text(String)
  case array([JSONValue])
  case object([String: JSONValue])

  init() { self = .null }

  init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    self =
      try value.decodeNil()
      ? .null
      : (try? .number(value.decode(Double.self))) ?? (try? .flag(value.decode(Bool.self)))
        ?? (try? .text(value.decode(String.self))) ?? (try? .array(value.decode([Self].self)))
        ?? .object(value.decode([String: Self].self))
  }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .number(let value): try container.encode(value)
    case .flag(let value): try container.encode(value)
    case .text(let value): try container.encode(value)
    case .array(let value): try container.encode(value)
    case .object(let value): try container.encode(value)
    }
  }

  /// Whether this has all that `other` has, and perhaps more keys.
  func holds(_ other: JSONValue) -> Bool {
    switch (self, other) {
    case (_, .null): true
    case (.object(let mine), .object(let theirs)):
      theirs.allSatisfy { (mine[$0] ?? .null).holds($1) }
    case (.array(let mine), .array(let theirs)):
      mine.count == theirs.count && zip(mine, theirs).allSatisfy { $0.holds($1) }
    default: self == other
    }
  }
}
