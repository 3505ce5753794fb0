import RosterStore

/// Decides the deletes of rows that may have children. Only a device that has caught up with the
/// server can, since the move or the delete of a child may otherwise be still on its way.
///
/// A row stays if a live row belongs to it, however far down. So the judge first searches all that is
/// below it. If it finds one, it calls off each delete from there up. If not, it removes the row, and
/// its children are judged in turn. Each step looks at one row, so the work can span many
/// transactions. It can also be dropped at any point: a row stays undecided until it is done with.
struct DeleteJudge: Sendable {
  /// The row that is being judged.
  private var root: String?
  /// The rows below it that have yet to be looked at.
  private var unvisited: [String] = []
  /// The row through which each of those, and each visited one, was found.
  private var finders: [String: String] = [:]
  /// The rows below which an earlier search has found nothing alive.
  private var searched: Set<String> = []

  /// False once no delete is undecided.
  mutating func step(with merger: Merger) throws -> Bool {
    guard let root else {
      guard let name = try merger.firstRow(with: .undecided) else { return false }
      try begin(name, with: merger)
      return true
    }
    guard let name = unvisited.popLast() else {
      searched.formUnion(finders.keys)
      searched.remove(root)
      try remove(root, with: merger)
      return true
    }
    // If the server's copy of a child has not been merged, nothing says whether it stays.
    if try merger.scope.leavesOut(name) || merger.isHeld(name) {
      try merger.note(.postponed, for: root)
      try end(root, with: merger)
    } else if try keepsItsParents(name, with: merger) {
      try reviveAncestors(of: name, with: merger)
      try end(root, with: merger)
    } else {
      try findChildren(of: name, with: merger)
    }
    return true
  }

  private mutating func begin(_ name: String, with merger: Merger) throws {
    guard try isToGo(name, with: merger) else {
      try merger.settle(name)
      return try end(name, with: merger)
    }
    guard searched.remove(name) == nil else { return try remove(name, with: merger) }
    root = name
    finders[name] = name
    try findChildren(of: name, with: merger)
  }

  private mutating func findChildren(of name: String, with merger: Merger) throws {
    let parts: (model: String, id: String) = name.modelAndID
    for child in try merger.tables[parts.model]?.children(of: parts.id) ?? []
    where finders[child] == nil {
      finders[child] = name
      unvisited.append(child)
    }
  }

  private func entry(of name: String, with merger: Merger) throws -> Entry {
    try merger.hasNotes(name) ? merger.settle(name) : Entry(name, on: merger.connection)
  }

  private func keepsItsParents(_ name: String, with merger: Merger) throws -> Bool {
    let isWorthKeeping: Bool = merger.tables[name.modelAndID.model]?.deleteWins == false
    return try isWorthKeeping && entry(of: name, with: merger).current.isAlive
      && merger.isShown(name)
  }

  /// Whether it is deleted, or belongs to a row that has gone and does not keep that.
  private func isToGo(_ name: String, with merger: Merger) throws -> Bool {
    let state: Record.RowState = try entry(of: name, with: merger).current.state
    let parts: (model: String, id: String) = name.modelAndID
    guard let table = merger.tables[parts.model],
      state == .cascaded || (state == .alive && table.deleteWins)
    else { return state == .deleted }
    guard let row = try table.values(of: parts.id) else { return state == .cascaded }
    let parents: [String] = table.parents(of: row).filter { $0 != name }
    if parents.isEmpty { return state == .cascaded }
    return try parents.contains {
      try !merger.isShown($0) && (state == .cascaded || merger.isDeleted($0))
    }
  }

  private func reviveAncestors(of name: String, with merger: Merger) throws {
    var child: String = name
    while let parent = finders[child], parent != child {
      // If its values have to be fetched again, it is judged once more when they have come.
      try merger.settle(parent) {
        if $0.entry.current.isDeleted, $0.entry.current.hasAllValues { $0.revive() }
      }
      child = parent
    }
  }

  private mutating func remove(_ name: String, with merger: Merger) throws {
    // The app may have edited it while the search went on.
    if try isToGo(name, with: merger) {
      try merger.settle(name) { settlement in
        settlement.isDeleteFinal = true
        guard settlement.entry.current.isAlive else { return }
        settlement.entry.current.state = .cascaded
        settlement.entry.current.keepsValues = true
      }
    }
    try end(name, with: merger)
  }

  private mutating func end(_ name: String, with merger: Merger) throws {
    try merger.clear(.undecided, of: name)
    root = nil
    unvisited = []
    finders = [:]
  }
}
