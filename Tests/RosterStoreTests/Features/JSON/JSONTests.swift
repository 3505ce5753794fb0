import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct JSONTests {
  struct Sender: Codable, Equatable {
    var fullName = "nobody"
    var isKnown = false
  }

  struct Message: Model, Equatable {
    enum Mood: String, Codable { case calm, cross }
    var id = 0
    var text = "blank"
    var sentAt = Date(timeIntervalSince1970: 0)
    var folder: String? = "inbox"
    var size: Int8 = 0
    var price: Decimal = 0
    var mood = Mood.calm
    var sender = Sender()
    var copies: [Sender] = []
    var headers: [String: String] = [:]
    var slug: String?
    var parent: Reference<Message>?

    static var uniqueKeys: [[PartialKeyPath<Message>]] { [[\.slug]] }
  }

  let scratch: Scratch
  let store: ModelController

  init() throws {
    scratch = try Scratch()
    store = try openStore(Message.self, Cookbook.self)
  }

  func file(_ json: String) throws -> URL {
    try Data(json.utf8).write(to: scratch["mail.json"])
    return scratch["mail.json"]
  }

  func load(_ json: String, decoder: JSONDecoder? = nil) async throws -> [Message] {
    try await store.importJSON(Message.self, from: file(json), decoder: decoder)
    return try await store.fetch(Message.self)
  }

  @Test func aMissingKeyTakesItsInitValueAndNullIsNil() async throws {
    let found = try await load(#"[{"id":1,"extra":[1]},{"id":2,"folder":null,"price":0.1}]"#)
    #expect(found == [Message(id: 1), Message(id: 2, folder: nil, price: Decimal(1) / 10)])
  }

  @Test func aMissingKeyKeepsAStoredRowsValueAtAnyDepth() async throws {
    let stored = Message(
      id: 1, text: "edited", folder: nil, size: 3, sender: Sender(fullName: "Al"), slug: "a")
    try await store.add(stored)
    let json = #"[{"id":1,"size":4,"text":null,"sender":{"isKnown":true},"slug":null},{"id":2}]"#
    let expected = Message(
      id: 1, text: "edited", folder: nil, size: 4, sender: Sender(fullName: "Al", isKnown: true))
    #expect(try await load(json) == [expected, Message(id: 2)])
  }

  @Test func aValueWithOnlyOneReadingIsRead() async throws {
    let found = try await load(
      """
      [{"id":"7","text":null,"price":"19.99","mood":"CROSS ","size":" 12","sentAt":"",
      "sender":{"isKnown":"TRUE"},"copies":[{"isKnown":1}]},
      {"id":8,"parent":{"ID":7,"login":"al"}},{"id":9,"parent":{"id":"7"}},{"id":10,"parent":"7"}]
      """)
    let first = Message(
      id: 7, size: 12, price: Decimal(1999) / 100, mood: .cross, sender: Sender(isKnown: true),
      copies: [Sender(isKnown: true)])
    #expect(found == [first] + (8...10).map { Message(id: $0, parent: Reference(id: 7)) })
  }

  @Test func oneObjectInMemoryIsOneItem() async throws {
    let json = #"{"id":"1b650184a23747d0a6c35a7605babad0","title":"Soups","links":[{"rel":"a"}]}"#
    #expect(try await store.importJSON(Cookbook.self, from: Data(json.utf8)) == 1)
    let id = try #require(UUID(uuidString: "1B650184-A237-47D0-A6C3-5A7605BABAD0"))
    #expect(try await store.fetch(Cookbook.self) == [Cookbook(id: id, title: "Soups")])
    await expectError(.invalidValue, naming: "The JSON", "empty") {
      try await store.write { try $0.importJSON(Cookbook.self, from: Data()) }
    }
  }

  @Test func aTypeThatTakesNumberOrTextStillGetsText() async throws {
    struct Loose: Model, Equatable {
      var id = 0
      var value = JSONValue.null
    }
    let store = try openStore(Loose.self)
    try await store.importJSON(Loose.self, from: Data(#"[{"id":"1","value":"5"}]"#.utf8))
    #expect(try await store.fetch(Loose.self) == [Loose(id: 1, value: .text("5"))])
  }

  @Test func anExportBringsBackANestedNil() async throws {
    struct Place: Codable, Equatable { var zip: Int? }
    struct Person: Model, Equatable {
      var id = 0
      var place = Place()
    }
    let store = try openStore(Person.self)
    try await store.add(Person())
    try await store.exportJSON(Person.self, to: scratch["people.json"])
    try await store.update(Person.self, id: 0) { $0.place.zip = 1 }
    try await store.importJSON(Person.self, from: scratch["people.json"])
    #expect(try await store.fetch(Person.self) == [Person()])
  }

  @Test func keysMatchWhateverTheirCaseOrUnderscoresAtAnyDepth() async throws {
    let found = try await load(
      """
      \u{FEFF}[{"ID":1,"SENT_AT":"1970-01-02","Sender":{"full_name":"Al"},
      "copies":[{"Is Known":true}],"headers":{"reply_to":"x"}}]
      """)
    let expected = Message(
      id: 1, sentAt: Date(timeIntervalSince1970: 86400), sender: Sender(fullName: "Al"),
      copies: [Sender(isKnown: true)], headers: ["reply_to": "x"])
    #expect(found == [expected])
  }

  @Test(arguments: [
    ("2024-03-09T14:30:00Z", 0.0), ("2024-03-09T14:30:00.25Z", 0.25), ("2024-03-09", -52200),
    ("2024-03-09T15:30:00+01:00", 0), ("2024-03-09T09:00:00.500000-0530", 0.5),
    ("2024-03-09 16:30+02", 0), ("20240309T143000Z", 0), ("2024-03-09t14:30:00,5z", 0.5),
    ("2024-02-29T14:30:00 +0000", -777_600), ("2024-03-09T14:30.5Z", 30),
  ]) func datesAreReadAsPeopleWriteThem(text: String, offset: Double) async throws {
    let found = try await load(#"[{"sent_at":"\#(text)"}]"#)
    #expect(found[0].sentAt == Date(timeIntervalSince1970: 1_709_994_600 + offset))
  }

  /// Why Roster has a parser of its own. If this fails, Foundation's may have come to serve.
  @Test(arguments: ["2024-02-30T00:00:00Z", "2024-03-09T14:30:00Z or so"])
  func foundationWouldReadAWrongDateThatRosterRefuses(text: String) async throws {
    #expect((try? Date(text, strategy: .iso8601)) != nil)
    await expectError(.invalidValue, naming: "ISO 8601") {
      try await load(#"[{"sentAt":"\#(text)"}]"#)
    }
  }

  @Test(arguments: [
    (#""sent_at":"2023-02-29""#, "sent_at", "ISO 8601"), (#""sentAt":17"#, "sentAt", "ISO 8601"),
    (#""sentAt":"01/02/2024""#, "sentAt", "ISO 8601"), (#""size":300"#, "size", "Int8"),
    (#""sentAt":"2024-03-09T14:30:00""#, "sentAt", "no zone"), (#""size":1.5"#, "size", "Int8"),
    (#""text":7"#, "text", "String"), (#""size":"1.000""#, "size", "in quotes"),
    (#""size":"300""#, "size", "Int8"), (#""price":"19,99""#, "price", "in quotes"),
    (#""mood":"glad""#, "mood", #"["calm", "cross"]"#), (#""copies":[null]"#, "copies[0]", "null"),
    (#""parent":{"login":"al"}"#, "parent", "Int"),
    (#""Text":"a","TEXT":"b""#, "text", "more than once"),
    (#""copies":[{},{"isKnown":"yes"}]"#, "copies[1].isKnown", "Bool"),
  ]) func aFailureNamesFileItemAndKey(pair: String, key: String, cause: String) async throws {
    await expectError(.invalidValue, naming: "mail.json", "item 2", "\"\(key)\"", cause) {
      try await load(#"[{"id":1},{"id":2,\#(pair)}]"#)
    }
    #expect(try await store.total(Message.self) == 0)
  }

  @Test(arguments: [
    ("", "empty"), ("[{\"id\":1},\n{\"id\" 2}]", "not valid JSON"), (#"{"a":1}"#, "array"),
    (#"{"id":1,"items":[{"text":"a"}]}"#, #"at: "items""#),
    ("[{},3]", "item 2"), ("[null]", "not an object"), (#"[{"a":1},{"a":2}]"#, "no key matches"),
    (String(repeating: "[", count: 100_000), "not valid JSON"),
  ]) func aFileOfAnotherFormIsRefused(json: String, cause: String) async throws {
    await expectError(.invalidValue, naming: "mail.json", cause) { try await load(json) }
  }

  @Test(
    arguments: [
      (Array(#"{"text":"caf"#.utf8) + [0xE9] + #""}"#.utf8, "UTF-8"),
      (Array(#"{"text":"C:\Users"}"#.utf8), "backslash"), (Array("// Note\n{}".utf8), "comments"),
      (Array("{ /* Note */ }".utf8), "comments"), (Array(#"{"price":NaN}"#.utf8), "NaN"),
      (Array(#"{"price":-Infinity}"#.utf8), "Infinity"), (Array("{'id':1}".utf8), "quotes"),
      (Array("```".utf8), "Markdown"),
    ] as [([UInt8], String)]) func aFaultOfSyntaxIsNamed(item: [UInt8], cause: String)
    async throws
  {
    for start in ["[\n{\"text\":\"é\"},\n", "\u{FEFF}[\r\n{},\r\n"] {
      try Data(start.utf8 + item + "]".utf8).write(to: scratch["mail.json"])
      await expectError(.invalidValue, naming: "mail.json", "not valid JSON", cause) {
        try await store.importJSON(Message.self, from: scratch["mail.json"])
      }
    }
  }

  @Test func emptyTextIsNilWhereTheTypeCannotHoldIt() async throws {
    struct Account: Model, Equatable {
      var id = 0
      var site = URL(string: "https://example.org")
      var seen: Date? = .distantPast
      var token: UUID?
      var age: Int? = 1
      var note: String?
      var links: [URL?] = []
    }
    let store = try openStore(Account.self)
    let json = #"[{"site":"","seen":"","token":"","age":"","note":"","links":[""]}]"#
    try await store.importJSON(Account.self, from: file(json))
    let expected = Account(site: nil, seen: nil, age: nil, note: "", links: [nil])
    #expect(try await store.fetch(Account.self) == [expected])
  }

  @Test(arguments: [
    (#"{"version":"1","items":[{"id":7}]}"#, "items"),
    (#"{"meta":{"id":1},"data":{"all_items":[{"id":7}]}}"#, "data.all_items"),
    (#"{"org.example":{"n":1,"items":[{"id":7}]}}"#, "org.example.items"),
    (#"{"messages":{"7":{"text":"blank"}}}"#, "messages"),
    (#"{"n":1,"messages":{"7":{"text":"blank"}}}"#, "messages"),
  ]) func itemsUnderAKeyAreImportedByItsPath(json: String, path: String) async throws {
    await expectError(.invalidValue, naming: "at: \"\(path)\"") { try await load(json) }
    await expectError(.notFound, naming: "\"rows\"", path) {
      try await store.importJSON(Message.self, from: file(json), at: "rows")
    }
    #expect(try await store.importJSON(Message.self, from: file(json), at: path) == 1)
    #expect(try await store.importJSON(Message.self, from: file(json), at: path.uppercased()) == 1)
    #expect(try await store.fetch(Message.self) == [Message(id: 7)])
  }

  @Test func anObjectOfObjectsGivesItsValuesAndItsKeysAreIDs() async throws {
    let found = try await load(#"{"2":{"text":"b"},"first":{"ID":1,"copies":[{}]}}"#)
    #expect(found == [Message(id: 1, copies: [Sender()]), Message(id: 2, text: "b")])
    await expectError(.invalidValue, naming: "item \"x\"", "no \"id\"") {
      try await load(#"{"x":{"text":"b"}}"#)
    }
    await expectError(.invalidValue, naming: "item \"3\", key \"size\"") {
      try await load(#"{"3":{"size":300}}"#)
    }
    let unclear = try file(#"{"4":{"id":4,"extras":[{}]}}"#)
    await expectError(.invalidValue, naming: "4.extras") {
      try await store.importJSON(Message.self, from: unclear)
    }
    #expect(try await store.importJSON(Message.self, from: unclear, at: "") == 1)
  }

  struct Team: Model {
    var id = 0
    var captain: Reference<Player>?
  }

  struct Player: Model {
    var id = 0
    var team: Reference<Team>?
  }

  @Test func filesThatReferToEachOtherAreImportedInOneWrite() async throws {
    let store = try openStore(Team.self, Player.self)
    let (teams, players) = (scratch["teams.json"], scratch["players.json"])
    try Data(#"[{"id":1,"captain":9}]"#.utf8).write(to: teams)
    func importBoth(_ json: String) async throws {
      try Data(json.utf8).write(to: players)
      try await store.write {
        try $0.importJSON(Team.self, from: teams)
        try $0.importJSON(Player.self, from: players)
      }
    }
    await expectError(.missingReference, naming: "captain") {
      try await importBoth(#"[{"id":8,"team":1}]"#)
    }
    #expect(try await store.total(Team.self) == 0)
    try await importBoth(#"[{"id":9,"team":1}]"#)
    #expect(try await store.fetch(Player.self, id: 9)?.team?.id == 1)
  }

  @Test func itemsThatBreakTheStoresRulesImportNothing() async throws {
    await expectError(.duplicate, naming: "mail.json", "item 1", "item 3", "\"id\"") {
      try await load(#"[{"id":1},{"id":2},{"id":1}]"#)
    }
    await expectError(.duplicate, naming: "mail.json", "item 2", "slug") {
      try await load(#"[{"id":1,"slug":"a"},{"id":2,"slug":"a"}]"#)
    }
    await expectError(.missingReference, naming: "mail.json", "item 2", "parent") {
      try await load(#"[{"id":1,"parent":2},{"id":2,"parent":9}]"#)
    }
    #expect(try await store.total(Message.self) == 0)
  }

  @Test func importingTwiceAddsNothingTwiceWhereItemsCarryIDs() async throws {
    #expect(try await load(#"[{"id":1},{"id":2}]"#) == load(#"[{"id":1},{"id":2}]"#))
    let books = try file(#"[{"title":"a"},{"title":"b"}]"#)
    #expect(try await store.importJSON(Cookbook.self, from: books) == 2)
    #expect(try await store.importJSON(Cookbook.self, from: file("[]")) == 0)
    #expect(try await store.total(Cookbook.self) == 2)
  }

  @Test func theUsersOwnDecoderIsUsed() async throws {
    let decoder = JSONDecoder()
    decoder.dateDecodingStrategy = .secondsSince1970
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let found = try await load(#"[{"sent_at":60,"headers":{"a_b":"c"}}]"#, decoder: decoder)
    #expect(found == [Message(sentAt: Date(timeIntervalSince1970: 60), headers: ["a_b": "c"])])
  }

  @Test func aFileThatIsMissingTooLargeOrEndlessIsRefused() async throws {
    let large = try file("")
    try FileHandle(forWritingTo: large).truncate(atOffset: UInt64(Limits.jsonFileSize + 1))
    for (url, code) in [
      (large, RosterError.Code.limitExceeded), (URL(filePath: "/dev/zero"), .limitExceeded),
      (scratch["absent"], .notFound), (scratch.url, .cannotOpen),
    ] {
      await expectError(code, naming: url.lastPathComponent) {
        try await store.importJSON(Message.self, from: url)
      }
    }
  }

  @Test func aBundleDecodesItsResources() async throws {
    _ = try file(#"{"start":["1970-01-02"]}"#)
    let bundle = try #require(Bundle(url: scratch.url))
    let dates: [String: [Date]] = try bundle.decode(from: "mail.json")
    #expect(dates == ["start": [Date(timeIntervalSince1970: 86400)]])
    await expectError(.invalidValue, naming: "mail.json", "fullName", "missing") {
      try bundle.decode(Sender.self, from: "mail.json")
    }
    await expectError(.notFound, naming: "menu.json") {
      try bundle.decode(Sender.self, from: "menu.json")
    }
  }
}
