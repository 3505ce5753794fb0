/// The limits that the manual states.
package enum Limits {
  /// Bytes in one stored value.
  package static let valueSize: Int = 128 << 20
  /// Bytes in one asset.
  static let assetSize: Int = Int(clamping: Int64(2) << 30)
  /// UTF-8 bytes in a search term.
  static let searchTerm: Int = 4096
  /// Seconds that a call waits for another connection's lock.
  static let lockWait: Double = 5
  /// Rows of one model whose old values a write logs. For further rows it logs only the integer
  /// keys.
  static let loggedRows: Int = 500
  /// Bytes of memory in an undo history. A single step may be larger: see `undoStepSize`.
  static let undoSize: Int = 32 << 20
  /// Bytes in an undo history's file. Here too, a single step may be larger.
  static let undoFileSize: Int = 1 << 30
  /// Bytes of memory in one undo step.
  static let undoStepSize: Int = 256 << 20
  /// Bytes in a JSON file.
  static let jsonFileSize: Int = 256 << 20
  /// UTF-8 bytes in a format string, and in a `LIKE` or `MATCHES` pattern.
  static let formatLength: Int = 16 << 10
  /// Parentheses and `NOT`s around one comparison.
  static let formatNesting: Int = 32
  /// Names in one dotted path.
  static let formatPath: Int = 12
  /// Arrays of references in one dotted path. Each multiplies the work of testing a row.
  static let formatArrays: Int = 4
  /// Values in one collection argument.
  static let formatValues: Int = 1_000_000
}
