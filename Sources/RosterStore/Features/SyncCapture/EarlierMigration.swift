/// One synced model, around a migration that stands before `Migration.earlierSync`.
///
/// Other devices ran such a migration on their own rows and sent what it wrote, and no record goes
/// through it again. So a device that has skipped it does the same.
struct EarlierMigration {
  private let model: SyncedModel
  private let connection: Connection

  init(of model: SyncedModel, on connection: Connection) {
    self.model = model
    self.connection = connection
  }

  private var table: Table { model.table }
  /// The table that holds the rows as they were before the migration.
  private var copy: String { table.layout.objectName("before") }

  func copyRows() throws {
    let columns: [String] = ([table.id] + table.syncedColumns).map { table.sqlColumns[$0] }
    try connection.execute(
      "CREATE TABLE \(copy) AS SELECT \(columns.joined(separator: ", ")) FROM \(table.sqlName)")
  }

  /// Notes each value that the migration has changed, and each row that it has added or removed. A
  /// changed value is nobody's edit, and gives way to any.
  func noteDifferences(in schema: StoredSchema) throws {
    if let layout = schema.models[table.name]?.layout, layout.id == table.layout.id {
      try noteValues(in: table.syncedColumns.filter { layout[table.columns[$0].name] != nil })
      try note(.enrolled, forRowsOf: table.sqlName, notIn: copy)
      try note(.removed, forRowsOf: copy, notIn: table.sqlName)
    }
    try connection.execute("DROP TABLE \(copy)")
  }

  private func noteValues(in columns: [Int]) throws {
    let id: String = table.sqlColumns[table.id]
    for column in columns {
      let name: String = table.sqlColumns[column]
      try connection.execute(
        """
        \(SyncTables.sqlNote) SELECT \(model.sqlName(of: "b")), \(table.columns[column].name.literal), \
        0, b.\(name), NULL FROM \(copy) AS b LEFT JOIN \(table.sqlName) AS a ON a.\(id) = b.\(id) \
        WHERE a.\(id) ISNULL OR a.\(name) IS NOT b.\(name) ON CONFLICT DO UPDATE SET meant = NULL
        """)
    }
  }

  private func note(_ event: SyncTables.RowEvent, forRowsOf one: String, notIn other: String) throws
  {
    let id: String = table.sqlColumns[table.id]
    try connection.execute(
      """
      \(SyncTables.sqlNote) SELECT \(model.sqlName(of: "a")), \(event.rawValue), unixepoch() * 1000, \
      NULL, NULL FROM \(one) AS a WHERE a.\(id) NOT IN (SELECT \(id) FROM \(other)) \(SyncTables.sqlOrLater)
      """)
  }
}
