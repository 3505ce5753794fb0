import RosterStore
import TestSupport
import Testing

@MainActor @Suite struct ShiftingKeysTests {
  private struct Seat: Model {
    var id = 0
    var number = 0

    static var uniqueKeys: [[PartialKeyPath<Seat>]] { [[\.number]] }
  }

  /// The last seat is in the way, unless it is moved or deleted too.
  @Test(arguments: ["moved", "deleted", "left"]) func aChainOfKeysIsSavedWholeOrNotAtAll(
    last: String
  )
    async throws
  {
    let store = try openStore(Seat.self)
    try await store.add(contentsOf: (0...50).map { Seat(id: $0, number: $0) })
    let context = EditingContext(store)
    for id in 0...(last == "moved" ? 50 : 49) {
      try await context.update(Seat.self, id: id) { $0.number += 1 }
    }
    if last == "deleted" { context.delete(Seat.self, id: 50) }
    context.add(Seat(id: 99, number: 0))
    let result = await Task { try await context.save() }.result
    let numbers = try await store.fetch(Seat.self).map(\.number)
    if last == "left" {
      #expect(throws: RosterError.self) { try result.get() }
      #expect(numbers == Array(0...50))
    } else {
      #expect(numbers == Array(1...(last == "moved" ? 51 : 50)) + [0])
    }
  }
}
