import Foundation
import Testing

@testable import RosterStore

struct FormatLimitTests {
  typealias Job = Workshop.Job

  let store: ModelController

  init() throws { store = try Workshop.store() }

  @Test func inputPastALimitIsRefused() async {
    let formats = [
      "title == '\(String(repeating: "a", count: Limits.formatLength))'",
      String(repeating: "(", count: 10_000), String(repeating: "!", count: 33) + "id == 1",
      "owner" + String(repeating: ".boss", count: 12) + " == nil",
      "ANY crew.friends.friends.friends.friends.age == 1",
    ]
    for format in formats { await expectError(.limitExceeded) { try store.jobs(format) } }
    await expectError(.limitExceeded) { try store.jobs("id IN %@", repeatElement(1, count: .max)) }
    await expectError(.limitExceeded) {
      try store.jobs("title LIKE %@", String(repeating: "?", count: 20_000))
    }
  }

  @Test func theDeepestAndLongestFormatsRunOnASmallStack() async throws {
    let leaves = [
      "ANY crew.friends.friends.friends.boss.boss.boss.boss.boss.boss.boss.name IN {'a'}",
      "ALL crew.boss.age IN {1, nil}", "id IN {1}", "owner.boss.name != title",
    ]
    let long = String(repeating: "id=9||", count: 45)
    var formats = [String(repeating: "id=9||", count: 2700) + "id=1"]
    for leaf in leaves {
      for depth in [0, 4, 8, 9, 12, Limits.formatNesting] {
        for opening in ["id=9||id>0&&(", "\(long)id>0&&("] {
          formats.append(
            String(repeating: opening, count: depth) + leaf + String(repeating: ")", count: depth))
        }
      }
    }
    let expected = try [[1]] + leaves.flatMap { Array(repeating: try store.jobs($0), count: 12) }
    let found: [[Int]] = try await withCheckedThrowingContinuation { [formats] continuation in
      let thread = Thread {
        continuation.resume(with: Result { try formats.map { try store.jobs($0) } })
      }
      thread.stackSize = 512 << 10
      thread.start()
    }
    #expect(found == expected)
  }

  @Test func aDeepFilterStillSaysWhichReferencesItFollows() throws {
    let format = String(repeating: "id=9||id>0&&(", count: 30) + "owner.boss.name == title"
    let filter = try Filter<Job>(format: format + String(repeating: ")", count: 30))
    let names = try store.readAndWait {
      try $0.reading(Job.self) { query in
        let (context, table) = (query.context, query.table)
        let builder = SQLBuilder(table, in: context)
        _ = try builder.whereClause(filter.condition)
        let owner = Hop.forward(try #require(table.column(named: "owner")))
        return builder.paths.map { "\($0[0] == owner ? "owner" : "other") \($0.count)" }.sorted()
      }
    }
    #expect(names == ["owner 1", "owner 2"])
  }

  @Test func inTakesAHundredThousandValues() throws {
    let numbers = 2..<100_002
    #expect(try store.jobs("id IN %@", Array(numbers)) == [2, 3])
    #expect(try store.jobs("title IN %@", numbers.map(String.init) + ["pizza"]) == [2])
    #expect(try store.jobs("due IN %@", numbers.map { Workshop.day(Double($0)) }) == [2])
  }

  @Test func noPatternHangs() async throws {
    let store = try Workshop.store([], [Job(id: 1, title: String(repeating: "a", count: 2000))])
    #expect(try store.jobs("title LIKE %@", String(repeating: "*a", count: 200) + "b") == [])
    #expect(try store.jobs("title MATCHES '(a|b)*'") == [1])
    await expectError(.limitExceeded, naming: "MATCHES") {
      try store.jobs("title MATCHES '(a+)+b'")
    }
  }

  @Test(arguments: [
    "id == 1", "id IN {1, 2}", "title == 'a'", "title IN {'a', 'b'}", "code == 'a'",
    "code IN {'a', nil}", "price > 1 AND price < 2", "price IN {1, 2}", "hours BETWEEN {1, 2}",
    "hours IN {1, 2}", "due == nil", "owner == 1", "owner.id IN {1}", "ANY crew == 1",
  ])
  func aComparisonUsesItsColumnsIndex(format: String) throws {
    let filter = try Filter<Job>(format: format)
    var plan: [String] = []
    try store.readAndWait {
      try $0.reading(Job.self) { query in
        let (context, table) = (query.context, query.table)
        let builder = SQLBuilder(table, in: context)
        let sql = try builder.select(table.columns.indices) + builder.whereClause(filter.condition)
        try builder.each("EXPLAIN QUERY PLAN " + sql) { plan.append($0[3].text ?? "") }
      }
    }
    #expect(plan.contains { $0.hasPrefix("SEARCH t0") }, "\(plan)")
    #expect(!plan.contains { $0.hasPrefix("SCAN") && !$0.contains("json_each") }, "\(plan)")
  }
}
