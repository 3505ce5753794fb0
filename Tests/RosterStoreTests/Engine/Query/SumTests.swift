import Foundation
import Testing

@testable import RosterStore

private struct Product: Model {
  var id = UUID()
  var price = Decimal.zero
  var stock: Int?
  var value: Decimal { price * Decimal(stock ?? 0) }
}

private struct Counter: Model {
  var id = 0
  var small: Int8 = 7
  var large: UInt64 = 0
  var label = ""
}

@Suite struct SumTests {
  @Test func sumsAndExtremesAreExact() async throws {
    let store = try openStore(Product.self)
    #expect(try await store.sum(of: \Product.price) == 0)
    #expect(try await store.maximum(of: \Product.price) == nil)
    let prices = ["0.1", "0.2", "9", "10000000000000000000.000000001"].map { Decimal(string: $0)! }
    try await store.add(
      contentsOf: zip(prices, [2, nil, -3, 1]).map { Product(price: $0, stock: $1) })
    let cheap = Filter<Product>(#Predicate { $0.price < 10 })
    #expect(try await store.sum(of: \Product.price) == prices.reduce(0, +))
    #expect(try await store.sum(of: \.value, where: cheap) == Decimal(string: "-26.8"))
    #expect(try await store.maximum(of: \.price, where: cheap) == 9)
    #expect(try await store.minimum(of: \Product.stock) == -3)
    #expect(try await store.sum(of: \Product.stock) == 0)
    try await store.add(contentsOf: [Product(stock: .max), Product(stock: 1)])
    await expectError(.invalidValue, naming: "too large") {
      try await store.sum(of: \Product.stock)
    }
  }

  private func counters(_ rows: String) throws -> ModelController {
    let store = try openStore(Counter.self)
    try Connection(path: store.database.file.url.path)
      .execute("INSERT INTO Counter (id, small, large, label) VALUES \(rows)")
    return store
  }

  /// Swift would decode the row whose value is nil, and stumble over its price.
  @Test func anIntegerSumDecodesNoRow() async throws {
    let store = try openStore(Product.self)
    try await store.add(contentsOf: [Product(stock: 4), Product(), Product(stock: 5)])
    try Connection(path: store.database.file.url.path).execute("UPDATE Product SET price = 'x'")
    #expect(try await store.sum(of: \Product.stock) == 9)
    #expect(try await store.sum(of: \Product.stock, where: .nothing) == 0)
  }

  @Test func aRequiredValueLeftNullCountsAsItsDefault() async throws {
    let store = try counters("(1, NULL, 0, ''), (2, 1, 0, '')")
    #expect(try await store.sum(of: \Counter.small) == 8)
  }

  @Test(arguments: ["128", "-129", "1.5", "'many'", "x'01'"])
  func aValueThatDoesNotFitIsNamedAndNotCounted(value: String) async throws {
    let store = try counters("(1, -100, 0, ''), (2, \(value), 0, ''), (3, 100, 0, '')")
    await expectError(.undecodable, naming: "id 2", "small") {
      try await store.sum(of: \Counter.small)
    }
  }

  @Test func theLimitIsThePropertysOwnTypeAndNotSQLites() async throws {
    let store = try counters("(1, 127, \(Int64.max), ''), (2, 1, 5, '')")
    await expectError(.invalidValue, naming: "too large for Int8") {
      try await store.sum(of: \Counter.small)
    }
    let sum = try await store.write { transaction in
      try transaction.add(Counter(id: 3, large: 1))
      return try transaction.sum(of: \Counter.large)
    }
    #expect(sum == UInt64(Int64.max) + 6)
    #expect(try await store.total(Counter.self) == 3)
  }
}
