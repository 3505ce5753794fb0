import RosterStore

/// The first form of record, which stores of format 2 and their servers hold. It has a generation
/// that is odd while the row is alive, and no save numbers, origins or values of deleted rows.
extension Record {
  /// The entry of `saves` that holds the generation.
  static let form1Device: Int64 = 0

  /// Whether no device has saved it in a later form.
  var isOfForm1: Bool { saves.count == 1 && saves[Record.form1Device] != nil }

  init(form1 unpacker: inout Unpacker) throws {
    let generation: Int64 = try unpacker.count()
    self.init(addedAt: try unpacker.count())
    // The stamp of the last delete.
    _ = try unpacker.count()
    for _ in 0..<(try unpacker.count()) {
      let name: String = try unpacker.text()
      let stamp: Int64 = try unpacker.count()
      let origin: Int64 = stamp > addedAt ? Field.unknownOrigin : Field.unedited
      fields[name] = Field(stamp: stamp, origin: origin, value: try unpacker.value())
    }
    guard generation > 0 else { return }
    state = generation.isMultiple(of: 2) ? .deleted : .alive
    saves[Record.form1Device] = generation
  }
}

extension Entry {
  /// Format 2 merged a device's unsent edits into its one record. Call this with that record as
  /// `shared`, and all of its values, to take them out again as far as that can be done: any property
  /// that was ever edited may be one of them, and its base is unknown.
  mutating func separateForm1Edits() {
    guard shared.isDeleted || !version.isNull else {
      shared = Record()
      current.saves = [:]
      firstValues = [:]
      return
    }
    if shared.isDeleted {
      shared.state = .alive
      shared.saves[Record.form1Device]? -= 1
    }
    for (name, field) in shared.fields where field.isEdited {
      shared.fields[name] = Record.Field(stamp: shared.addedAt)
    }
    current.saves = shared.saves
    isAhead = true
  }
}
