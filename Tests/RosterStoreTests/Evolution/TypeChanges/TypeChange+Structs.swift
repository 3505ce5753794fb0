import Foundation

extension TypeChange {
  static var ofStructs: [TypeChange] {
    [
      TypeChange("nothing changes", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return V.self
      },
      TypeChange("properties change places", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var note: String?
          var title = ""
        }
        return V.self
      },
      TypeChange("an optional is renamed", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var comment: String?
        }
        return V.self
      },
      TypeChange("a required property is renamed", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var name = ""
          var note: String?
        }
        return V.self
      },
      TypeChange("a rename keeps its coding key", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var name = ""
          var note: String?
          enum CodingKeys: String, CodingKey {
            case name = "title"
            case note
          }
        }
        return V.self
      },
      TypeChange("a coding key changes", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
          enum CodingKeys: String, CodingKey {
            case title
            case note = "the_note"
          }
        }
        return V.self
      },
      TypeChange("a property with data is removed", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
        }
        return V.self
      },
      TypeChange("a property with no data is removed", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a")]
      } to: {
        struct V: Storable {
          var title = ""
        }
        return V.self
      },
      TypeChange("a property leaves the coding keys", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
          enum CodingKeys: CodingKey { case title }
        }
        return V.self
      },
      TypeChange("an optional is added", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
          var due: Date?
        }
        return V.self
      },
      TypeChange("an optional with a value is added", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
          var count: Int? = 3
        }
        return V.self
      },
      TypeChange("a required property is added", .opensIfFilled) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: String?
          var done = false
        }
        return V.self
      },
      TypeChange("an optional that is nil becomes required", .opensIfFilled) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note = "none"
        }
        return V.self
      },
      TypeChange("an optional that is never nil becomes required", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(note: "x")]
      } to: {
        struct V: Storable {
          var title = ""
          var note = ""
        }
        return V.self
      },
      TypeChange("a required property becomes optional", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title: String?
          var note: String?
        }
        return V.self
      },
      TypeChange("an optional changes its type", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: Int?
        }
        return V.self
      },
      TypeChange("a property becomes an array", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct V: Storable {
          var title = ""
          var note: [String]?
        }
        return V.self
      },
      TypeChange("a property moves into a struct", .refused) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        struct Inner: Storable {
          var note: String?
        }
        struct V: Storable {
          var title = ""
          var inner: Inner?
        }
        return V.self
      },
      TypeChange("a struct becomes a class", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        final class V: Storable {
          let title: String
          let note: String?
          init() { (title, note) = ("", nil) }
        }
        return V.self
      },
      TypeChange("a struct of text becomes a dictionary", .opens) {
        struct V: Storable {
          var title = ""
          var note: String?
        }
        return [V(title: "a"), V(title: "b", note: "kept")]
      } to: {
        [String: String].self
      },
      TypeChange("a dictionary becomes a struct with fewer keys", .refused) {
        [["a": "1"], ["a": "2", "b": "3"]]
      } to: {
        struct V: Storable {
          var a: String?
        }
        return V.self
      },
      TypeChange("a dictionary becomes a struct with every key", .opens) {
        [["a": "1"], ["a": "2", "b": "3"]]
      } to: {
        struct V: Storable {
          var a: String?
          var b: String?
        }
        return V.self
      },
      TypeChange("text keys become numbers", .refused) {
        [["1": 1], ["one": 1]]
      } to: {
        [Int: Int].self
      },
      TypeChange("a dictionary gets another type of value", .refused) {
        [["a": 1]]
      } to: {
        [String: String].self
      },
      TypeChange("one use of a struct gets a narrower one", .refused) {
        struct Address: Storable {
          var city = ""
          var zip: String?
        }
        struct V: Storable {
          var home = Address()
          var work = Address()
        }
        return [V(home: Address(zip: "1")), V(work: Address(zip: "2"))]
      } to: {
        struct Address: Storable {
          var city = ""
          var zip: String?
        }
        struct Office: Storable {
          var city = ""
        }
        struct V: Storable {
          var home = Address()
          var work = Office()
        }
        return V.self
      },
      TypeChange("a property of a recursive type is renamed", .refused) {
        struct V: Storable {
          var note: String?
          var parts: [V] = []
        }
        return [V(parts: [V(parts: [V(note: "deep")])])]
      } to: {
        struct V: Storable {
          var text: String?
          var parts: [V] = []
        }
        return V.self
      },
    ]
  }
}
