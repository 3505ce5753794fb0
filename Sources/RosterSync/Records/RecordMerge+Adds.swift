import RosterStore

extension RecordMerge {
  /// For a row that this device has added, and whose id another has added too, or has deleted.
  ///
  /// - Parameters:
  ///   - firstValues: What each edited property was added with.
  ///   - isFirstRound: Whether the store has never finished a round. Its adds may then be the app's
  ///     default rows, which the user has deleted long ago.
  mutating func join(
    _ mine: Record, addedWith firstValues: SyncedTable.Values, with theirs: Record,
    isFirstRound: Bool
  ) -> Record {
    guard !mine.isDeleted else { return theirs }
    guard theirs.isDeleted else { return mergeAdds(mine, firstValues, theirs) }
    let isUntouched: Bool = !mine.fields.contains { $1.isEdited && !table.isRank($0) }
    guard isFirstRound, isUntouched else { return RecordMerge.renewing(theirs, as: mine) }
    conflicts.append(Overruled(values: mine.values, properties: []))
    // It needs values in case a row that stays refers to it.
    var tombstone: Record = theirs
    tombstone.fill(from: mine.values)
    return tombstone
  }

  /// A new row in place of a deleted one, with stamps that are later than all of the old one's.
  static func renewing(_ old: Record, as new: Record) -> Record {
    var result: Record = new
    result.saves = old.saves
    result.addedAt = max(new.addedAt, old.addedAt + 1)
    for (name, field) in new.fields {
      result.fields[name]?.stamp = max(field.stamp, (old.fields[name]?.stamp ?? 0) + 1)
    }
    return result
  }

  private mutating func mergeAdds(
    _ mine: Record, _ firstValues: SyncedTable.Values, _ theirs: Record
  ) -> Record {
    mergeFields(of: mine, and: theirs, keepsConflicts: true) { [self] name, myField, theirField in
      let first: SQLValue? = myField.isEdited ? firstValues[name] : myField.value
      var history = FieldHistory(
        base: base(of: name, first: first, mine: myField, theirs: theirField), isMineEdited: true)
      if myField.isEdited != theirField.isEdited {
        history.editor = myField.isEdited ? .mine : .theirs
      }
      return history
    }
  }

  /// What two adds of one id are taken to have started from, in one property.
  private func base(of name: String, first: SQLValue?, mine: Record.Field, theirs: Record.Field)
    -> PropertyVersions.Ancestor
  {
    // Both added the same value, as with a default row.
    if let first {
      let isOrigin: Bool = theirs.isEdited && table.digest(of: first, in: name) == theirs.origin
      if isOrigin || table.isSame(first, theirs.value, in: name) { return .value(first) }
    }
    guard let initial = table.constantDefaults[name] else {
      // `init()` gives a new value each time, such as a date. One that nobody edited gives way.
      if !mine.isEdited { return .value(mine.value ?? .null) }
      return theirs.isEdited ? .forked : .value(theirs.value ?? .null)
    }
    let sides: [Record.Field] = [mine, theirs]
    let areInitial: [Record.Field] = sides.filter { table.isSame($0.value, initial, in: name) }
    if areInitial.contains(where: { !$0.isEdited }) { return .value(initial) }
    // An edit back to the `init()` value is an edit all the same.
    if !areInitial.isEmpty { return .unknown }
    // Both may have added the same other value, which would then count twice.
    let isOriginLost: Bool = sides.contains { $0.origin == Record.Field.unknownOrigin }
    guard isOriginLost, !table.isSame(first, initial, in: name) else { return .value(initial) }
    // If both counters may have begun at one number, take it that they did, and keep each increment.
    guard let first, let count = theirs.value, table.hasCounted(count, from: first, in: name) else {
      return .forked
    }
    return .value(first)
  }
}
