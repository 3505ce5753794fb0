/// Keeps what a later upgrade will need to know up to date as rows are written: the facts about the
/// types of nested values, and the nils that an earlier upgrade filled in.
struct TypeWatch: Feature {
  private let modelsWithFilledNils: Set<String>

  init(tables: [String: Table], on connection: Connection) throws {
    modelsWithFilledNils = try FilledNils(connection: connection).models()
  }

  func observer(of reader: ReadContext) -> (any RowObserver)? {
    FactRecorder(
      reader.connection, modelsWithFilledNils: modelsWithFilledNils,
      build: reader.catalog.options.build)
  }

  func forgetOldValues(in reader: ReadContext) throws {
    for table in modelsWithFilledNils.compactMap({ reader.tables[$0] }) {
      try FilledNils(connection: reader.connection).forgetOutdated(in: table)
    }
  }
}
