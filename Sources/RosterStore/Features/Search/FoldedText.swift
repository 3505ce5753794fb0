/// A row's searched text without case or accents, so that a search compares plain bytes.
struct FoldedText: DerivedData {
  /// The quoted name of its column.
  static let column: String = "\(TableLayout.prefix)text".quoted

  let columns: [DerivedColumn]
  let schemaObjects: [SchemaObject]

  init(of searched: [Int], in layout: TableLayout) {
    let arrays: [Int] = searched.filter { layout.columns[$0].kind == .json }
    let text = DerivedColumn(name: FoldedText.column, sources: searched) { values in
      var bytes: [UInt8] = []
      bytes.reserveCapacity(searched.reduce(0) { $0 + values[$1].size + 1 })
      // Put each text on its own line, so that a word cannot match across the end of one property
      // and the start of the next.
      func add(_ value: SQLValue) {
        if !bytes.isEmpty { bytes.append(UInt8(ascii: "\n")) }
        value.text?.appendFolded(to: &bytes)
      }
      for column in searched {
        if arrays.contains(column) {
          values[column].listed?.forEach(add)
        } else {
          add(values[column])
        }
      }
      return .blob(bytes)
    }
    columns = [text]

    // A table with `Data` columns is slow to scan, so it gets an index that holds a copy of the
    // text, and a search scans that instead.
    var copy = SchemaObject(
      "INDEX", layout.objectName("text"), "ON \(layout.name.quoted) (\(FoldedText.column))")
    copy.isOnlyForSpeed = true
    schemaObjects = layout.columns.contains { $0.kind == .blob } ? [copy] : []
  }
}
