import Foundation

/// The first format. It had no table of facts, no history, and other sort keys.
///
/// The engine reads such a file as it reads any that lacks those tables. All that is particular to
/// the format is in this folder.
enum Format1 {
  /// The part of a layout's JSON that only format 1 had.
  private struct NestedKinds: Decodable {
    struct ColumnKinds: Decodable {
      let name: String
      let target: String?
      let nested: [String: String]?
    }

    let name: String
    let columns: [ColumnKinds]
  }

  /// A fact that marks a column's facts as coming from format 1. It goes when they are recorded
  /// afresh from the values.
  static let marker: Fact = .init(owner: .untyped, label: .itself, holds: Shape("format 1"))

  static func upgrade(on connection: Connection, catalog: Catalog) throws {
    let facts: [String: [String: Set<Fact>]] = try facts(on: connection) ?? [:]
    try FileFormat.createTables(on: connection)
    for layout in try catalog.layouts(on: connection).values {
      for (column, facts) in facts[layout.name] ?? [:] {
        try ColumnFacts(column, of: layout.name, on: connection).add(facts)
      }
      try layout.record(on: connection)
      try upgrade(Table(layout), on: connection)
    }
  }

  /// What the file knows of each column's type, by model and column. Nil if it has another format.
  static func facts(on connection: Connection) throws -> [String: [String: Set<Fact>]]? {
    guard try FileFormat.version(of: connection) == 1 else { return nil }
    var all: [String: [String: Set<Fact>]] = [:]
    try connection.each("SELECT layout FROM \(FileTables.models)") { row in
      // A damaged layout has been reported by now.
      let layout = try JSONDecoder().decode(NestedKinds.self, from: Data((row[0].text ?? "").utf8))
      for column in layout.columns where column.target == nil {
        all[layout.name, default: [:]][column.name] = facts(from: column.nested ?? ["*": ""])
      }
    }
    return all
  }

  private static func upgrade(_ table: Table, on connection: Connection) throws {
    // Format 1 kept the order of a set inside a unique key. Repair puts it in canonical form.
    if !table.uniqueJSON.isEmpty { try table.markForRepair(on: connection) }
    // Leave a table that has lost a trigger as it is, so that the upgrade notices the loss and
    // makes all of its schema objects again.
    let present: Set<String> = try connection.schemaNames()
    guard table.isReadable(among: present) else { return }
    try connection.execute("DROP TRIGGER \(table.updateTrigger.name); \(table.updateTrigger.sql)")
    for object in table.schemaObjects where !present.contains(object.name) {
      try connection.execute(object.sql)
    }
  }

  /// Turns format 1's description of a JSON column into facts.
  ///
  /// It recorded the kind at each path, as in `{"": "object", ".city": "text?", ".tags": "array",
  /// ".tags[]": "text"}`. A `?` marks an optional, and a path that ends in `*` may hold more. A
  /// path with no kind holds a type that contains itself. It had no names of types, so each path
  /// stands for the type that is found there.
  private static func facts(from kinds: [String: String]) -> Set<Fact> {
    func type(at path: String) -> Shape { Shape("@\(path)") }
    var facts: Set<Fact> = [marker, Fact(owner: .untyped, label: .itself, holds: type(at: ""))]
    func add(_ shape: Shape, to path: String, label: ShapeLabel = .itself) {
      facts.insert(Fact(owner: type(at: path), label: label, holds: shape))
    }
    for (path, text) in kinds {
      guard !path.hasSuffix("*") else {
        add(.anything, to: String(path.dropLast()))
        continue
      }
      let ancestors: [String] = kinds.keys.filter {
        path.hasPrefix("\($0).") || path.hasPrefix("\($0)[]")
      }
      if let parent = ancestors.max(by: { $0.count < $1.count }) {
        add(type(at: path), to: parent, label: ShapeLabel(String(path.dropFirst(parent.count))))
      }
      if text.hasSuffix("?") { add(.null, to: path) }
      let names: [String] = text.filter { $0 != "?" }.split(separator: ",").map(String.init)
      for name in names {
        add(ColumnKind(rawValue: name).map { .scalar($0, type: "") } ?? Shape(name), to: path)
      }
      if names.isEmpty, kinds["\(path)*"] == nil {
        for ancestor in ancestors { add(type(at: ancestor), to: path) }
      }
    }
    return facts
  }
}
