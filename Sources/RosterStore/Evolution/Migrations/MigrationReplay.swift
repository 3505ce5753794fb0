/// Gives a new store the indexes, triggers, views, tables and columns that migrations make with
/// `execute`, so that it ends up like a store that has been upgraded.
///
/// The SQL names things as they were called at its time. So the empty tables first go back through
/// every rename and drop, and then forward again, with each script in its place.
struct MigrationReplay {
  private typealias Name = MigrationStep.Name

  private let connection: Connection
  /// The tables that the scripts have made. Every other is a model's, or Roster's own.
  private var appTables: Set<String> = []

  /// The models' tables must exist, with nothing attached yet.
  static func run(_ migrations: [Migration], on connection: Connection) throws {
    let steps: [MigrationStep] = migrations.flatMap(Migrator.steps(of:))
    guard steps.contains(where: { if case .execute = $0 { true } else { false } }) else { return }
    var replay = MigrationReplay(connection: connection)
    for (number, step) in steps.enumerated().reversed() {
      try replay.takeBack(step, spare: "\(Connection.spareTable)\(number)")
    }
    for (number, step) in steps.enumerated() {
      try replay.take(step, spare: "\(Connection.spareTable)\(number)")
    }
  }

  /// Undoes a step. Today's models may have reused the name that the step freed, so whatever has
  /// that name is renamed to `spare` until `take` redoes the step.
  private func takeBack(_ step: MigrationStep, spare: String) throws {
    switch step {
    case .rename(let old, let new):
      guard old.own != new else { return }
      if old.own.lowercased() != new.lowercased() { try rename(old, to: spare) }
      try rename(old.renamed(new), to: old.own)
    case .drop(let name):
      try rename(name, to: spare)
      guard let property = name.property, try exists(Name(model: name.model)) else { return }
      try connection.execute("ALTER TABLE \(name.model.quoted) ADD COLUMN \(property.quoted)")
    case .transform, .add, .fetch, .execute: break
    }
  }

  private mutating func take(_ step: MigrationStep, spare: String) throws {
    switch step {
    case .rename(let old, let new):
      try rename(old, to: new)
      try rename(old.renamed(spare), to: old.own)
    case .drop(let name):
      if try exists(name) {
        try connection.execute(
          name.property.map { "ALTER TABLE \(name.model.quoted) DROP COLUMN \($0.quoted)" }
            ?? "DROP TABLE \(name.model.quoted)")
      }
      try rename(name.renamed(spare), to: name.own)
    case .transform, .add, .fetch: break
    case .execute(let script):
      for statement in Connection.statements(in: script) { try attempt(statement) }
    }
  }

  /// Runs a statement, and keeps its effect unless it adds rows to a model's table or removes a
  /// column from one. A statement that fails is skipped, since it may need something that only an
  /// old store has. A syntax error is still thrown.
  private mutating func attempt(_ statement: String) throws {
    let before: [String: Set<String>] = try columnsByTable()
    try connection.run("SAVEPOINT replay")
    var isKept = false
    do {
      try connection.run(script: statement) { _ in }
      let after: [String: Set<String>] = try columnsByTable()
      isKept = try before.allSatisfy { table, columns in
        try appTables.contains(table)
          || (after[table]?.isSuperset(of: columns) == true && !connection.hasRows(in: table))
      }
      if isKept { appTables.formUnion(after.keys.filter { before[$0] == nil }) }
    } catch let error as RosterError where error.code == .sqlite {
      guard connection.isInTransaction, !error.description.contains("syntax error") else {
        throw error
      }
    }
    try connection.execute(isKept ? "RELEASE replay" : "ROLLBACK TO replay; RELEASE replay")
  }

  private func columnsByTable() throws -> [String: Set<String>] {
    let sql = """
      SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c \
      WHERE t.type = 'table' AND instr(t.name, '\(TableLayout.prefix)') <> 1
      """
    var tables: [String: Set<String>] = [:]
    try connection.each(sql) { tables[$0[0].text ?? "", default: []].insert($0[1].text ?? "") }
    return tables
  }

  private func exists(_ name: Name) throws -> Bool {
    let columns: [String] = try connection.columns(of: name.model).map(\.name)
    return name.property.map(columns.contains) ?? !columns.isEmpty
  }

  /// Does nothing for a name that is absent.
  private func rename(_ name: Name, to new: String) throws {
    guard name.own != new, try exists(name) else { return }
    guard let property = name.property else {
      return try connection.rename(table: name.model, to: new)
    }
    try connection.execute(
      "ALTER TABLE \(name.model.quoted) RENAME COLUMN \(property.quoted) TO \(new.quoted)")
  }
}
