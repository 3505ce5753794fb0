import Foundation
import Roster
import Testing

@Suite struct ModelsAndQueriesSamples {
  struct Product: Model {
    var id = UUID()
    var code: String?
    var name = ""
    var price = Decimal.zero
    var isFavorite = false

    static var uniqueKeys: [[PartialKeyPath<Product>]] { [[\.code]] }
    static var indexes: [[Sort<Product>]] { [[.descending(\.price)]] }
  }

  func open() async throws -> ModelController {
    let models = try await ModelController(.named("Shop"), models: [Product.self])
    return models
  }

  @Test func aStaleSaveUndoesLaterWritesUnlessItSaysWhereItStarted() async throws {
    let models = try await ModelController(.temporary, models: [Product.self])
    let kettle = Product(name: "Kettle", price: 30)
    try await models.add(kettle)
    try await models.update(Product.self, id: kettle.id) { $0.price = 25 }
    try await models.delete(kettle)

    try await models.save(kettle)
    #expect(try await models.fetch(Product.self).map(\.price) == [30])
    try await models.update(Product.self, id: kettle.id) { $0.price = 25 }

    var edited = kettle
    edited.name = "Tea kettle"
    try await models.save(edited, changedFrom: kettle)  // leaves the price as it is stored

    #expect(
      try await models.fetch(Product.self).map { "\($0.name) \($0.price)" } == ["Tea kettle 25"])
  }

  @Test func textIsSortedAsThePageSays() async throws {
    let models = try await ModelController(.temporary, models: [Product.self])
    let names = ["Älg", "item 2", "item 10", "Lima", "Łódź", "london", "Zorn"]
    try await models.add(contentsOf: names.reversed().map { Product(name: $0) })
    #expect(try await models.fetch(Product.self, sort: [.ascending(\.name)]).map(\.name) == names)
    let swedish = try await models.fetch(
      Product.self, sort: [.ascending(\.name, locale: Locale(identifier: "sv"))])
    #expect(swedish.suffix(2).map(\.name) == ["Zorn", "Älg"])
  }

  @Test func writesMergesAndFinds() async throws {
    let models = try await ModelController(.temporary, models: [Product.self])
    try await models.add(Product(code: "a", price: 1, isFavorite: true))
    let downloaded = [Product(code: "a", name: "Pan", price: 12)]
    try await models.write { transaction in
      try transaction.delete(Product.self, where: #Predicate { $0.price == 0 })
      try transaction.add(Product(name: "Kettle", price: 30))
    }
    try await models.upsert(contentsOf: downloaded, by: [\.code]) { stored, incoming in
      stored.name = incoming.name
      stored.price = incoming.price
    }
    let favorites = Filter<Product>(#Predicate { $0.isFavorite })
    let dearest = try await models.fetch(
      Product.self, where: favorites, sort: [.descending(\.price)], limit: 3)
    let others = try await models.total(Product.self, where: !favorites)
    let worth = try await models.sum(of: \.price, where: favorites)
    #expect(dearest.map(\.name) == ["Pan"] && others == 1 && worth == 12)
  }

  func follow(_ models: ModelController, showBadge: (Int) -> Void) async throws {
    for try await count in models.values({ try $0.total(Product.self) }) {
      showBadge(count)
    }
  }
}
