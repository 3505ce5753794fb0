/// A row's searched text without case or accents, so that a search compares plain bytes.
struct FoldedText: DerivedData {
  let columns: [DerivedColumn]

  init(_ layout: TableLayout) {
    let searched: [Int] = layout.searchedColumns
    let text = DerivedColumn(name: Table.sqlText.quoted, sources: searched) { values in
      // Each property gets a line, since no word of a search spans two lines.
      var bytes: [UInt8] = []
      bytes.reserveCapacity(searched.reduce(0) { $0 + (values[$1].text?.utf8.count ?? 0) + 1 })
      for column in searched {
        if !bytes.isEmpty { bytes.append(0x0A) }
        values[column].text?.appendFolded(to: &bytes)
      }
      return .blob(bytes)
    }
    columns = searched.isEmpty ? [] : [text]
  }
}
