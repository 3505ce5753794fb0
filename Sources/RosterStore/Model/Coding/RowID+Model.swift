import Foundation

// A view converts an id for every row that it draws, so the common types skip the codec.
extension RowID {
  /// Throws for an id that SQLite cannot hold.
  init<ID: ModelID>(_ id: ID, of model: any Model.Type) throws {
    if ID.self == Int.self {
      self = .integer(Int64(unsafeBitCast(id, to: Int.self)))
    } else if ID.self == UUID.self {
      self = .uuid(UUIDBits(unsafeBitCast(id, to: UUID.self)))
    } else if let codec = Codec.scalar(ID.self), let value = try? codec.encode(id) {
      self.init(value, as: codec.kind)
    } else {
      throw RosterError(.invalidValue, "The id \(id) of \(model.modelName) cannot be stored.")
    }
  }

  /// This id as the model's own type. An id that does not fit gives that of the `init()` value.
  func typed<M: Model>(for _: M.Type) -> M.ID {
    switch self {
    case .integer(let number) where M.ID.self == Int.self: unsafeBitCast(Int(number), to: M.ID.self)
    case .uuid(let bits) where M.ID.self == UUID.self: unsafeBitCast(bits.uuid, to: M.ID.self)
    case .text(let text) where M.ID.self == String.self: unsafeBitCast(text, to: M.ID.self)
    default: (try? M.idCodec?.decode(stored)).flatMap { $0 as? M.ID } ?? M().id
    }
  }
}

extension Model {
  /// Nil where the id is not a scalar.
  static var idCodec: Codec? { Codec.scalar(ID.self) }
}
