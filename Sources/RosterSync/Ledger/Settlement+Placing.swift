import RosterStore

/// Decides what the table shows of a record.
///
///     The record is    The row is shown
///     alive            Yes. Its deleted parents are brought back, or else it is set aside
///     cascaded         While all of its parents are
///     deleted          Only until a device that has caught up finds no child that keeps it
extension Settlement {
  mutating func place() throws {
    entry.aside = nil
    entry.cause = nil
    guard let table else {
      if entry.current.isAlive { setAside(.unknownModel, "this app does not sync its model") }
      return
    }
    switch entry.current.state {
    case .absent: break
    case .alive: try placeAlive(in: table)
    case .cascaded where try !isDeleteFinal && hasAllParents(): try show(in: table)
    case .cascaded, .deleted: try placeDeleted(in: table)
    }
  }

  /// Whether the record has its values, and the table shows each of its parents.
  func hasAllParents() throws -> Bool {
    let parents: [String] = parents
    return try entry.current.hasAllValues && !parents.isEmpty && parents.allSatisfy(merger.isShown)
  }

  /// A row that went by a cascade comes back for good once its parents have.
  mutating func reviveIfCascadeIsOff() throws {
    if entry.current.state == .cascaded, try hasAllParents() { revive() }
  }

  /// Has the server forget a deleted row's values.
  mutating func expire() throws {
    try reviveIfCascadeIsOff()
    guard entry.current.isDeleted, entry.expires ?? .max <= merger.now else { return }
    entry.current.state = .deleted
    entry.current.keepsValues = false
  }

  private var parents: [String] {
    table?.parents(of: entry.current.values).filter { $0 != name } ?? []
  }

  private mutating func placeAlive(in table: SyncedTable) throws {
    // A delete that has been called off may name a new property, whose value this device never had.
    entry.current.dropFieldsWithoutValues()
    let missing: [String] = try parents.filter { try !merger.isShown($0) }
    if let lost = try merger.lostAncestor(among: missing, of: name) {
      hiddenTargets = [lost]
      setAside(.parentIsGone, "it belongs to \(lost), which is deleted or set aside")
      return try remove(from: table)
    }
    try show(in: table)
    for parent in missing where try merger.isDeleted(parent) {
      hiddenTargets.append(parent)
      try merger.note(.undecided, for: parent)
    }
  }

  private mutating func placeDeleted(in table: SyncedTable) throws {
    guard row != nil else { return }
    guard isDeleteFinal || !table.mayHaveChildren else {
      return try merger.note(.undecided, for: name)
    }
    try remove(from: table)
    try table.applyLocalDeleteRules(to: id)
    try connection.run(
      "DELETE FROM \(SyncTables.conflicts) WHERE name = ? AND properties <> '[]'", [.text(name)])
  }

  /// Writes the row, without its loose references to deleted rows. The record keeps those, so they
  /// come back if a delete is called off.
  private mutating func show(in table: SyncedTable) throws {
    var values: SyncedTable.Values = entry.current.values
    hiddenTargets = try table.looseTargets(of: values).filter {
      try $0 != name && !merger.isShown($0) && merger.isDeleted($0)
    }
    if !hiddenTargets.isEmpty { values = table.releasing(Set(hiddenTargets), from: values) }
    if let row, table.sharedProperties.allSatisfy({ values[$0] ?? row[$0] == row[$0] }) { return }
    do {
      let (fitted, outdated) = try table.fitted(
        values, id: id, last: lastRow, rank: entry.current.rank(id: id))
      if !outdated.isEmpty { entry.cause = "this version of the app cannot read \(outdated)" }
      // A struct's new property is no news, unless another device might fill it in differently.
      for (name, value) in values
      where fitted[name] != value && table.shares(name) && !outdated.contains(name) {
        entry.current.fields[name]?.value = fitted[name]
        if !value.isNull, !table.fillsStructsAtRandom, entry.shared.fields[name]?.value == value {
          entry.shared.fields[name]?.value = fitted[name]
        }
      }
      if fitted != row { try table.write(fitted, id: id, isNew: row == nil) }
      row = fitted
      entry.addFilledValues(from: fitted, in: table)
    } catch let misfit as Misfit {
      setAside(.unreadable, misfit.reason)
      try remove(from: table)
    }
  }

  private mutating func remove(from table: SyncedTable) throws {
    if row != nil { try table.remove(id) }
    row = nil
  }

  private mutating func setAside(_ reason: SetAsideRow.Reason, _ cause: String) {
    entry.aside = reason
    entry.cause = cause
  }

  func saveWaits(isPending: Bool) throws {
    guard let table else { return }
    var targets = Set<String>(hiddenTargets)
    if entry.current.state == .cascaded || entry.aside == .parentIsGone {
      guard entry.current.hasAllValues else { return }
      targets.formUnion(parents)
    }
    // A parent's delete is sent after its children's, and a row that one of them names has a record.
    if entry.current.isDeleted, isPending {
      for values in [entry.current.values, entry.shared.values] {
        targets.formUnion(table.parents(of: values) + table.looseTargets(of: values))
      }
      targets.remove(name)
    }
    for (target, isFinal) in storedWaits where isFinal || !targets.contains(target) {
      try connection.run(
        "DELETE FROM \(SyncTables.waiting) WHERE name = ? AND target = ?",
        [.text(name), .text(target)])
    }
    for target in targets where storedWaits[target] != false {
      try connection.run(
        "INSERT OR IGNORE INTO \(SyncTables.waiting) VALUES (?, ?, 0)",
        [.text(name), .text(target)])
    }
  }

  /// Puts in doubt the rows that are shown or hidden because of this one.
  func tellRelatives() throws {
    guard let table, table.isReferredTo, entry.current.state != .absent else { return }
    if isRevived { try merger.note(.calledBack, forRowsAwaiting: name) }
    guard row == nil else {
      if !stored.isShown || notes.removal != nil {
        try merger.note(.surroundings, forRowsAwaiting: name)
      }
      return
    }
    if entry.current.isDeleted, !stored.current.isDeleted || stored.isShown {
      try table.note(.surroundings, forChildren: false, of: id)
    }
    if entry.canBeRevived, stored.current.state != .absent, !stored.isShown, !stored.canBeRevived {
      try merger.note(.surroundings, forRowsAwaiting: name)
    }
    if isDeleteFinal {
      try table.note(.undecided, forChildren: true, of: id)
    } else if !entry.canBeRevived {
      try table.note(.surroundings, forChildren: true, of: id)
    } else if try !table.children(of: id, limit: 1).isEmpty {
      try merger.note(.undecided, for: name)
    }
  }
}

extension Entry {
  /// Whether it is deleted, and its values are here or on the server.
  var canBeRevived: Bool {
    current.isDeleted && (current.keepsValues || (!current.fields.isEmpty && current.hasAllValues))
  }
}
