import Foundation
import Roster

private struct FlatContact: Model {
  var id: Int = 0
  var name: String = ""
  var street: String = ""
  var city: String = ""
  var zip: String = ""
  var floor: Int = 0
}

private struct NestedContact: Model {
  struct Address: Codable {
    var street: String = ""
    var city: String = ""
    var zip: String = ""
    var floor: Int = 0
  }

  var id: Int = 0
  var name: String = ""
  var address: Address = Address()
}

/// Writes of a row with a nested struct, against those of a flat row with the same values.
@MainActor struct Nesting {
  private let size: Int
  private let figures: Figures = .init()
  private let folder: Folder = .init()

  init(size: Int) { self.size = size }

  func run() async throws {
    let store: ModelController = try folder.open(
      "contacts", [FlatContact.self, NestedContact.self])
    var dice = Dice(3)
    var next = 0
    func contacts(_ count: Int) -> (flat: [FlatContact], nested: [NestedContact]) {
      let flat: [FlatContact] = (next..<next + count).map {
        FlatContact(
          id: $0, name: dice.words(length: 14), street: dice.words(length: 20),
          city: dice.words(length: 9), zip: "\(dice.below(99_999))", floor: dice.below(9))
      }
      next += count
      let nested: [NestedContact] = flat.map {
        NestedContact(
          id: $0.id, name: $0.name,
          address: .init(street: $0.street, city: $0.city, zip: $0.zip, floor: $0.floor))
      }
      return (flat, nested)
    }
    let count: Int = min(size, 10_000)
    for round in 0..<10 {
      let (flat, nested): ([FlatContact], [NestedContact]) = contacts(200)
      for (flat, nested) in zip(flat, nested) {
        try await figures.time("add flat") { try await store.add(flat) }
        try await figures.time("add nested") { try await store.add(nested) }
        try await figures.time("edit flat") {
          try await store.update(FlatContact.self, id: flat.id) { $0.street += "\(round)" }
        }
        try await figures.time("edit nested") {
          try await store.update(NestedContact.self, id: nested.id) {
            $0.address.street += "\(round)"
          }
        }
      }
      let (flatRun, nestedRun): ([FlatContact], [NestedContact]) = contacts(count / 10)
      try await figures.time("run flat") {
        try await store.write { for contact in flatRun { try $0.save(contact) } }
      }
      try await figures.time("run nested") {
        try await store.write { for contact in nestedRun { try $0.save(contact) } }
      }
      let many: (flat: [FlatContact], nested: [NestedContact]) = contacts(count)
      try await figures.time("many flat") { try await store.add(contentsOf: many.flat) }
      try await figures.time("many nested") { try await store.add(contentsOf: many.nested) }
    }
    try await store.close()
    printTable(
      ["A row with a nested struct", "Nested", "Flat", "Ratio (target)"],
      [
        ("Add one", "add"), ("Edit one", "edit"),
        ("Save \((count / 10).formatted()) in one write", "run"),
        ("Add \(count.formatted())", "many"),
      ].map {
        figures.comparison($0, "\($1) nested", over: "\($1) flat", most: 2)
      })
  }
}
