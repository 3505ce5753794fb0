import Foundation
import RosterStore
import Testing

struct UniqueKeyTests {
  struct Keyed<Value: Storable & Equatable>: ItemVersion {
    var id = 0
    var key = Value()
    static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.key]] }
  }

  struct Team: Storable, Equatable {
    var names: Set<String> = []
    var scores: [UUID: Set<Int>] = [:]
  }

  /// Equal sets of different capacities list their elements in different orders.
  private func reordered<T>(_ set: Set<T>) -> Set<T> { Set(minimumCapacity: 5000).union(set) }

  private func expectClash<Value: Storable & Equatable>(_ first: Value, _ second: Value)
    async throws
  {
    let store = try openStore(Keyed<Value>.self)
    try await store.add(Keyed(id: 1, key: first))
    await expectError(.duplicate, naming: "key") { try await store.add(Keyed(id: 2, key: second)) }
    #expect(try await store.fetch(Keyed<Value>.self) == [Keyed(id: 1, key: first)])
  }

  @Test func equalSetsClashAtAnyDepth() async throws {
    let names = Set((0..<30).map(String.init))
    try await expectClash(names.union(["\u{E9}"]), reordered(names.union(["e\u{301}"])))
    let scores = (0..<9).map { _ in (UUID(), Set(0..<20)) }
    try await expectClash(
      Team(names: names, scores: Dictionary(uniqueKeysWithValues: scores)),
      Team(
        names: reordered(names),
        scores: Dictionary(uniqueKeysWithValues: scores.reversed()).mapValues(reordered)))
  }

  @Test func aStoreThatHasEqualSetsStillOpensAndRefusesAThird() async throws {
    let app = try Versions()
    try await app.seed(Keyed<Set<String>>())
    try app.sql(#"INSERT INTO Item VALUES (1, '["c","b","a"]'), (2, '["b","a","c"]')"#)
    let store = try app.open(
      [Keyed<Set<String>>.self], [Migration("m") { try $0.execute("UPDATE Item SET id = id") }])
    #expect(try await store.total(Keyed<Set<String>>.self) == 3)
    await expectError(.duplicate) { try await store.add(Keyed(id: 3, key: Set(["a", "b", "c"]))) }
  }

  @MainActor @Test(arguments: [2, 3]) func rowsExchangeTheirKeysInOneSave(count: Int) async throws {
    let store = try openStore(Keyed<Int>.self)
    try await store.add(contentsOf: (0...count).map { Keyed(id: $0, key: $0) })
    let context = EditingContext(store)
    for id in 0..<count {
      try await context.update(Keyed<Int>.self, id: id) { $0.key = (id + 1) % count }
    }
    try await context.save()
    let exchanged = try await store.fetch(Keyed<Int>.self)
    #expect(exchanged.map(\.key) == Array(1..<count) + [0, count])
    for id in 0..<2 { try await context.update(Keyed<Int>.self, id: id) { $0.key = count } }
    await expectError(.duplicate) { try await context.save() }
    #expect(try await store.fetch(Keyed<Int>.self) == exchanged)
  }
}
