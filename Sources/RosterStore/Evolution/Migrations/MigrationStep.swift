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
  case transform(old: any Model.Type, new: any Model.Type, model: String)
  case add(any Model.Type, model: String)
  case fetch
  case execute(String)

  /// Whether both add one type to one model, as the adds of a loop do.
  func repeats(_ last: MigrationStep?) -> Bool {
    guard case .add(let type, let model) = self, case .add(let lastType, model)? = last else {
      return false
    }
    return type == lastType
  }
}
