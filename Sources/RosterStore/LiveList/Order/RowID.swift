import Foundation

/// A model's id without its Swift type, so that a list's machinery needs no generics.
enum RowID: Hashable, Comparable, Sendable {
  case integer(Int64)
  case uuid(UUIDBits)
  case text(String)

  /// An id that does not fit its type gets a stand-in made of the row's integer key.
  init(_ value: SQLValue, row: Int64, kind: ColumnKind) {
    switch kind {
    case .integer: self = .integer(row)
    case .uuid: self = .uuid(UUID(stored: value).map(UUIDBits.init) ?? UUIDBits(standingFor: row))
    default: self = .text(value.text ?? "\0\(row)")
    }
  }

  init?<M: Model>(_ id: M.ID, of _: M.Type) {
    if M.ID.self == Int.self {
      self = .integer(Int64(unsafeBitCast(id, to: Int.self)))
    } else if M.ID.self == UUID.self {
      self = .uuid(UUIDBits(unsafeBitCast(id, to: UUID.self)))
    } else if let codec = M.idCodec, let value = try? codec.encode(id) {
      self.init(codec.kind.canonical(value), row: value.integer ?? 0, kind: codec.kind)
    } else {
      return nil
    }
  }

  var stored: SQLValue {
    switch self {
    case .integer(let number): .integer(number)
    case .uuid(let bits): .text(bits.text)
    case .text(let text): .text(text)
    }
  }

  func typed<M: Model>(for _: M.Type) -> M.ID {
    switch self {
    case .integer(let number) where M.ID.self == Int.self: unsafeBitCast(Int(number), to: M.ID.self)
    case .uuid(let bits) where M.ID.self == UUID.self: unsafeBitCast(bits.uuid, to: M.ID.self)
    case .text(let text) where M.ID.self == String.self: unsafeBitCast(text, to: M.ID.self)
    default: (try? M.idCodec?.decode(stored)).flatMap { $0 as? M.ID } ?? M().id
    }
  }
}

extension UUIDBits {
  init(standingFor row: Int64) { self.init(high: 0, low: UInt64(bitPattern: row)) }
}
