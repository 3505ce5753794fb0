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

  mutating func note(overruled values: [String: String], properties: [String], of row: String) {
    overruled.formUnion(values.map { [$0, $1] })
    if properties.contains("body") { clashingRows.insert(row) }
  }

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
      let namesDeletedTag = mark.kind == .tag && deleted.contains(Mark(mark.text, .row))
      if !written.contains(mark) { faults.append("\(mark) was never written") }
      if count == 0, !removed.contains(mark), !deleted.contains(mark), !namesDeletedTag {
        faults.append("\(mark) is lost")
      }
      let mayRepeat =
        hasLostData || copied.contains(mark)
        || (mark.kind == .word && clashingRows.contains(mark.row))
      if count > 1, !mayRepeat { faults.append("\(mark) stands \(count) times") }
      if count > 0, removed.contains(mark), !mayRepeat, !mayReturn(mark) {
        faults.append("\(mark) has returned")
      }
    }
    let values = end.plainValues
    for entry in plainValues.subtracting(overruled) where values[entry[0]] != entry[1] {
      faults.append("\(entry) was overwritten with no conflict")
    }
    for note in end.notes where hasLostData && !deleted.contains(Mark(note.id, .row)) {
      let hasDecrement = removed.contains { $0.row == note.id && $0.kind == .increment }
      if note.likes < greatestLikes[note.id] ?? 0, !hasDecrement {
        faults.append("\(note.id) has too few likes")
      }
    }
    return faults.sorted()
  }

  private func row(of key: String) -> String { String(key.prefix { $0 != " " }) }

  /// A counter is exact unless an increment of it may count twice, or the server has lost data.
  private func isJudged(_ mark: Mark) -> Bool {
    mark.kind != .increment
      || !(hasLostData || copied.contains { $0.row == mark.row && $0.kind == .increment })
  }

  /// An element that was edited outlives its removal, and a row may come back from an older copy.
  private func mayReturn(_ mark: Mark) -> Bool {
    writtenAgain.contains(mark) || deleted.contains(Mark(mark.row, .row))
      || editedItems.contains(mark)
  }

  mutating func noteEdit(ofItem id: Int, in row: String) {
    editedItems.insert(Mark(row, .element, "\(id)"))
  }
}
