import Foundation
import Roster
import TestSupport

/// Makes the random edits of a run, on whichever device it is handed.
struct Person {
  typealias Note = Notebook.Note
  typealias Folder = Notebook.Folder
  typealias Tag = Notebook.Tag

  var random: SeededRandom
  private var marks = 0
  private var increments = 0
  /// The row and the id of the item that the last edit has relabelled.
  private(set) var editedItem: (row: String, id: Int)?

  /// Half of a run's changes are of a few kinds, so that both sides often change one property.
  private let favourites: Range<Int>

  init(seed: Int) {
    random = SeededRandom(seed: seed)
    favourites = random.pick([0..<7, 7..<12, 12..<16, 16..<25])
  }

  /// Most edits go to the first few notes, so that they meet.
  mutating func edit(_ all: Notebook.Contents) -> Notebook.Write {
    marks += 1
    editedItem = nil
    let folder = all.folders.randomElement(using: &random)
    let other = all.folders.randomElement(using: &random)
    let note = all.notes.prefix(random.pick([1, 2, 99])).randomElement(using: &random)
    let tag = all.tags.randomElement(using: &random)
    switch (random.below(40), folder, note) {
    case (0, let folder?, _): return .deleteFolder(folder.id)
    case (1, _, let note?): return .deleteNote(note.id)
    case (2, _, _): return .deleteTag(tag?.id ?? "")
    case (3, var folder?, _):
      folder.title = "t\(marks)"
      return .saveFolder(folder)
    case (4, var folder?, _):
      folder.parent = random.below(3) == 0 ? nil : other.map { Reference($0) }
      return .saveFolder(folder)
    case (5, _, _), (_, nil, _):
      let parent = random.below(2) == 0 ? nil : folder.map { Reference($0) }
      return .saveFolder(Folder(id: "f\(1000 + marks)", title: "t\(marks)", parent: parent))
    case (6, _, _): return .saveTag(Tag(id: "g\(1000 + marks)"))
    case (7...8, let folder?, _), (_, let folder?, nil):
      return .saveNote(
        Note(
          id: "n\(1000 + marks)", title: "t\(marks)", amount: marks * 100, author: "a\(marks)",
          signature: "A\(marks)", folder: Reference(folder)))
    case (_, let folder?, var note?):
      change(&note, folder: folder, tag: tag)
      return .saveNote(note)
    }
  }

  private mutating func change(_ note: inout Note, folder: Folder, tag: Tag?) {
    var words = note.body.replacing("\n", with: " \n ").split(separator: " ").map(String.init)
    let place = random.below(words.count)
    let item = note.items.indices.randomElement(using: &random)
    switch Int.random(in: random.pick([favourites, 0..<25]), using: &random) {
    case 0...2: words.insert("w\(marks)", at: place)
    case 3...4: words += ["w\(marks)", "\n"]
    case 5: if words[place] != "\n" { words.remove(at: place) }
    case 6: words.insert("\n", at: place)
    case 7...8: note.items.insert(.init(id: marks), at: random.below(note.items.count + 1))
    case 9: if let item { note.items.remove(at: item) }
    case 10:
      guard let item else { break }
      note.items[item].label = "t\(marks)"
      editedItem = (note.id, note.items[item].id)
    case 11: note.items.shuffle(using: &random)
    case 12: note.details.words.insert(marks)
    case 13:
      note.details.words.subtract(note.details.words.sorted().prefix(1))
      if let key = note.details.scores.keys.min() { note.details.scores[key] = nil }
    case 14: note.details.scores["k\(marks)"] = marks
    case 15: note.details.city = "t\(marks)"
    case 16: note.title = "t\(marks)"
    case 17...18:
      // The bits between are to catch a carry.
      increments += 1
      if increments < 30 { note.likes += 1 << (2 * increments) }
    case 19: note.folder = Reference(folder)
    case 20: note.rank = SortRank()
    case 21...22: note.amount = marks * 100
    case 23: note.mood = .glad
    default:
      note.cover = tag.map { Reference($0) }
      if let cover = note.cover, !note.tags.contains(cover) { note.tags.append(cover) }
    }
    note.body = words.joined(separator: " ").replacing(" \n", with: "\n").replacing(
      "\n ", with: "\n")
  }
}
