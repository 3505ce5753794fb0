/// For each indexed text or decimal column, bytes that sort as its values should.
struct SortKeys: DerivedData {
  let columns: [DerivedColumn]

  init(_ layout: TableLayout) {
    columns = layout.keyedColumns.map { index in
      let column: TableLayout.Column = layout.columns[index]
      return DerivedColumn(name: column.sqlKey, sources: [index]) { column.key(of: $0[index]) }
    }
  }
}
