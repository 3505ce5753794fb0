import Foundation
import Roster

/// The models of the random runs. Each word, element and increment that is written has a number of
/// its own, its mark, by which the referee finds it again.
enum Notebook {
  struct Folder: Model, Equatable {
    var id = ""
    var title = ""
    var parent: Reference<Folder>?
    var noteCount = 0

    static var deleteRules: [DeleteRule<Folder>] { [.cascade(\.parent)] }
    static var summaries: [ModelSummary<Folder>] { [.count(\.noteCount, of: \Note.folder)] }
  }

  struct Item: Codable, Equatable {
    var id = 0
    var label = ""
  }

  struct Details: Codable, Equatable {
    var city = ""
    var words: Set<Int> = []
    var scores: [String: Int] = [:]
  }

  enum Mood: String, Codable { case calm, glad }

  struct Note: Model, Equatable {
    var id = ""
    var title = ""
    var body = "start\n"
    var items: [Item] = []
    var details = Details()
    /// Each increment is another power of two, so the sum shows which it has, and one that is counted
    /// twice shows as a wrong one.
    var likes = 0
    /// In cents.
    var amount = 0
    var mood = Mood.calm
    /// Neither is ever edited, and the second is the first in capitals.
    var author = ""
    var signature = ""
    var rank = SortRank()
    var folder = Reference<Folder>(id: "")
    var tags: [Reference<Tag>] = []
    var cover: Reference<Tag>?

    static var deleteRules: [DeleteRule<Note>] { [.cascade(\.folder)] }
    static var mergeRules: [MergeRule<Note>] { [.counter(\.likes)] }
  }

  struct Tag: Model, Equatable { var id = "" }

  enum Write {
    case saveFolder(Folder)
    case saveNote(Note)
    case saveTag(Tag)
    case deleteFolder(String)
    case deleteNote(String)
    case deleteTag(String)
  }

  /// All of one device's rows.
  struct Contents: Equatable {
    let folders: [Folder]
    let notes: [Note]
    let tags: [Tag]

    init(folders: [Folder] = [], notes: [Note] = [], tags: [Tag] = []) {
      self.folders = folders.sorted { $0.id < $1.id }
      self.notes = notes.sorted { $0.id < $1.id }
      self.tags = tags.sorted { $0.id < $1.id }
    }

    func has(_ id: String) -> Bool {
      (folders.map(\.id) + notes.map(\.id) + tags.map(\.id)).contains(id)
    }

    var danglingReferences: [String] {
      let ids =
        folders.compactMap(\.parent?.id) + notes.map(\.folder.id) + notes.compactMap(\.cover?.id)
        + notes.flatMap(\.tags).map(\.id)
      return ids.filter { !has($0) }
    }

    /// Each mark, as often as it stands, with its row's id in front.
    var marks: [Mark] {
      folders.map { Mark($0.id, .row) } + tags.map { Mark($0.id, .row) } + notes.flatMap(\.marks)
    }

    /// The plain values, by their row and property.
    var plainValues: [String: String] {
      var values: [String: String] = [:]
      for folder in folders { values.merge(folder.plainValues) { $1 } }
      for note in notes { values.merge(note.plainValues) { $1 } }
      return values
    }
  }
}

struct Mark: Hashable {
  /// An addition is what the app's first version cannot show.
  enum Kind { case row, word, element, addition, tag, increment }

  let row: String
  let kind: Kind
  let text: String

  init(_ row: String, _ kind: Kind, _ text: String = "") {
    (self.row, self.kind, self.text) = (row, kind, text)
  }
}

extension Notebook.Folder {
  var plainValues: [String: String] { ["\(id) title": title] }
}

extension Notebook.Note {
  var plainValues: [String: String] {
    Dictionary(items.map { ("\(id) label \($0.id)", $0.label) }) { $1 }
      .merging(["\(id) title": title, "\(id) city": details.city]) { $1 }
      .merging(["\(id) amount": amount == 0 ? "" : "\(amount)"]) { $1 }
  }

  var marks: [Mark] {
    let elements = items.map { "\($0.id)" } + details.words.map { "\($0)" }
    let additions = Array(details.scores.keys) + (mood == .glad ? ["glad"] : [])
    return [Mark(id, .row)] + additions.map { Mark(id, .addition, $0) }
      + body.split(whereSeparator: \.isWhitespace).map { Mark(id, .word, String($0)) }
      + elements.map { Mark(id, .element, $0) } + tags.map { Mark(id, .tag, $0.id) }
      + (0..<64).filter { likes >> $0 & 1 == 1 }.map { Mark(id, .increment, "\($0)") }
  }
}
