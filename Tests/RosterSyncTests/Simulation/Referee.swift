import Foundation

/// Judges a run by what its people saw and did. It knows nothing of records, and does no merging.
struct Referee {
  /// Whether the server has lost data. Removed marks may then return, and counters fall short.
  var hasLostData = false
  private var written: Set<Mark> = []
  /// Taken out of a row that stayed.
  private var removed: Set<Mark> = []
  /// Shown on a device that then deleted their row, or the tag that they name.
  private var deleted: Set<Mark> = []
  /// Put back by an undo, or on a copy of a store, and so perhaps concurrent with their removal.
  private var writtenAgain: Set<Mark> = []
  /// Unsent when their store was copied.
  private var copied: Set<Mark> = []
  /// Each plain value that was written, and that nobody has knowingly replaced or deleted.
  private var plainValues: Set<[String]> = []
  private var typedValues: Set<[String]> = []
  private var overruled: Set<[String]> = []
  /// The rows in whose text a conflict has kept both versions of a line.
  private var clashingRows: Set<String> = []
  private var editedItems: Set<Mark> = []
  private var greatestLikes: [String: Int] = [:]
  /// A backup's value and an edit that it has not seen do not merge. The later stands whole, and the
  /// other is kept as a conflict.
  private var restoredRows: Set<String> = []
  private var overruledMarks: Set<Mark> = []
  /// Deleted or restored in the app's first version, which does not show their additions.
  private var rowsDeletedUnseen: Set<String> = []

  /// Notes what one write has changed on one device.
  mutating func note(from before: Notebook.Contents, to after: Notebook.Contents) {
    let (old, new) = (Set(before.marks), Set(after.marks))
    for mark in new.subtracting(old) where !written.insert(mark).inserted {
      writtenAgain.insert(mark)
    }
    for mark in old.subtracting(new) {
      let isDeleted = !after.has(mark.row) || (mark.kind == .tag && !after.has(mark.text))
      if isDeleted { deleted.insert(mark) } else { removed.insert(mark) }
    }
    let (oldValues, newValues) = (before.plainValues, after.plainValues)
    // An undo writes an old value again, which is no change unless the new one was sent.
    for (key, value) in newValues where !value.isEmpty && typedValues.insert([key, value]).inserted
    {
      plainValues.insert([key, value])
    }
    for (key, value) in oldValues where value != newValues[key] {
      plainValues.remove([key, value])
    }
  }

  mutating func note(_ conflict: Release.Overruled) {
    overruled.formUnion(conflict.values.map { [$0, $1] })
    overruledMarks.formUnion(conflict.marks)
    if conflict.properties.contains("body") { clashingRows.insert(conflict.row) }
  }

  mutating func note(restored rows: [String]) { restoredRows.formUnion(rows) }

  mutating func note(deletedInFirstVersion rows: [String]) { rowsDeletedUnseen.formUnion(rows) }

  mutating func noteCopy(withUnsent marks: Set<Mark>) { copied.formUnion(marks) }

  /// Notes what a device has with nothing pending.
  mutating func note(settled contents: Notebook.Contents) {
    for note in contents.notes {
      greatestLikes[note.id] = max(greatestLikes[note.id] ?? 0, note.likes)
    }
  }

  /// What is wrong with the rows that all devices have agreed on.
  func faults(in end: Notebook.Contents) -> [String] {
    var faults = end.danglingReferences.map { "A reference to \($0) dangles" }
    let counts = Dictionary(end.marks.map { ($0, 1) }, uniquingKeysWith: +)
    for mark in written.union(counts.keys) where isJudged(mark) {
      let count = counts[mark] ?? 0
      if !written.contains(mark) { faults.append("\(mark) was never written") }
      if count == 0, !mayBeGone(mark) { faults.append("\(mark) is lost") }
      let mayRepeat =
        hasLostData || copied.contains(mark)
        || (mark.kind == .word && clashingRows.contains(mark.row))
      if count > 1, !mayRepeat { faults.append("\(mark) stands \(count) times") }
      if count > 0, removed.contains(mark), !mayRepeat, !mayReturn(mark) {
        faults.append("\(mark) has returned")
      }
    }
    let values = end.plainValues
    for (key, value) in values where !value.isEmpty && !typedValues.contains([key, value]) {
      faults.append("\(key) is \(value), which nobody wrote")
    }
    for note in end.notes where note.signature != note.author.uppercased() {
      faults.append("\(note.id) is signed \(note.signature)")
    }
    for entry in plainValues.subtracting(overruled) where values[entry[0]] != entry[1] {
      faults.append("\(entry) was overwritten with no conflict")
    }
    for note in end.notes where hasLostData && !deleted.contains(Mark(note.id, .row)) {
      let hasDecrement = removed.contains { $0.row == note.id && $0.kind == .increment }
      let gaveWayToBackup =
        restoredRows.contains(note.id)
        && overruledMarks.contains { $0.row == note.id && $0.kind == .increment }
      if note.likes < greatestLikes[note.id] ?? 0, !hasDecrement, !gaveWayToBackup {
        faults.append("\(note.id) has too few likes")
      }
    }
    return faults.sorted()
  }

  private func row(of key: String) -> String { String(key.prefix { $0 != " " }) }

  /// A counter is exact unless the server has lost data, or an increment of it may count twice or
  /// be taken off twice: by a restore, and by an undo on another device.
  private func isJudged(_ mark: Mark) -> Bool {
    guard mark.kind == .increment else { return true }
    let takenOffTwice = restoredRows.contains(mark.row) ? removed.intersection(overruledMarks) : []
    let doubtful = copied.union(takenOffTwice)
    return !hasLostData && !doubtful.contains { $0.row == mark.row && $0.kind == .increment }
  }

  private func mayBeGone(_ mark: Mark) -> Bool {
    if removed.contains(mark) || deleted.contains(mark) { return true }
    if restoredRows.contains(mark.row), overruledMarks.contains(mark) { return true }
    if mark.kind == .tag { return deleted.contains(Mark(mark.text, .row)) }
    return mark.kind == .addition && rowsDeletedUnseen.contains(mark.row)
  }

  /// An element that was edited outlives its removal, and a row may come back from an older copy or a
  /// backup.
  private func mayReturn(_ mark: Mark) -> Bool {
    writtenAgain.contains(mark) || deleted.contains(Mark(mark.row, .row))
      || editedItems.contains(mark) || restoredRows.contains(mark.row)
  }

  mutating func noteEdit(ofItem id: Int, in row: String) {
    editedItems.insert(Mark(row, .element, "\(id)"))
  }
}
