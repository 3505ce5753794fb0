import Foundation

extension RowID {
  /// The id under which a list shows a row. A view needs one of the model's own type, so a stored
  /// value that does not fit gets a substitute, made of the row's integer key.
  init(listing value: SQLValue, row: Int64, kind: ColumnKind) {
    switch kind {
    case .integer: self = .integer(row)
    case .uuid: self = .uuid(UUID(stored: value).map(UUIDBits.init) ?? UUIDBits(standingFor: row))
    default: self = .text(value.text ?? "\0\(row)")
    }
  }
}

extension UUIDBits {
  /// The substitute for a stored id that is not a UUID: zero in the high half and the row's integer
  /// key in the low half. It differs for each row, and from every random UUID, whose version bits
  /// in the high half are never zero.
  init(standingFor row: Int64) { self.init(high: 0, low: UInt64(bitPattern: row)) }
}
