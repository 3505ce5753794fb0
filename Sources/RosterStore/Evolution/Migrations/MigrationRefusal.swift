/// The differences between a file and its models that only a migration may settle, each with the
/// line to write.
struct MigrationRefusal {
  private var causes: [String] = []

  static func transformLine(_ model: String) -> String {
    "try migrator.transform(\(model.debugDescription)) { (old: Old) in New(…) }"
  }

  /// For a stored value that a property's type can no longer read whole.
  static func error(
    for loss: ValueConversion.Loss, in property: String, of model: String, id: SQLValue
  ) -> RosterError {
    let properties: String = loss.oldProperties.joined(separator: ", ")
    let copy: String = properties.isEmpty ? "" : " The struct had: \(properties)."
    return RosterError(
      .needsMigration,
      """
      \(model).\(property)\(loss.path) \(loss.cause) (in the row with id \(id.label)). The store has been \
      left as it was. Keep a copy of the type as it was stored, as Stored.\(copy) Write:
          struct Old: Model { var id = …; var \(property): Stored = … }
          struct New: Model { var id = …; var \(property): Today = … }
          try migrator.transform(\(model.debugDescription)) { (old: Old) in New(id: old.id, \(property): …) }
      If a newer version of the app has written the value, use that version instead.
      """)
  }

  mutating func compare(_ stored: StoredModel, with layout: TableLayout) {
    let model: String = layout.name.debugDescription
    let added: [TableLayout.Column] = layout.columns.filter { stored.layout[$0.name] == nil }
    for old in stored.layout.columns {
      let name: String = old.name.debugDescription
      guard let new = layout[old.name] else {
        let alike: [String] = added.filter { $0.kind == old.kind }.map(\.name.debugDescription)
        let renames: [String] = (alike.isEmpty ? ["\"<new name>\""] : alike).map {
          "try migrator.rename(property: \(name), to: \($0), in: \(model))"
        }
        let last: String =
          old.name == stored.layout.id
          ? MigrationRefusal.transformLine(layout.name)
          : "try migrator.drop(property: \(name), in: \(model))"
        add(
          "\(layout.name).\(old.name) is stored, but the model no longer has it", renames + [last])
        continue
      }
      // After a transform, the references themselves are checked instead.
      let isRetargeted: Bool =
        old.target != new.target && stored.rewrites[old.name] == nil && !new.isSet(formerly: old)
      let hasOtherIDs: Bool =
        old.isList && new.isList && old.idKind != nil && old.idKind != new.idKind
      if old.kind != new.kind || isRetargeted || hasOtherIDs {
        add(
          "\(layout.name).\(old.name) is stored as \(old.label), but is now \(new.label)",
          [MigrationRefusal.transformLine(layout.name)])
      }
    }
    if stored.layout.id != layout.id, layout[stored.layout.id] != nil {
      add(
        "The id of \(layout.name) is stored as \(stored.layout.id), but is now \(layout.id)",
        [MigrationRefusal.transformLine(layout.name)])
    }
  }

  /// Adds the cause that a new model's name is taken by a table. That table may be another model's,
  /// whose name differs only in upper and lower case.
  mutating func add(taken name: String, by other: String, isModel: Bool) {
    add(
      "The new model \(name) cannot be stored, since the file has a table named \(other)",
      [
        isModel
          ? "try migrator.rename(model: \(other.debugDescription), to: \(name.debugDescription))"
          : "try migrator.execute(\("ALTER TABLE \(other.quoted) RENAME TO …".debugDescription))"
      ])
  }

  /// A model is new, and the store has rows of one just like it, which the program does not list.
  mutating func add(new name: String, resembling old: String) {
    add(
      """
      \(name) is new, and looks like \(old), whose rows this program would no longer see. If both \
      are meant to stay, list \(old) too. Otherwise say what became of it
      """,
      [
        "try migrator.rename(model: \(old.debugDescription), to: \(name.debugDescription))",
        "try migrator.drop(model: \(old.debugDescription))",
      ])
  }

  func throwIfNeeded(path: String) throws {
    guard !causes.isEmpty else { return }
    throw RosterError(
      .needsMigration,
      (["\(path) needs a migration, and has been left as it was."] + causes).joined(separator: "\n")
    )
  }

  private mutating func add(_ cause: String, _ lines: [String]) {
    causes.append("\(cause). Write:\n    " + lines.joined(separator: "\n  or:\n    "))
  }
}

extension TableLayout {
  /// Whether this model may be `old` under a new name. It must have more than half of the old
  /// properties. One shared property, such as `name`, is enough only if this model has at most two
  /// beside its id.
  func resembles(_ old: TableLayout) -> Bool {
    let mine: [Column] = columns.filter { $0.name != id }
    let theirs: [Column] = old.columns.filter { $0.name != old.id }
    let shared: Int = theirs.count { self[$0.name]?.kind == $0.kind }
    return shared * 2 > theirs.count && (shared > 1 || mine.count <= 2)
  }
}
