import Foundation

extension TypeChange {
  static var ofEnums: [TypeChange] {
    [
      TypeChange("an enum becomes text", .opens) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        String.self
      },
      TypeChange("a raw-value struct becomes an enum that lacks a value", .refused) {
        struct V: RawRepresentable, Storable {
          var rawValue = ""
          init() {}
          init(rawValue: String) { self.rawValue = rawValue }
        }
        return [V(rawValue: "a"), V(rawValue: "z")]
      } to: {
        enum V: String, Storable {
          case a
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("an option set gets a narrower raw value", .refused) {
        struct V: OptionSet, Storable { let rawValue: Int }
        return [V(rawValue: 1), V(rawValue: 300)]
      } to: {
        struct V: OptionSet, Storable { let rawValue: UInt8 }
        return V.self
      },
      TypeChange("a case is added", .opens) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: String, Storable {
          case a, c, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("a stored case is removed", .refused) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: String, Storable {
          case a
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("an unused case is removed", .opens) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a]
      } to: {
        enum V: String, Storable {
          case a
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("a case is renamed", .refused) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: String, Storable {
          case a, c
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("a renamed case keeps its raw value", .opens) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: String, Storable {
          case a
          case c = "b"
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("a numbered case is removed", .refused) {
        enum V: Int, Storable {
          case a, b, c
          init() { self = .a }
        }
        return [V.a, .c]
      } to: {
        enum V: Int, Storable {
          case a, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("raw values change their type", .refused) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: Int, Storable {
          case a, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("an enum loses its raw values", .refused) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: Storable {
          case a, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("a case that is gone is read as unknown", .opens, keepsJSON: false) {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return [V.a, .b]
      } to: {
        enum V: String, Storable {
          case a, unknown
          init() { self = .a }
          init(from decoder: any Decoder) throws {
            self = try V(rawValue: String(from: decoder)) ?? .unknown
          }
        }
        return V.self
      },
      TypeChange("a case that is a key is removed", .refused) {
        enum Key: String, Storable, CodingKeyRepresentable {
          case a, b
          init() { self = .a }
        }
        return [[Key.a: 1], [.b: 2]]
      } to: {
        enum Key: String, Storable, CodingKeyRepresentable {
          case a
          init() { self = .a }
        }
        return [Key: Int].self
      },
      TypeChange("a case with a payload is added", .opens) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          case box(Int)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a case with a payload is removed", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a case with a payload is renamed", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case stroke(length: Double, label: String?)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a payload gets a required field", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?, width: Int)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a payload gets an optional field", .opens) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?, width: Int?)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a payload loses a field", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Double)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("an optional field of a payload is renamed", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Double, name: String?)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a field of a payload changes its type", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot
          case line(length: Date, label: String?)
          init() { self = .dot }
        }
        return V.self
      },
      TypeChange("a bare case gets a payload", .refused) {
        enum V: Storable {
          case dot
          case line(length: Double, label: String?)
          init() { self = .dot }
        }
        return [V.dot, .line(length: 1, label: nil), .line(length: 2, label: "x")]
      } to: {
        enum V: Storable {
          case dot(size: Int)
          case line(length: Double, label: String?)
          init() { self = .dot(size: 0) }
        }
        return V.self
      },
      TypeChange("a hand-coded enum loses a case", .refused) {
        enum V: Storable {
          case text(String)
          case link(String)
          init() { self = .text("") }
          init(from decoder: any Decoder) throws {
            let values = try [String: String](from: decoder)
            switch values["type"] {
            case "text": self = .text(values["value"] ?? "")
            case "link": self = .link(values["value"] ?? "")
            default: throw CancellationError()
            }
          }
          func encode(to encoder: any Encoder) throws {
            switch self {
            case .text(let value): try ["type": "text", "value": value].encode(to: encoder)
            case .link(let value): try ["type": "link", "value": value].encode(to: encoder)
            }
          }
        }
        return [V.text("a"), .link("b")]
      } to: {
        enum V: Storable {
          case text(String)
          init() { self = .text("") }
          init(from decoder: any Decoder) throws {
            let values = try [String: String](from: decoder)
            switch values["type"] {
            case "text": self = .text(values["value"] ?? "")
            default: throw CancellationError()
            }
          }
          func encode(to encoder: any Encoder) throws {
            switch self {
            case .text(let value): try ["type": "text", "value": value].encode(to: encoder)
            }
          }
        }
        return V.self
      },
      TypeChange("any JSON stays as it is", .opens) {
        [JSONValue.number(1), .text("nan"), .object(["a": .array([.null, .flag(true)])])]
      } to: {
        JSONValue.self
      },
      TypeChange("any JSON becomes a struct", .refused) {
        [JSONValue.object(["a": .text("1")]), .object(["b": .number(2)])]
      } to: {
        struct V: Storable {
          var a: String?
        }
        return V.self
      },
    ]
  }
}
