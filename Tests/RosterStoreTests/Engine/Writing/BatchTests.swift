import Testing

@testable import RosterStore

/// A long array is encoded in runs, on another thread than the one that inserts it.
struct BatchTests {
  struct Dose: Model, Equatable {
    var id = 0
    var amount = Positive()
  }

  struct Positive: Codable, Equatable {
    var value = 1
  }

  let app: Versions
  let store: ModelController

  init() throws {
    app = try Versions()
    store = try app.open([Dose.self])
  }

  func doses(_ count: Int) -> [Dose] {
    (0..<count).map { Dose(id: $0, amount: Positive(value: $0 + 1)) }
  }

  @Test(arguments: [0, 1, 256, 257, 512, 513, 1000])
  func everyRowIsStored(count: Int) async throws {
    try await store.add(contentsOf: doses(count))
    #expect(try await store.fetch(Dose.self) == doses(count))
  }

  @Test(arguments: [0, 255, 256, 999])
  func aRowThatWouldNotComeBackFailsThemAll(position: Int) async throws {
    var batch = doses(1000)
    batch[position].amount.value = -1
    let error = await #expect(throws: RosterError.self) {
      try await store.add(contentsOf: batch)
    }
    #expect(error?.code == .invalidValue)
    #expect(error?.description.contains("id \(position) ") == true)
    #expect(try await store.total(Dose.self) == 0)
  }

  @Test func aDuplicateInALaterRunFailsThemAll() async throws {
    var batch = doses(1000)
    batch[600].id = 3
    let error = await #expect(throws: RosterError.self) {
      try await store.add(contentsOf: batch)
    }
    #expect(error?.code == .duplicate)
    #expect(try await store.total(Dose.self) == 0)
  }

  @Test func aLazySequenceSeesTheRowsThatItHasAdded() async throws {
    try await store.write { transaction in
      try transaction.add(
        contentsOf: (0..<600).lazy.map { _ in Dose(id: (try? transaction.total(Dose.self)) ?? 0) })
    }
    #expect(try await store.fetch(Dose.self).map(\.id) == Array(0..<600))
  }
}

extension BatchTests.Positive {
  init(from decoder: any Decoder) throws {
    value = try decoder.container(keyedBy: CodingKeys.self).decode(Int.self, forKey: .value)
    guard value > 0 else { throw Misfit() }
  }
}
