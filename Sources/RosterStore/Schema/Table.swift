/// A model's table: its names in SQL, and the values that Roster derives for it.
final class Table: Sendable {
  /// What follows from the model's Swift type.
  private final class Typing: Sendable {
    let coding: ModelCoding
    let traced: [Int]
    let storedCases: [Int: Set<SQLValue>]

    init(_ coding: ModelCoding) {
      self.coding = coding
      traced = coding.fields.indices.filter { coding.fields[$0].codec.plainFacts == nil }
      var storedCases: [Int: Set<SQLValue>] = [:]
      for column in traced where column != coding.id {
        storedCases[column] = coding.fields[column].codec.storedCases
      }
      self.storedCases = storedCases.filter { !$1.isEmpty }
    }
  }

  let layout: TableLayout
  private let typing: Once<Typing?>
  /// The id's place among the columns.
  let id: Int
  /// The columns whose sort key is stored.
  let keyed: [Int]
  /// The columns that hold references.
  let references: [Int]
  /// The columns of nested values, other than arrays and sets of references.
  let nestedColumns: [Int]
  /// The columns of the id, of unique keys and of references. They are stored in one spelling.
  let identifying: [Int]
  /// The columns whose values Roster computes. What an app puts there is ignored.
  let computed: [Int]
  /// The columns of nested values that are part of a unique key.
  let uniqueJSON: [Int]
  /// The columns whose large values a log entry may leave out. An entry has flags for 55 of them:
  /// see `LogEntryKind.firstOmissionBit`.
  let omissible: [Int]
  let derived: [any DerivedData]
  let derivedColumns: [DerivedColumn]

  let sqlName: String
  let sqlLog: String
  /// The column of the integer key, which is the table's `INTEGER PRIMARY KEY`.
  let sqlRow: String
  let sqlColumns: [String]
  /// Selects the integer key, and then the values.
  let sqlSelect: String
  let sqlSelectByRow: String
  let sqlSelectByID: String
  let sqlSelectKeyByID: String
  /// Its parameters are the values, the derived columns, and the integer key unless that is the id.
  let sqlInsert: String
  /// Its parameters are the entry's kind, the row's integer key, and then the values.
  let sqlAppendToLog: String
  /// Selects the kind, the integer key and the values of the entry with a given number.
  let sqlSelectFromLog: String

  var name: String { layout.name }
  var columns: [TableLayout.Column] { layout.columns }
  var idKind: ColumnKind { columns[id].kind }
  var hasIntegerID: Bool { idKind == .integer }

  /// Nil for a model that the file has and this program does not list. Work that needs it takes a
  /// `ModelTable`.
  var coding: ModelCoding? { typing.value?.coding }
  /// The columns whose facts come from their values: those of structs and enums.
  var traced: [Int] { typing.value?.traced ?? [] }
  /// For each column of an enum with raw values, the stored form of each of its cases.
  var storedCases: [Int: Set<SQLValue>] { typing.value?.storedCases ?? [:] }

  convenience init(_ layout: TableLayout, coding: ModelCoding? = nil) {
    self.init(layout) { coding }
  }

  /// `findCoding` is called when the coding is first needed.
  init(_ layout: TableLayout, findCoding: @escaping @Sendable () -> ModelCoding?) {
    let unique: [String] = layout.uniqueKeys.joined() + [layout.id]
    self.layout = layout
    typing = Once { findCoding().map(Typing.init) }
    id = layout.columns { $0.name == layout.id }.first ?? 0
    keyed = layout.keyedColumns
    references = layout.columns { $0.target != nil }
    nestedColumns = layout.columns { $0.kind == .json && $0.target == nil }
    identifying = layout.columns { $0.target != nil || unique.contains($0.name) }
    let computedNames: [String] = layout.parts.all.flatMap(\.computedColumns)
    computed = layout.columns { computedNames.contains($0.name) }
    uniqueJSON = layout.uniqueJSONColumns
    omissible = Array(layout.columns { $0.kind.mayBeLarge && $0.name != layout.id }.prefix(55))
    let ownDerived: [any DerivedData] = [SortKeys(layout), Links(layout)]
    derived = ownDerived + layout.parts.all.flatMap { $0.derivedData(for: layout) }
    derivedColumns = derived.flatMap(\.columns)

    sqlName = layout.name.quoted
    sqlLog = layout.objectName("log")
    sqlColumns = layout.columns.map(\.name.quoted)
    sqlRow = layout.columns[id].kind == .integer ? sqlColumns[id] : "\(TableLayout.prefix)row"
    sqlSelect = "SELECT \(sqlRow), \(sqlColumns.joined(separator: ", ")) FROM \(sqlName)"
    sqlSelectByRow = "\(sqlSelect) WHERE \(sqlRow) = ?"
    sqlSelectByID = "\(sqlSelect) WHERE \(sqlColumns[id]) = ?"
    let ownKey: [String] = layout.columns[id].kind == .integer ? [] : [sqlRow]
    sqlInsert = layout.sqlInsert(sqlColumns + derivedColumns.map(\.name) + ownKey)
    let parameters = String(repeating: ", ?", count: layout.columns.count + 2)
    sqlAppendToLog = "INSERT INTO \(sqlLog) VALUES (NULL\(parameters))"
    sqlSelectKeyByID = "SELECT \(sqlRow) FROM \(sqlName) WHERE \(sqlColumns[id]) = ?"
    sqlSelectFromLog = """
      SELECT _roster_entry, _roster_row, \(sqlColumns.joined(separator: ", ")) FROM \(sqlLog) \
      WHERE _roster_number = ?
      """
  }

  /// SQL that sets these quoted columns of one row. Its parameters are their values, and then the
  /// integer key.
  func sqlUpdate(_ names: [String]) -> String {
    "UPDATE \(sqlName) SET \(names.joined(separator: " = ?, ")) = ? WHERE \(sqlRow) = ?"
  }

  /// A select list with a place for every column, and NULL in place of those that are not needed.
  /// That avoids reading large values, and keeps the columns' indexes.
  func sqlValues(only needed: [Int]) -> String {
    columns.indices.map { needed.contains($0) ? sqlColumns[$0] : "NULL" }.joined(separator: ", ")
  }

  /// `sqlSelectByRow`, with just the values that are needed.
  func sqlSelectByRow(only needed: [Int]) -> String {
    "SELECT \(sqlRow), \(sqlValues(only: needed)) FROM \(sqlName) WHERE \(sqlRow) = ?"
  }

  func column(named name: String) -> Int? { columns.firstIndex { $0.name == name } }

  /// The id of the row that has these values.
  func id(of values: [SQLValue]) -> RowID { RowID(values[id], as: idKind) }

  /// Gives a new row's computed columns the values that they start from: zero, or no reference.
  func clearComputed(in values: inout [SQLValue]) {
    for column in computed {
      let zero: SQLValue = columns[column].kind == .decimal ? .text("0") : .integer(0)
      values[column] = columns[column].target == nil ? zero : .null
    }
  }

  /// Spells ids, references and unique keys one way, so that SQLite's indexes match as Swift does.
  func canonicalize(_ values: inout [SQLValue]) {
    for column in identifying {
      if !columns[column].isList {
        values[column] = columns[column].kind.canonical(values[column])
      } else if let text = values[column].text, !text.isASCII, let ids = values[column].listed {
        values[column] = .list(ids.map(ColumnKind.text.canonical))
      }
    }
  }

  /// Gives the nested values in unique keys one spelling too. That needs their Swift types, so it
  /// does nothing for a model that this program does not list.
  func canonicalizeNested(_ values: inout [SQLValue]) {
    guard let coding else { return }
    for column in uniqueJSON {
      values[column] = coding.fields[column].codec.canonicalJSON(values[column])
    }
  }

  /// A stored value as the model sees it. It differs only where an enum reads a raw value that it
  /// does not know as one of its cases, such as `.unknown`.
  func asRead(_ value: SQLValue, in column: Int) -> SQLValue {
    guard let cases = storedCases[column], !value.isNull, !cases.contains(value),
      let codec = coding?.fields[column].codec
    else { return value }
    return (try? codec.encode(codec.decode(value))) ?? value
  }

  /// The ids that a row refers to in one column.
  func targets(of values: [SQLValue], in column: Int) -> [RowID] {
    columns[column].targets(of: values[column])
  }

  /// The ids in `target` that a row refers to.
  func ids(in target: Table, referredToBy values: [SQLValue]) -> [RowID] {
    references.filter { columns[$0].target == target.name }.flatMap { targets(of: values, in: $0) }
  }
}
