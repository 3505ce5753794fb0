import Foundation

/// A row's searched text without case or accents, so that a search compares plain bytes.
///
/// Each searched column's text is followed by a form feed, and an array has a line for each
/// element. So a word cannot match across two texts. Last come the words that have an apostrophe,
/// spelt without it:
///
///     don't panic␌towels⏎travel␌dont⏎
struct FoldedText: DerivedData {
  /// The quoted name of its column.
  static let column: String = "\(TableLayout.prefix)text".quoted
  /// Raise this with any change of the form above. Stored texts are then made again.
  static let currentVersion: Int = 2

  private static let endOfColumn: UInt8 = 0x0C
  private static let newline: UInt8 = .init(ascii: "\n")

  let columns: [DerivedColumn]
  let schemaObjects: [SchemaObject]

  init(of searched: [Int], version: Int, in layout: TableLayout) {
    let arrays: [Int] = searched.filter { layout.columns[$0].kind == .json }
    let text = DerivedColumn(name: FoldedText.column, version: version, sources: searched) {
      values in
      var bytes: [UInt8] = []
      bytes.reserveCapacity(searched.reduce(0) { $0 + values[$1].size + 1 })
      for column in searched {
        let value: SQLValue = values[column]
        if arrays.contains(column) {
          FoldedText.append((value.listed ?? []).compactMap(\.text).joined(separator: "\n"), &bytes)
        } else {
          FoldedText.append(value.text ?? "", &bytes)
        }
      }
      bytes += bytes.withUnsafeBufferPointer(FoldedText.wordsWithoutApostrophes)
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

  /// The text of each searched column, in the order in which the model names them.
  static func texts(in stored: FoldedBytes) -> some Sequence<FoldedBytes> {
    sequence(state: 0) { start in
      guard let end: Int = stored.offset(of: endOfColumn, from: start) else { return nil }
      defer { start = end + 1 }
      return FoldedBytes(rebasing: stored[start..<end])
    }
  }

  private static func append(_ text: String, _ bytes: inout [UInt8]) {
    var next: Int = bytes.count
    text.appendFolded(to: &bytes)
    // A form feed in the text itself must not end the column.
    while let found = bytes.withUnsafeBufferPointer({ $0.offset(of: endOfColumn, from: next) }) {
      bytes[found] = newline
      next = found + 1
    }
    bytes.append(endOfColumn)
  }

  /// Each word that has an apostrophe inside it, without any, on a line of its own.
  private static func wordsWithoutApostrophes(in text: FoldedBytes) -> [UInt8] {
    var words: [UInt8] = []
    var next = 0
    while let found: Int = text.offset(of: .apostrophe, from: next) {
      let start: Int = text[..<found].lastIndex(where: \.isBlank).map { $0 + 1 } ?? 0
      next = text[found...].firstIndex(where: \.isBlank) ?? text.count
      guard text[start..<next].dropFirst().dropLast().contains(.apostrophe) else { continue }
      for byte in text[start..<next] where byte != .apostrophe { words.append(byte) }
      words.append(newline)
    }
    return words
  }
}
