import Foundation

extension TypeChange {
  static var ofScalarsAndCollections: [TypeChange] {
    [
      TypeChange("a value becomes a struct with nothing in it", .refused) {
        ["a", "b"]
      } to: {
        struct V: Storable {}
        return V.self
      },
      TypeChange("a triple becomes a pair", .refused) {
        [[1.0, 2, 3]]
      } to: {
        CGPoint.self
      },
      TypeChange("two keys become one number", .refused) {
        [["1": 1, "01": 2]]
      } to: {
        [Int: Int].self
      },
      TypeChange("two positions exchange their types", .refused) {
        struct V: Storable {
          var first: Int = 0, second: Int8 = 0
          init() {}
          init(_ first: Int) { self.first = first }
          init(from decoder: any Decoder) throws {
            var values = try decoder.unkeyedContainer()
            (first, second) = try (values.decode(Int.self), values.decode(Int8.self))
          }
          func encode(to encoder: any Encoder) throws {
            try [Int(first), Int(second)].encode(to: encoder)
          }
        }
        return [V(1), V(999)]
      } to: {
        struct V: Storable {
          var first: Int8 = 0, second: Int = 0
          init() {}
          init(_ first: Int8) { self.first = first }
          init(from decoder: any Decoder) throws {
            var values = try decoder.unkeyedContainer()
            (first, second) = try (values.decode(Int8.self), values.decode(Int.self))
          }
          func encode(to encoder: any Encoder) throws {
            try [Int(first), Int(second)].encode(to: encoder)
          }
        }
        return V.self
      },
      TypeChange("an integer widens", .opens) {
        [Int8(1), .max]
      } to: {
        Int.self
      },
      TypeChange("an integer narrows, and all fit", .opens) {
        [1, 127]
      } to: {
        Int8.self
      },
      TypeChange("an integer narrows, and one does not fit", .refused) {
        [1, 128]
      } to: {
        Int8.self
      },
      TypeChange("an integer becomes a date", .refused) {
        [1, 2]
      } to: {
        Date.self
      },
      TypeChange("a number becomes text", .refused) {
        [1, 2]
      } to: {
        String.self
      },
      TypeChange("a Double becomes a Float, and keeps its digits", .opens) {
        [0.5, 2.25]
      } to: {
        Float.self
      },
      TypeChange("a Double becomes a Float, and loses digits", .refused) {
        [0.5, Double.pi]
      } to: {
        Float.self
      },
      TypeChange("text becomes a UUID", .refused) {
        [UUID().uuidString, "other"]
      } to: {
        UUID.self
      },
      TypeChange("text becomes an enum with every case", .opens) {
        ["a", "b"]
      } to: {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("text becomes an enum that lacks one", .refused) {
        ["a", "c"]
      } to: {
        enum V: String, Storable {
          case a, b
          init() { self = .a }
        }
        return V.self
      },
      TypeChange("an array becomes a set, with no repeats", .opens) {
        [[1], [2]]
      } to: {
        Set<Int>.self
      },
      TypeChange("an array with repeats becomes a set", .refused) {
        [[1], [2, 2]]
      } to: {
        Set<Int>.self
      },
      TypeChange("elements may no longer be nil", .refused) {
        [[1], [nil, 2]]
      } to: {
        [Int].self
      },
      TypeChange("elements may now be nil", .opens) {
        [[1], [1, 2]]
      } to: {
        [Int?].self
      },
    ]
  }
}
