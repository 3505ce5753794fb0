import Foundation
import TestSupport
import Testing

@testable import RosterStore

/// Opening learns of a type from its specimens, and reads the rows only when they show a change.
struct FactTests {
  enum Mood: String, Codable { case calm, cross }

  struct Block: Codable, Equatable {
    var mood = Mood.calm
    var note: String?
  }

  struct Page: ItemVersion {
    var id = 0
    var mood = Mood.calm
    var count = 0
    var blocks: [Block] = []
  }

  let app: Versions

  init() throws { app = try Versions() }

  /// Opens while another connection has the write lock.
  private func opensUnchanged<M: Model>(_ type: M.Type) throws -> Bool {
    let writer = try Connection(path: app.url.path)
    let store = try writer.transaction(writing: true) { try app.open([type]) }
    return try store.readAndWait { try $0.total(type) } >= 0
  }

  @Test func anUnchangedStoreNeedsNoLockAndNoRowEvenOnceItsFirstRowsAreGone() async throws {
    let store = try app.open([Page.self])
    let pages = (0..<300).map { Page(id: $0, mood: .cross, blocks: [Block(note: "\($0)")]) }
    try await store.add(contentsOf: pages)
    try await store.delete(Page.self, where: #Predicate { $0.id < 100 })
    try await store.close()
    #expect(try opensUnchanged(Page.self))
    // A scan would refuse this row, which was put in without a trace.
    let hidden = try Connection(path: app.url.path)
    hidden.setTriggers(enabled: false)
    try hidden.execute(
      #"UPDATE Item SET blocks = '[{"mood":"calm","note":1}]', count = 1 << 40 WHERE id = 200"#)
    #expect(try opensUnchanged(Page.self))
  }

  @Test func aRareFactGoesWithItsLastRowAndCostsTheNextOpeningNothing() async throws {
    let store = try app.open([Page.self])
    try await store.add(contentsOf: (0..<300).map { Page(id: $0, blocks: [Block()]) })
    for id in 100..<200 {
      try await store.update(Page.self, id: id) { $0.blocks[0].mood = .cross }
      if id < 199 { try await store.update(Page.self, id: id) { $0.blocks[0].mood = .calm } }
    }
    let rare = "SELECT count(*) FROM _roster_facts WHERE holds = '=cross'"
    #expect(try opensUnchanged(Page.self) && app.sql(rare) == "1")
    try await store.delete(Page.self, id: 199)
    #expect(try opensUnchanged(Page.self) && app.sql(rare) == "0")
  }

  @Test func factsDoNotGrowWithRowsOrWithTheirOptionalsOrKeys() async throws {
    struct Wide: Codable, Equatable { var a, b, c, d, e, f: Int? }
    struct Sheet: ItemVersion {
      var id = 0
      var cells: [String: Wide] = [:]
    }
    let sheets = (0..<64).map { id in
      func bit(_ place: Int) -> Int? { id >> place & 1 == 1 ? id : nil }
      let wide = Wide(a: bit(0), b: bit(1), c: bit(2), d: bit(3), e: bit(4), f: bit(5))
      return Sheet(id: id, cells: ["key \(id)": wide])
    }
    try await app.open([Sheet.self]).add(contentsOf: sheets)
    #expect(try app.sql("SELECT count(*), count(specimen) FROM _roster_facts") == "17|0")
  }

  @Test func aTypeIsNeverDecodedFromMadeUpValues() async throws {
    struct Picky: Codable, Equatable {
      var port = 80
      init() {}
      init(from decoder: any Decoder) throws {
        port = try decoder.container(keyedBy: CodingKeys.self).decode(Int.self, forKey: .port)
        #expect(port == 80)
      }
    }
    struct Site: ItemVersion, Sortable {
      var id = 0
      var links: [URLComponents] = []
      var picky: Picky?
      static var defaultSort: [Sort<Site>] { [.ascending(\.id)] }
      static var uniqueKeys: [[PartialKeyPath<Site>]] { [[\.picky], [\.links]] }
    }
    let site = Site(links: [URLComponents(string: "https://example.com/a?b=c")!], picky: Picky())
    try await app.seed(site)
    #expect(try await app.rows(Site.self) == [site])
    let store = try app.open([Site.self])
    #expect(
      try await store.total(Site.self, where: Filter(format: "ANY links.host == 'example.com'"))
        == 1)
  }

  @Test func aDefaultInHashOrderRecordsTheSameEachTime() async throws {
    struct Settings: ItemVersion {
      var id = 0
      var values: [String: JSONValue] = ["a": .number(1), "b": .text("x"), "c": .array([])]
    }
    try await app.seed(Settings())
    #expect(!(try app.sql("SELECT layout FROM _roster_models")).contains("nested"))
    for _ in 0..<10 { #expect(try opensUnchanged(Settings.self)) }
  }

  @Test func typesThatNestEachOtherCostWhatTheirValuesHold() async throws {
    struct Node<Name>: Codable, Equatable {
      var a: [Node<Int8>] = [], b: [Node<Int16>] = [], c: [Node<Int32>] = [], d: [Node<Int64>] = []
      var e: [Node<UInt8>] = [], f: [Node<UInt16>] = [], g: [Node<UInt32>] = [],
        h: [Node<UInt64>] = []
    }
    struct Tree: ItemVersion {
      var id = 0
      var root = Node<Int8>(b: [Node(c: [Node(a: [Node()])])])
    }
    try await app.seed(Tree())
    #expect(try await app.rows(Tree.self) == [Tree()])
    #expect(try Int(app.sql("SELECT count(*) FROM _roster_facts"))! < 50)
  }

  @Test(
    arguments: [
      "mood = 'bogus'", "count = 'many'", "blocks = 'not JSON'", "blocks = '{}'", "blocks = '[{}]'",
      #"blocks = '[{"mood":"bogus"}]'"#, #"blocks = '[{"mood":"calm","note":5}]'"#,
      "blocks = '[null]'",
    ], [false, true])
  func aSpoiledRowStaysAnErrorOfThatRowAlone(spoiling: String, isRepaired: Bool) async throws {
    enum Temper: String, Codable { case calm, cross, glad }
    struct Wider: Codable, Equatable {
      var mood = Temper.calm
      var note: String?
      var isPinned = true
    }
    struct New: ItemVersion {
      var id = 0
      var mood = Temper.calm
      var count: Int64 = 0
      var blocks = [Wider()]
    }
    try await app.seed(Page(id: 1, blocks: [Block(note: "a")]), Page(id: 2, blocks: [Block()]))
    try app.sql("UPDATE Item SET \(spoiling) WHERE id = 1")
    if isRepaired { _ = try await app.open([Page.self]).total(Page.self) }
    let store = try app.open([New.self])
    #expect(try await store.fetch(New.self, id: 2) == New(id: 2))
    await expectError(.undecodable, naming: "id 1") {
      try await store.fetch(New.self, id: 1) as Any
    }
    #expect(try app.sql("SELECT id FROM Item WHERE \(spoiling)") == "1")
  }

  @Test func everyWayThroughAHandWrittenDecoderIsNoted() async throws {
    struct Alarm: Codable, Equatable {
      var isOn = true, hour = 9, volume = 1.0
      init(isOn: Bool = true, volume: Double = 1) { (self.isOn, self.volume) = (isOn, volume) }
      init(from decoder: any Decoder) throws {
        let values = try decoder.container(keyedBy: CodingKeys.self)
        isOn = try values.decode(Bool.self, forKey: .isOn)
        if isOn { hour = try values.decode(Int.self, forKey: .hour) }
        let whole = try? values.decode(Int.self, forKey: .volume)
        volume = try whole.map(Double.init) ?? values.decode(Double.self, forKey: .volume)
      }
    }
    struct Clock: ItemVersion {
      var id = 0
      var alarm = Alarm()
    }
    let clocks = [
      Clock(), Clock(id: 1, alarm: Alarm(isOn: false)), Clock(id: 2, alarm: Alarm(volume: 0.5)),
    ]
    try await app.seed(clocks[0], clocks[1], clocks[2])
    // An app's own SQL has every value read again.
    let touch = Migration("touch") { try $0.execute("UPDATE Item SET id = id") }
    #expect(try await app.rows(Clock.self, touch) == clocks)
  }

  @Test func whatAnOutsideToolHasWrittenCountsOnceItIsRepaired() async throws {
    enum Calm: String, Codable { case calm }
    struct New: ItemVersion {
      var id = 0
      var mood = Calm.calm
      var count = 0
      var blocks: [Block] = []
    }
    try await app.seed(Page())
    try app.sql("INSERT INTO Item (id, mood) VALUES (5, 'cross')")
    #expect(try await app.rows(Page.self).count == 2)
    try app.expectRefusal(.needsMigration, [New.self], naming: "Item.mood", "case cross", "id 5")
  }

  @Test func aRefusalNamesThePlaceAndTheLinesToWriteButNoUsersData() async throws {
    struct Done: Codable, Equatable {
      var mood = Mood.calm
      var note: String?
      var done = false
    }
    struct Holder<B: Codable & Equatable & Sendable>: ItemVersion {
      var id = 0
      var blocks: [String: B] = [:]
    }
    try await app.seed(Holder(blocks: ["secret": Block(note: "secret")]))
    let error = try #require(
      #expect(throws: RosterError.self) { try app.open([Holder<Done>.self]) })
    for words in ["Item.blocks[] needs a value for \"done\"", "mood, note", "struct Old: Model"] {
      #expect(error.description.contains(words), "\(error)")
    }
    #expect(!error.description.contains("secret"))
  }

  @Test func fillingInANewPropertyNeverDropsACaseThatTheTypeDoesNotKnow() async throws {
    struct Grown: Codable, Equatable {
      var mood = Lenient.unknown
      var note: String?
      var done = false
    }
    struct New: ItemVersion {
      var id = 0
      var mood = Mood.calm
      var count = 0
      var blocks = [Grown()]
    }
    try await app.seed(Page(blocks: [Block(mood: .cross)]))
    try app.expectRefusal(.needsMigration, [New.self], naming: "Item.blocks", "drop")
  }

  @Test func factsFollowARenameAndGoWithADrop() async throws {
    struct Bare: Codable, Equatable { var mood = Mood.calm }
    struct Sheet: Model, Equatable {
      var id = 0
      var parts: [Bare] = []
    }
    try await app.seed(Page(blocks: [Block(note: "a")]))
    let rename = Migration("rename") { migrator in
      try migrator.rename(property: "blocks", to: "parts", in: "Item")
      for name in ["mood", "count"] { try migrator.drop(property: name, in: "Item") }
      try migrator.rename(model: "Item", to: "Sheet")
    }
    try app.expectRefusal(.needsMigration, [Sheet.self], [rename], naming: "Sheet.parts[].note")
    let drop = Migration("drop") { try $0.drop(property: "parts", in: "Sheet") }
    #expect(try await app.rows(Sheet.self, rename, drop) == [Sheet()])
    #expect(
      try app.sql("SELECT DISTINCT model, property FROM _roster_facts ORDER BY 2")
        == "Sheet|id\nSheet|parts")
  }
}

/// An enum that outlives the cases which a newer version adds.
enum Lenient: String, Codable {
  case calm, unknown

  init(from decoder: any Decoder) throws {
    self = try Lenient(rawValue: String(from: decoder)) ?? .unknown
  }
}
