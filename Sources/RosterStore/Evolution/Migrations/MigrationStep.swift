/// A call that a migration has made of its `Migrator`, with the names that it gave.
enum MigrationStep {
  /// A model, or one of its properties.
  struct Name {
    var model: String
    var property: String?

    var own: String { property ?? model }

    func renamed(_ name: String) -> Name {
      property == nil ? Name(model: name) : Name(model: model, property: name)
    }
  }

  case rename(Name, to: String)
  case drop(Name)
  /// A `transform` or an `add`, with its `New`.
  case write(any Model.Type, model: String)
  case execute(String)

  /// Whether both write one type to one model, as the adds of a loop do.
  func repeats(_ last: MigrationStep?) -> Bool {
    guard case .write(let type, let model) = self, case .write(let lastType, model)? = last else {
      return false
    }
    return type == lastType
  }
}
