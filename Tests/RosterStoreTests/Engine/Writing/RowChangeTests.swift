import Foundation
import Testing

@testable import RosterStore

/// What follows writes hears of each changed row once, with its values before and after.
@Suite struct RowChangeTests {
  private struct Shelf: Model {
    var id = 0
    var name = ""
  }

  private struct Jar: Model {
    var id = 0
    var shelf: Reference<Shelf>?
    var spare: Reference<Shelf>?
    static var deleteRules: [DeleteRule<Jar>] { [.cascade(\.shelf)] }
  }

  private final class Listener: RowObserver {
    var heard: [String] = []

    func willWrite(_ change: RowChange) {}
    func didRollBack(_ count: Int) { heard.append("rolled back") }

    func didWrite(_ change: RowChange) {
      let sides = [change.old, change.new].map { $0?.map(\.label).joined(separator: " ") ?? "none" }
      heard.append("\(change.table.name) \(change.id.label): \(sides[0]) -> \(sides[1])")
    }
  }

  private func changes(_ body: (StoreTransaction) throws -> Void) throws -> [String] {
    let store = try openStore(Shelf.self, Jar.self)
    try store.writeAndWait {
      try $0.add(contentsOf: [Shelf(id: 1, name: "top"), Shelf(id: 2, name: "low")])
      try $0.add(Jar(id: 8, shelf: Reference(id: 1)))
      try $0.add(Jar(id: 9, spare: Reference(id: 1)))
    }
    let listener = Listener()
    try store.database.writeAndWait { writer in
      try WriteContext(writer.reader).run(observedBy: [listener]) {
        try StoreTransaction.write(in: $0, body)
      }
    }
    withExtendedLifetime(store) {}
    return listener.heard
  }

  @Test func anAddAndAnUpdateEachGiveOneAndAWriteThatChangesNothingNone() throws {
    let heard = try changes { transaction in
      try transaction.add(Shelf(id: 3, name: "new"))
      try transaction.update(Shelf.self, id: 2) { $0.name = "floor" }
      try transaction.save(Shelf(id: 1, name: "top"))
      _ = try? transaction.add(Shelf(id: 1))
    }
    #expect(heard == ["Shelf 3: none -> 3 new", "Shelf 2: 2 low -> 2 floor"])
  }

  @Test func aDeleteGivesOneForEachRowThatItsRulesReach() throws {
    #expect(
      try changes { try $0.delete(Shelf.self, id: 1) } == [
        "Shelf 1: 1 top -> none", "Jar 8: 8 1 nil -> none", "Jar 9: 9 nil 1 -> 9 nil nil",
      ])
  }

  @Test func aCallThatFailsHalfwayIsReportedAsRolledBack() throws {
    let heard = try changes {
      _ = try? $0.add(contentsOf: [Shelf(id: 3, name: "new"), Shelf(id: 1)])
    }
    #expect(heard == ["Shelf 3: none -> 3 new", "rolled back"])
  }
}
