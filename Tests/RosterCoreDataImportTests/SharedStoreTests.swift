import Foundation
import RosterCoreDataImport
import RosterStore
import TestSupport
import Testing

@Suite(.enabled(if: sharedData("cars") != nil, "The stores in ../shared/data are absent."))
struct SharedStoreTests {
  struct Person: Model {
    var id = UUID()
    var firstName = ""
    var cars: [Reference<Car>] = []
  }

  struct Car: Model, Equatable {
    var id = UUID()
    var numberPlate = ""
    var isLimitedEdition = false
    var owner: Reference<Person>?
  }

  struct Color: Model {
    var id = 0
    var hex = ""
  }

  struct Post: Model {
    var id = UUID()
    var date = Date.distantPast
    var color: Reference<Color>?
  }

  struct Bookmark: Model {
    var id = ""
    var parent: Reference<Bookmark>?
    var children: [Reference<Bookmark>] = []
    var favorites: [Reference<Bookmark>] = []
    var favoriteFolders: [Reference<Bookmark>] = []
  }

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  /// A writable copy, with or without the model that Core Data cached in it.
  private func copy(_ name: String, hasModel: Bool = true) throws -> URL {
    let folder = try #require(sharedData(name))
    for file in try FileManager.default.contentsOfDirectory(atPath: folder.path) {
      try Data(contentsOf: folder.appending(path: file)).write(to: scratch[file])
    }
    if !hasModel { try shell(scratch["\(name).sqlite"], "DROP TABLE Z_MODELCACHE") }
    return scratch["\(name).sqlite"]
  }

  @Test(arguments: [true, false]) func carsComeWithTheirSubEntitiesAndOwners(hasModel: Bool)
    async throws
  {
    let url = try copy("cars", hasModel: hasModel)
    let models = try openStore(Person.self, Car.self)
    let entities = [EntityMapping("Car", to: Car.self), EntityMapping("Person", to: Person.self)]
    let report = try await models.importCoreData(from: url, entities: entities)
    #expect(report.rows == ["Car": 125, "Person": 20])
    #expect(report.leftBehind.contains(hasModel ? "Person.lastName" : "Person.lastname"))
    #expect(!report.leftBehind.contains("Car.owner"))
    let cars = try await models.fetch(Car.self)
    let id = try #require(UUID(uuidString: "1B650184-A237-47D0-A6C3-5A7605BABAD0"))
    #expect(cars.count { $0.owner != nil } == 118)
    #expect(cars.count { $0.owner?.id == id } == 100)
    #expect(try await models.fetch(Person.self, id: id)?.cars.count == 100)

    #expect(try await models.importCoreData(from: url, entities: entities).alreadyStored == 145)
    #expect(try await models.fetch(Car.self) == cars)
  }

  @Test func aSubEntityCanBeTakenAlone() async throws {
    let report = try await openStore(Person.self, Car.self).importCoreData(
      from: copy("cars"),
      entities: [.init("SportCar", to: Car.self), .init("Person", to: Person.self)])
    #expect(report.rows["SportCar"] == 10)
    #expect(report.leftBehind.contains("Car") && report.leftBehind.contains("Person.cars"))
  }

  @Test func postsComeFromTheWriteAheadLogAndTheFilesStayAsTheyWere() async throws {
    func files() throws -> [String: Data] {
      try FileManager.default.contentsOfDirectory(atPath: scratch.url.path)
        .reduce(into: [:]) { $0[$1] = try Data(contentsOf: scratch[$1]) }
    }
    let url = try copy("posts")
    let before = try files()
    let models = try openStore(Post.self, Color.self)
    let report = try await models.importCoreData(
      from: url,
      entities: [
        .init("Post", to: Post.self, attributes: ["id": "postID"]), .init("Color", to: Color.self),
      ])
    #expect(report.rows == ["Post": 84, "Color": 84])
    #expect(report.leftBehind == ["Color.colorID", "Post.hide"])
    let id = try #require(UUID(uuidString: "22F82B9B-304B-4A1E-B870-A86C1AA9BA7F"))
    let post = try #require(await models.fetch(Post.self, id: id))
    #expect(abs(post.date.timeIntervalSinceReferenceDate - 526927588.940283) < 1e-6)
    #expect(try await models.fetch(Color.self, id: #require(post.color).id)?.hex == "BFEA01")
    #expect(try files() == before)
  }

  @Test(arguments: [true, false]) func bookmarksKeepTheirOrder(hasModel: Bool) async throws {
    let models = try openStore(Bookmark.self)
    try await models.importCoreData(
      from: copy("bookmarks", hasModel: hasModel),
      entities: [.init("BookmarkEntity", to: Bookmark.self, attributes: ["id": "uuid"])])
    let all = try await Dictionary(
      uniqueKeysWithValues: models.fetch(Bookmark.self).map { ($0.id, $0) })
    #expect(all.count == 10)
    #expect(all["bookmarks_root"]?.children.map(\.id) == ["1", "2", "3", "4", "5"])
    #expect(all["3"]?.children.map(\.id) == ["31", "32", "33"])
    #expect(all["favorites_root"]?.favorites.map(\.id) == ["5", "4", "33", "32", "2"])
    #expect(all["32"]?.favoriteFolders.map(\.id) == ["favorites_root"])
    #expect(all["32"]?.parent?.id == "3")
  }

  @Test(arguments: [true, false]) func childrenKeepTheirOrderThroughTheirParent(hasModel: Bool)
    async throws
  {
    struct Child: Model {
      var id = ""
      var parent: Reference<Child>?
      var favoriteFolders: Set<Reference<Child>> = []
    }
    let models = try openStore(Child.self)
    let report = try await models.importCoreData(
      from: copy("bookmarks", hasModel: hasModel),
      entities: [.init("BookmarkEntity", to: Child.self, attributes: ["id": "uuid"])])
    for (parent, ids) in [
      ("bookmarks_root", ["1", "2", "3", "4", "5"]), ("3", ["31", "32", "33"]),
    ] {
      let children = try await models.fetch(
        Child.self, where: .related(\.parent, to: Reference(id: parent)))
      #expect(children.map(\.id) == ids)
    }
    #expect(report.leftBehind.contains("BookmarkEntity.favorites"))
    #expect(!report.leftBehind.contains { $0.hasSuffix(".children") || $0.hasSuffix(".parent") })
  }

  @Test func anOrderThatIntegerIDsCannotKeepIsReported() async throws {
    struct Child: Model {
      var id = 0
      var parent: Reference<Child>?
    }
    let report = try await openStore(Child.self).importCoreData(
      from: copy("bookmarks"), entities: [.init("BookmarkEntity", to: Child.self)])
    #expect(report.leftBehind.contains("BookmarkEntity.children"))
  }

  @Test func aPropertyThatWouldStayBlankBesideUnreadDataIsRefused() async throws {
    struct Named: Model {
      var id = ""
      var name = ""
      var url: String?
    }
    struct Filed: Model {
      var id = ""
      var folder: Reference<Filed>?
    }
    let url = try copy("bookmarks")
    let models = try openStore(Named.self, Filed.self)
    await models.expectRefusal(
      .invalidValue, naming: #"["name": "title"]"#, #"leavingOut: ["title"]"#, from: url,
      [.init("BookmarkEntity", to: Named.self, attributes: ["id": "uuid"])])
    await models.expectRefusal(
      .invalidValue, naming: #"["folder": "parent"]"#, from: url,
      [.init("BookmarkEntity", to: Filed.self, attributes: ["id": "uuid"])])
    #expect(try await models.total(Named.self) == 0)
    let report = try await models.importCoreData(
      from: url,
      entities: [
        .init("BookmarkEntity", to: Named.self, attributes: ["id": "uuid"], leavingOut: ["title"])
      ])
    #expect(
      report.rows == ["BookmarkEntity": 10] && report.leftBehind.contains("BookmarkEntity.title"))
  }

  @Test func aMappingThatContradictsTheStoreIsRefused() async throws {
    let url = try copy("cars")
    let models = try openStore(Person.self, Car.self, Color.self)
    let people = EntityMapping("Person", to: Person.self)
    await models.expectRefusal(
      .notFound, naming: "\"Truck\"", "Car, ExpensiveSportCar, Person, SportCar", from: url,
      [.init("Truck", to: Car.self)])
    await models.expectRefusal(
      .notFound, naming: "\"plate\"", "numberPlate, owner", from: url,
      [.init("Car", to: Car.self, attributes: ["numberPlate": "plate"]), people])
    await models.expectRefusal(
      .notFound, naming: "\"plate\"", "isLimitedEdition", from: url,
      [.init("Car", to: Car.self, attributes: ["plate": "numberPlate"]), people])
    await models.expectRefusal(
      .invalidValue, naming: "Car.owner", "Person must be mapped", from: url,
      [.init("Car", to: Car.self), .init("SportCar", to: Person.self)])
    await models.expectRefusal(
      .invalidValue, naming: "relationship", from: url,
      [.init("Car", to: Color.self, attributes: ["id": "owner"])])
  }
}
