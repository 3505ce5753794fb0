import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct RandomFormatTests {
  typealias Job = Workshop.Job
  typealias Person = Workshop.Person

  /// Makes random formats, each with a plain Swift test that means the same.
  struct Maker {
    static let words = ["", "a", "A", "ab", "é", "e\u{301}", "É", "e", "aé", "木", "a\0b", "Z"]
    static let numbers = [Int.min, -1, 0, 1, 2, Int.max]

    var random: SeededRandom
    var people: [Person] = []
    var arguments: [(any Sendable)?] = []

    mutating func maybe<T>(_ choices: [T]) -> T? {
      random.below(4) == 0 ? nil : random.pick(choices)
    }
    mutating func some<T>(_ choices: [T]) -> [T] {
      (0..<random.below(4)).map { _ in random.pick(choices) }
    }

    mutating func format(depth: Int) -> (String, (Job) -> Bool) {
      guard depth > 0, random.below(3) > 0 else { return comparison() }
      let (left, first) = format(depth: depth - 1)
      if random.below(4) == 0 { return ("NOT (\(left))", { !first($0) }) }
      let (right, second) = format(depth: depth - 1)
      return random.below(2) == 0
        ? ("(\(left) AND \(right))", { first($0) && second($0) })
        : ("(\(left) OR \(right))", { first($0) || second($0) })
    }

    private mutating func comparison() -> (String, (Job) -> Bool) {
      let person: (Reference<Person>?) -> Person? = { [people] in $0.map { people[$0.id] } }
      let texts: [(String, (Job) -> [String?])] = [
        ("title", { [$0.title] }), ("note", { [$0.note] }), ("place.city", { [$0.place?.city] }),
        ("owner.name", { [person($0.owner)?.name] }), ("* tags", { $0.tags }),
        ("* crew.boss.name", { $0.crew.map { person(person($0)?.boss)?.name } }),
        ("* stops.city", { $0.stops.map(\.city) }),
      ]
      let numbers: [(String, (Job) -> [Int?])] = [
        ("hours", { [$0.hours] }), ("owner", { [$0.owner?.id] }), ("* crew", { $0.crew.map(\.id) }),
        ("owner.boss.age", { [person(person($0.owner)?.boss)?.age] }),
        ("place.floor", { [$0.place?.floor] }), ("tags.@count", { [$0.tags.count] }),
        ("owner.friends.@count", { [person($0.owner)?.friends.count] }),
        ("* owner.friends.age", { person($0.owner)?.friends.map { person($0)?.age } ?? [] }),
      ]
      switch random.below(3) {
      case 0: return quantified(random.pick(numbers), sort(Self.numbers, numbers))
      case 1: return quantified(random.pick(texts), sort(Self.words, texts))
      default: return quantified(random.pick(texts), searching())
      }
    }

    private mutating func quantified<T>(
      _ path: (String, (Job) -> [T?]), _ test: (String, (T?, Job) -> Bool)
    ) -> (String, (Job) -> Bool) {
      let word = path.0.hasPrefix("*") ? random.pick(["ANY", "ALL", "NONE"]) : ""
      return (
        "\(word) \(path.0.trimmingPrefix("*")) \(test.0)",
        { job in
          let results = path.1(job).map { test.1($0, job) }
          return word == "ALL"
            ? !results.contains(false) : results.contains(true) != (word == "NONE")
        }
      )
    }

    private mutating func sort<T: Comparable & Sendable>(
      _ values: [T], _ paths: [(String, (Job) -> [T?])]
    ) -> (String, (T?, Job) -> Bool) {
      func present(_ test: @escaping (T, T) -> Bool) -> (T?, T?) -> Bool {
        { left, right in left.flatMap { left in right.map { test(left, $0) } } ?? false }
      }
      if random.below(5) == 0 {
        let members = some(values.map(Optional.some) + [nil])
        arguments.append(members)
        return ("IN %@", { value, _ in members.contains(value) })
      }
      let tests: [(String, (T?, T?) -> Bool)] = [
        ("==", { $0 == $1 }), ("!=", { $0 != $1 }), ("<", present(<)), (">=", present(>=)),
      ]
      let (symbol, test) = random.pick(tests)
      if random.below(4) == 0 {
        let (path, read) = random.pick(paths.filter { !$0.0.hasPrefix("*") })
        return ("\(symbol) \(path)", { test($0, read($1)[0]) })
      }
      let right = maybe(values)
      arguments.append(right)
      return ("\(symbol) %@", { value, _ in test(value, right) })
    }

    private mutating func searching() -> (String, (String?, Job) -> Bool) {
      let options = random.pick(["", "[c]", "[d]", "[cd]"])
      func fold(_ text: String) -> [Character] {
        let plain = text.map { options.contains("d") ? ["é": "e", "É": "E"][$0] ?? $0 : $0 }
        return options.contains("c") ? Array(String(plain).lowercased()) : plain
      }
      func like(_ text: ArraySlice<Character>, _ pattern: ArraySlice<Character>) -> Bool {
        guard let next = pattern.first else { return text.isEmpty }
        if next == "*", like(text, pattern.dropFirst()) { return true }
        return !text.isEmpty && ["*", "?", text.first].contains(next)
          && like(text.dropFirst(), pattern.dropFirst(next == "*" ? 0 : 1))
      }
      let word = random.pick(Self.words)
      let wild = some(["*", "?", "a", "é", "E"]).joined()
      let (name, argument, pattern) = random.pick([
        ("BEGINSWITH", word, word + "*"), ("ENDSWITH", word, "*" + word), ("==", word, word),
        ("CONTAINS", word, "*\(word)*"), ("LIKE", wild, wild),
        ("MATCHES", wild.replacing("*", with: ".*").replacing("?", with: "."), wild),
      ])
      arguments.append(argument)
      let findsNothing = argument.isEmpty && !pattern.isEmpty
      return (
        "\(name)\(options) %@",
        { text, _ in !findsNothing && text.map { like(fold($0)[...], fold(pattern)[...]) } == true }
      )
    }
  }

  @Test(arguments: 1...4) func aFormatTakesTheRowsThatSwiftWould(seed: Int) throws {
    var maker = Maker(random: SeededRandom(seed: seed))
    let references = (0..<6).map { Reference<Person>(id: $0) }
    maker.people = references.map {
      Person(
        id: $0.id, name: maker.random.pick(Maker.words), age: maker.maybe(Maker.numbers),
        boss: maker.maybe(references), friends: maker.some(references))
    }
    let places = Maker.words.map { Workshop.Place(city: $0, floor: maker.maybe(Maker.numbers)) }
    let jobs = (0..<20).map {
      Job(
        id: $0, title: maker.random.pick(Maker.words), note: maker.maybe(Maker.words),
        hours: maker.random.pick(Maker.numbers), tags: maker.some(Maker.words),
        place: maker.maybe(places), stops: maker.some(places), owner: maker.maybe(references),
        crew: maker.some(references))
    }
    let store = try Workshop.store(maker.people, jobs)
    for _ in 0..<150 {
      maker.arguments = []
      let (format, test) = maker.format(depth: 2)
      let filter = try Filter<Job>(format: format, argumentArray: maker.arguments)
      // A fetch starts from related tables, and a list's test of one row probes them.
      for isForOneRow in [false, true] {
        var ids: [Int] = []
        try store.readAndWait {
          try $0.reading(Job.self) { query in
            let (context, table) = (query.context, query.table)
            let builder = SQLBuilder(table, in: context, isForOneRow: isForOneRow)
            try builder.each(builder.select([]) + builder.whereClause(filter.condition)) {
              ids.append(Int($0.integer(0)))
            }
          }
        }
        #expect(ids.sorted() == jobs.filter(test).map(\.id), "\(format) \(maker.arguments)")
      }
    }
  }
}
