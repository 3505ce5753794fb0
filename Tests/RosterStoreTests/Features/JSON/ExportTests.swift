import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct ExportTests {
  struct Place: Codable, Hashable {
    var name: String? = "home"
    var since: Date? = .distantPast
  }

  enum Shape: Codable, Hashable {
    case dot
    case line(length: Double?, Place)
  }

  struct Sample: Model, Equatable {
    enum Level: String, Codable { case low, high }
    var id = UUID()
    var text: String? = "filled"
    var number = 0.0
    var small: Float = 0
    var large: UInt64 = 0
    var price: Decimal? = 1
    var date = Date(timeIntervalSince1970: 0)
    var bytes: Data? = Data([1])
    var url: URL?
    var level: Level? = .low
    var place = Place()
    var visits: [Place] = []
    var labels: [String: Place?] = ["a_b": Place()]
    var dates: [Date: Set<Int>] = [:]
    var shape = Shape.dot
    var numbers: [Double] = []
    var parent: Reference<Sample>?
  }

  let scratch: Scratch
  init() throws { scratch = try Scratch() }

  func roundTrip(_ rows: [Sample]) async throws {
    let (source, target) = (try openStore(Sample.self), try openStore(Sample.self))
    try await source.add(contentsOf: rows)
    #expect(try await source.exportJSON(Sample.self, to: scratch["new/all.json"]) == rows.count)
    try await target.importJSON(Sample.self, from: scratch["new/all.json"])
    #expect(try await target.fetch(Sample.self) == rows)
  }

  @Test func everyKindOfPropertyComesBackEqual() async throws {
    let nowhere = Place(name: nil, since: nil)
    let last = Sample(
      text: "nan", number: -.infinity, small: 0.1, large: UInt64(Int64.max),
      price: Decimal(string: "12345678901234567890.123456789"), date: .now, bytes: Data(),
      url: URL(string: "https://example.org/a%20b"), level: .high, visits: [Place(), nowhere],
      labels: ["x_y": nil, "xY": nowhere], dates: [.now: [1, 2, 3], .distantFuture: []],
      shape: .line(length: nil, nowhere), numbers: [.infinity, .leastNonzeroMagnitude, 1e308])
    let empty = Sample(
      text: nil, price: nil, bytes: nil, level: nil, place: nowhere, labels: [:],
      parent: Reference(last))
    try await roundTrip([Sample(text: ""), Sample(text: "\0\"\\\n👩‍👧"), empty, last])
    try await roundTrip([])
  }

  @Test func everyDateComesBackToTheLastBit() async throws {
    var random = SeededRandom(seed: 19)
    let edges: [Double] = [0, -1e-300, 1e-20, 0.999_999_999_999_9, 1e13, -1e13, 1e300, .infinity]
    let spread = (0..<300).map {
      Double.random(in: -1...1, using: &random) * pow(10, Double($0 % 13))
    }
    try await roundTrip(
      (edges + spread).map { Sample(date: Date(timeIntervalSinceReferenceDate: $0)) })
  }

  @Test func theFileIsPlainJSONOfTheRowsThatTheFilterTakes() async throws {
    struct Note: Model {
      var id = 0
      var date = Date(timeIntervalSince1970: 1_709_994_600.25)
      var folder: String?
    }
    let store = try openStore(Note.self)
    try await store.add(contentsOf: [Note(id: 3), Note(id: 2), Note(id: 1)])
    let filter = Filter(#Predicate<Note> { $0.id != 2 })
    #expect(try await store.exportJSON(Note.self, where: filter, to: scratch["notes"]) == 2)
    #expect(
      try String(contentsOf: scratch["notes"], encoding: .utf8) == """
        [
        {"date":"2024-03-09T14:30:00.250Z","folder":null,"id":1},
        {"date":"2024-03-09T14:30:00.250Z","folder":null,"id":3}
        ]

        """)
  }

  @Test func aFailedExportLeavesTheOldFileAndNothingElse() async throws {
    /// Reads as a date what it wrote as a number, which holds only for a decoder's default dates.
    struct Stamp: Codable {
      var seconds = 0.0
      init() {}
      init(from decoder: any Decoder) throws {
        seconds = try decoder.singleValueContainer().decode(Date.self)
          .timeIntervalSinceReferenceDate
      }
      func encode(to encoder: any Encoder) throws { try seconds.encode(to: encoder) }
    }
    struct Log: Model {
      var id = 0
      var stamps: [Stamp] = []
    }
    let store = try await ModelController(.file(scratch["store/db"]), models: [Log.self])
    let url = scratch["out/logs"]
    try await store.add(Log(id: 1))
    try await store.exportJSON(Log.self, to: url)
    try FileManager.default.setAttributes([.posixPermissions: 0o600], ofItemAtPath: url.path)
    try await store.exportJSON(Log.self, to: url)
    let before = try Data(contentsOf: url)
    try await store.add(Log(id: 2, stamps: [Stamp()]))

    await expectError(.invalidValue, naming: "id 2", "stamps") {
      try await store.exportJSON(Log.self, to: url)
    }
    await expectError(.misuse, naming: "own file") {
      try await store.exportJSON(Log.self, to: scratch["store/db-wal"])
    }
    await expectError(.cannotOpen, naming: "folder") {
      try await store.exportJSON(Log.self, to: scratch["out"])
    }
    #expect(try Data(contentsOf: url) == before)
    #expect(try FileManager.default.contentsOfDirectory(atPath: scratch["out"].path) == ["logs"])
    #expect(
      try FileManager.default.attributesOfItem(atPath: url.path)[.posixPermissions] as? Int == 0o600
    )
  }
}
