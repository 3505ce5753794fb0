import RosterStore

/// Merges this device's record of a row with another. It finds each property's base, leaves the
/// values to the store's three-way merge, and decides whether the row stays.
struct RecordMerge {
  /// A version of the row that did not stand whole.
  struct Overruled {
    let values: SyncedTable.Values
    /// Empty if it is the row itself that did not stand.
    let properties: [String]
  }

  let table: SyncedTable
  let id: String
  var conflicts: [Overruled] = []

  /// The other record, with the changes that this device has made since `base`.
  mutating func rebase(_ mine: Record, from base: Record, onto theirs: Record) -> Record {
    guard mine != base else { return theirs }
    let state: Record.RowState = state(of: mine, and: theirs, since: base)
    var result: Record = mergeFields(of: mine, and: theirs, keepsConflicts: state != .deleted) {
      [table] name, myField, theirField in
      let old: Record.Field =
        base.fields[name] ?? Record.Field(stamp: 0, value: table.constantDefaults[name])
      let isMineEdited: Bool = myField.stamp > old.stamp
      let isTheirsEdited: Bool = theirField.stamp > old.stamp
      var ancestor: PropertyVersions.Ancestor = old.value.map { .value($0) } ?? .unknown
      // What a migration or a default wrote is no edit. It gives way to one, or to the server's.
      if !(isMineEdited && isTheirsEdited), !table.isListOfReferences(name) || old.value == nil {
        let isTheirsAsBefore: Bool = table.isSame(theirField.value, old.value, in: name)
        let yielding: Record.Field = isMineEdited || isTheirsAsBefore ? theirField : myField
        ancestor = .value(yielding.value ?? .null)
      }
      return FieldHistory(base: ancestor, isMineEdited: isMineEdited)
    }
    result.state = state
    result.addedAt = max(mine.addedAt, theirs.addedAt)
    result.keepsValues = state == theirs.state ? theirs.keepsValues : mine.keepsValues
    // Where the server has the row as deleted, with no values, no edit needs a new stamp. But an
    // edited value must not pass for the one that the row was added with, should the row come back.
    guard state == theirs.state, state == .deleted, !result.keepsValues else { return result }
    var tombstone: Record = theirs
    for (name, field) in result.fields where field.value != nil {
      tombstone.fields[name]?.value = field.value
      if tombstone.fields[name]?.isEdited == false { tombstone.fields[name]?.origin = field.origin }
    }
    return tombstone
  }

  /// For two records whose histories have forked, as after a server was restored from a backup.
  /// Everything of both is kept.
  mutating func unite(_ mine: Record, _ theirs: Record) -> Record {
    let state: Record.RowState = min(mine.state, theirs.state)
    let goesByStamps: Bool = mine.isOfForm1 && theirs.isOfForm1
    var result: Record = mergeFields(of: mine, and: theirs, keepsConflicts: state != .deleted) {
      _, myField, theirField in
      // A value that is as it was added, or as it was filled in, gives way to an edit.
      guard myField.isEdited == theirField.isEdited || mine.addedAt != theirs.addedAt else {
        let unedited: Record.Field = myField.isEdited ? theirField : myField
        return FieldHistory(base: .value(unedited.value ?? .null), isMineEdited: myField.isEdited)
      }
      return FieldHistory(base: goesByStamps ? .unknown : .forked, isMineEdited: myField.isEdited)
    }
    // To a device that has either record, what the other brings is an edit.
    for (name, field) in result.fields {
      let sides: [Record.Field] = [mine, theirs].compactMap { $0.fields[name] }
      let stamps: [Int64] = sides.map { side in
        // A record that has lost its value had the other's only if they have one stamp.
        let isSame: Bool =
          side.value == nil
          ? field.value == nil || sides.allSatisfy { $0.stamp == side.stamp }
          : table.isSame(side.value, field.value, in: name)
        return isSame ? side.stamp : side.stamp + 1
      }
      result.fields[name]?.stamp = stamps.max() ?? 0
      // A delete that never saw this device's edit has been given the edited value. It must not pass
      // for the one that the row was added with.
      if !field.isEdited, let own = mine.fields[name] { result.fields[name]?.origin = own.origin }
    }
    result.state = state
    result.keepsValues = state != .alive && (mine.keepsValues || theirs.keepsValues)
    result.addedAt = max(mine.addedAt, theirs.addedAt)
    result.saves.merge(mine.saves, uniquingKeysWith: max)
    return result
  }

  /// Whether a person has changed the row since `base`, in a way that calls a delete off. A drag
  /// within one parent does not.
  func isEdited(_ record: Record, since base: Record) -> Bool {
    if record.addedAt > base.addedAt { return true }
    guard !table.deleteWins else { return false }
    return record.fields.contains { name, field in
      let old: Record.Field? = base.fields[name]
      let isDrag: Bool = table.isRank(name) && field.value != .null && old?.value != .null
      return field.stamp > old?.stamp ?? 0 && !isDrag
    }
  }

  /// A delete removes only what its device had seen.
  private func state(of mine: Record, and theirs: Record, since base: Record) -> Record.RowState {
    let deletes: [Record.RowState] = [(mine, theirs), (theirs, mine)].compactMap { one, other in
      let hasDeleted: Bool = one.isDeleted && one.state != base.state
      return hasDeleted && !isEdited(other, since: base) ? one.state : nil
    }
    return deletes.max() ?? min(mine.state, theirs.state)
  }

  /// What a caller of `mergeFields` knows of one property.
  struct FieldHistory {
    let base: PropertyVersions.Ancestor
    /// Whether a change of this device's needs a stamp later than the other record's.
    let isMineEdited: Bool
    /// If only one side has edited the value that it added, that side counts as the later.
    var editor: MergeSide?
  }

  /// The other record with merged fields. `history` is asked about each that both have.
  mutating func mergeFields(
    of mine: Record, and theirs: Record, keepsConflicts: Bool,
    history: (_ name: String, _ mine: Record.Field, _ theirs: Record.Field) -> FieldHistory
  ) -> Record {
    var result: Record = theirs
    result.migrations.merge(mine.migrations) { theirs, _ in theirs }
    var versions: [String: PropertyVersions] = [:]
    var edited: Set<String> = []
    for (name, myField) in mine.fields {
      guard let myValue = myField.value else { continue }
      guard let theirField = theirs.fields[name] else {
        result.fields[name] = myField
        continue
      }
      let known: FieldHistory = history(name, myField, theirField)
      guard let theirValue = theirField.value else {
        // An edit has to be later than the deleted row's, or it would no longer count as one.
        result.fields[name] = myField
        result.fields[name]?.stamp = max(
          myField.stamp, theirField.stamp + (known.isMineEdited ? 1 : 0))
        continue
      }
      let times: (Int64, Int64) =
        known.editor.map { $0 == .mine ? (1, 0) : (0, 1) } ?? (myField.stamp, theirField.stamp)
      versions[name] = PropertyVersions(
        base: known.base, mine: myValue, theirs: theirValue, times: times)
      if known.isMineEdited { edited.insert(name) }
    }

    let (merged, overruled) = table.merge(versions, id: id)
    for (name, value) in merged where !table.isSame(value, versions[name]?.theirs, in: name) {
      guard var field = result.fields[name] else { continue }
      let isEdit: Bool = edited.contains(name)
      if isEdit { field.stamp = max(mine.fields[name]?.stamp ?? 0, field.stamp + 1) }
      if !field.isEdited, isEdit || mine.fields[name]?.isEdited == true {
        field.origin = table.digest(of: field.value, in: name)
      }
      field.value = value
      result.fields[name] = field
    }
    for (side, record) in [(MergeSide.theirs, theirs), (.mine, mine)] where keepsConflicts {
      guard let properties = overruled[side], !properties.isEmpty else { continue }
      conflicts.append(Overruled(values: record.values, properties: properties))
    }
    return result
  }
}
