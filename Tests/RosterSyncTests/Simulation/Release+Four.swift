import Roster

/// Four versions of the random runs' app. The last is `Notebook`.
extension Release {
  static let four = [
    Release(Folder.self, First.Memo.self, title: "name"),
    Release(Folder.self, Second.Memo.self, title: "name", migrations: [fill]),
    Release(Folder.self, Third.Note.self, migrations: [fill, rename]),
    Release(Notebook.Folder.self, Notebook.Note.self, migrations: [fill, rename, cents]),
  ]

  private struct Folder: Model {
    var id = ""
    var title = ""
    var parent: Reference<Folder>?

    static var deleteRules: [DeleteRule<Folder>] { [.cascade(\.parent)] }
  }

  private enum First {
    enum Mood: String, Codable { case calm }

    struct Details: Codable {
      var city = ""
      var words: Set<Int> = []
    }

    struct Memo: Model {
      var id = ""
      var name = ""
      var body = "start\n"
      var items: [Notebook.Item] = []
      var details = Details()
      var likes = 0
      var amount = 0
      var mood = Mood.calm
      var author = ""
      var folder = Reference<Folder>(id: "")
      var tags: [Reference<Notebook.Tag>] = []
      var cover: Reference<Notebook.Tag>?

      static var deleteRules: [DeleteRule<Memo>] { [.cascade(\.folder)] }
      static var mergeRules: [MergeRule<Memo>] { [.counter(\.likes)] }
    }
  }

  /// Adds a nested property, an enum case, a rank and a filled property.
  private enum Second {
    struct Memo: Model {
      var id = ""
      var name = ""
      var body = "start\n"
      var items: [Notebook.Item] = []
      var details = Notebook.Details()
      var likes = 0
      var amount = 0
      var mood = Notebook.Mood.calm
      var author = ""
      var signature = ""
      var rank = SortRank()
      var folder = Reference<Folder>(id: "")
      var tags: [Reference<Notebook.Tag>] = []
      var cover: Reference<Notebook.Tag>?

      static var deleteRules: [DeleteRule<Memo>] { [.cascade(\.folder)] }
      static var mergeRules: [MergeRule<Memo>] { [.counter(\.likes)] }
    }
  }

  /// Renames a property and the model.
  private enum Third {
    struct Note: Model {
      var id = ""
      var title = ""
      var body = "start\n"
      var items: [Notebook.Item] = []
      var details = Notebook.Details()
      var likes = 0
      var amount = 0
      var mood = Notebook.Mood.calm
      var author = ""
      var signature = ""
      var rank = SortRank()
      var folder = Reference<Folder>(id: "")
      var tags: [Reference<Notebook.Tag>] = []
      var cover: Reference<Notebook.Tag>?

      static var deleteRules: [DeleteRule<Note>] { [.cascade(\.folder)] }
      static var mergeRules: [MergeRule<Note>] { [.counter(\.likes)] }
    }
  }

  private static let fill = Migration("Sign") {
    struct Old: Model {
      var id = ""
      var author = ""
    }
    struct New: Model {
      var id = ""
      var signature = ""
    }
    try $0.transform("Memo") { (old: Old) in New(id: old.id, signature: old.author.uppercased()) }
  }

  private static let rename = Migration("Rename") {
    try $0.rename(property: "name", to: "title", in: "Memo")
    try $0.rename(model: "Memo", to: "Note")
  }

  private static let cents = Migration("Cents") {
    struct Price: Model {
      var id = ""
      var amount = 0
    }
    try $0.transform("Note") { (old: Price) in Price(id: old.id, amount: old.amount * 100) }
  }
}
