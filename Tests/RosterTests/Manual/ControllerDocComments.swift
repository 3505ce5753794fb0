import Foundation
import Roster
import TestSupport
import Testing

// The examples in the controller's doc comments, other than those that the manual has too.
struct ControllerDocComments {
  typealias Product = ModelsAndQueriesSamples.Product

  @Test func aRowIsAddedChangedAndDeleted() async throws {
    let scratch = try Scratch()
    let url = scratch["store"]
    let models = try await ModelController(.file(url), models: [Product.self])

    let kettle = Product(name: "Kettle", price: 30)
    try await models.add(kettle)

    var edited = kettle
    edited.price = 25
    try await models.save(edited)

    try await models.update(Product.self, id: kettle.id) { $0.isFavorite = true }

    let product = try await models.fetch(Product.self, id: kettle.id)
    #expect(product?.price == edited.price)
    #expect(product?.isFavorite == true)

    do {
      var edited = kettle
      edited.price = 25
      try await models.save(edited, changedFrom: kettle)
    }
    #expect(try await models.fetch(Product.self, id: kettle.id)?.isFavorite == true)

    try await models.delete(Product.self, id: kettle.id)
    #expect(try await models.total(Product.self) == 0)
    try await models.close()
    withExtendedLifetime(scratch) {}
  }

  @Test func rowsAreCountedSummedAndDeletedByAFilter() async throws {
    let models = try await ModelController(.temporary, models: [Product.self])
    try await models.add(Product(name: "Kettle", price: 30, isFavorite: true))
    try await models.add(Product(name: "Pan", price: 12))
    try await models.add(Product(name: "Leaflet"))

    let favorites = Filter<Product>(#Predicate { $0.isFavorite })
    let count = try await models.total(Product.self, where: favorites)
    #expect(count == 1)

    let worth = try await models.sum(of: \Product.price)
    #expect(worth == 42)

    let free = Filter<Product>(#Predicate { $0.price == 0 })
    let removed = try await models.delete(Product.self, where: free)
    #expect(removed == 1)
  }

  @Test func oneReadGivesTwoResults() async throws {
    let models = try await ModelController(.temporary, models: [Product.self])
    try await models.add(Product(name: "Kettle", price: 30))

    let (count, worth) = try await models.read { transaction in
      (try transaction.total(Product.self), try transaction.sum(of: \Product.price))
    }
    #expect(count == 1)
    #expect(worth == 30)
  }
}
