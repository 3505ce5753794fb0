import Foundation
import RosterStore
import Testing

private struct Product: Model, Equatable {
  var id = UUID()
  var code: String?
  var price = Decimal.zero
  var isFavorite = false
  static var uniqueKeys: [[PartialKeyPath<Product>]] { [[\.code]] }
}

@Suite struct UpsertTests {
  @Test func noTwoRowsShareAUniqueKeyNilAside() async throws {
    let store = try openStore(Product.self)
    try await store.add(contentsOf: [Product(), Product(), Product(code: "\u{E9}")])
    await expectError(.duplicate, naming: "code") {
      try await store.save(Product(code: "e\u{301}"))
    }
    #expect(try await store.total(Product.self) == 3)
  }

  @Test func anUpsertKeepsLocalFields() async throws {
    let store = try openStore(Product.self)
    let local = Product(code: "a", price: 1, isFavorite: true)
    try await store.add(local)
    let incoming = [
      Product(code: "a", price: 2), Product(code: "b", price: 3), Product(code: "b", price: 4),
    ]
    try await store.upsert(contentsOf: incoming, by: [\.code]) { $0.price = $1.price }
    #expect(
      try await store.fetch(Product.self) == [
        Product(id: local.id, code: "a", price: 2, isFavorite: true),
        Product(id: incoming[1].id, code: "b", price: 4),
      ])
    await expectError(.invalidQuery, naming: "price") {
      try await store.upsert(contentsOf: incoming, by: [\.price]) { _, _ in }
    }
  }

}
