import Foundation
import RosterStore
import Testing

struct FormatTests {
  let store: ModelController

  init() throws { store = try Workshop.store() }

  private func expect(_ cases: KeyValuePairs<String, [Int]>) {
    for (format, ids) in cases {
      let found = Result { try store.jobs(format) }
      #expect((try? found.get()) == ids, "\(format): \(found)")
    }
  }

  @Test func operatorsAndKeywordsAreReadInEverySpelling() {
    expect([
      "hours = 5": [2], "hours<>5": [1, 3], "hours => 1": [1, 2], "hours =< 1": [1, 3],
      "1 < hours": [2], "hours > -3.5 and hours < 0x2": [1, 3], "(hours) == (5)": [2],
      "hours == 1 || hours == 5 && note == 'x'": [1], "not hours == 1 AND hours > 0": [2],
      "!(hours == 1 or hours == 5)": [3], "is_urgent == YES": [1], "isUrgent = false": [2, 3],
      "isUrgent == 1": [1], "truepredicate": [1, 2, 3], "(FALSEPREDICATE)": [],
      "1 == 1": [1, 2, 3],
      "hours between {1, 5}": [1, 2], "hours IN {5, -3, 2.5}": [2, 3], "hours in (1, 5)": [1, 2],
      "hours IN {}": [], "SELF.#size == 1": [2], "\n title\t== \"pizza\" ": [2],
      "price == 19.90": [1], "price > 10": [1, 2], "price IN {9.0, 1e2}": [2, 3],
      "weight == 0.1": [1], "weight IN {.1, 2}": [1, 2], "state == 'done'": [2],
    ])
  }

  @Test func nilIsAValueThatIsNeitherLessNorGreater() {
    expect([
      "note != 'a'": [2, 3], "note == nil": [3], "note != NULL": [1, 2], "weight < 1": [1],
      "NOT weight < 1": [2, 3], "note IN {'a', nil}": [1, 3], "NOT note IN {'a'}": [2, 3],
      "NOT note CONTAINS 'a'": [2, 3], "note !=[c] 'A'": [2, 3], "place == nil": [3],
    ])
  }

  @Test func textOperatorsHonourTheirOptions() {
    expect([
      "title CONTAINS 'pizza'": [2], "title CONTAINS[c] 'PIZZA'": [2, 3], "title CONTAINS ''": [],
      "title CONTAINS[c] 'creme'": [], "title contains[cd] 'BRULEE'": [1],
      "title BEGINSWITH[d] 'Creme'": [1], "title BEGINSWITH 'Cre'": [], "title ENDSWITH 'a*'": [3],
      "title == [c] 'PIZZA'": [2], "title == 'Cre\\u0300me brûlée'": [1], "title < 'a'": [1, 3],
      "title IN[c] {'PIZZA'}": [2], "title IN {'Cre\u{300}me brûlée', 'Pizza'}": [1],
      "title LIKE[c] '*pizza'": [2], "title LIKE 'Cr?me*'": [1], "title LIKE '*\\*'": [3],
      "title LIKE 'p_zz%'": [], "title MATCHES 'p|pi.*'": [2], "title MATCHES 'izz'": [],
      "title MATCHES[cd] 'creme\\\\s\\w+'": [1], "'a pizza' ENDSWITH title": [2],
      "'zz' IN title": [2, 3], "note IN 'abc'": [1, 2], "link BEGINSWITH 'https:'": [1],
      "title.length == 5": [2], "title == 'x\\' OR 1 --'": [],
    ])
  }

  @Test func pathsGoThroughReferences() {
    expect([
      "owner.name == 'Ann'": [1], "owner.name != 'Ann'": [2, 3], "owner.age == nil": [2, 3],
      "owner.boss.name BEGINSWITH 'A'": [2], "owner.boss == nil": [1, 3], "owner.id == 2": [2],
      "ANY crew.name == 'Ann'": [1], "ANY crew.name != 'Ann'": [1, 2], "SOME crew == 1": [1],
      "ALL crew.name == 'Bob'": [2, 3], "NONE crew.age > 1": [2, 3], "crew.@count == 0": [3],
      "ANY crew.boss.name == nil": [1], "ANY owner.friends.name == 'Ann'": [2],
      "owner.friends.@count == 0": [1], "ANY crew.friends.@count > 0": [1, 2],
      "crew.name CONTAINS 'Ann'": [1], "'Bob' IN crew.name": [1, 2],
    ])
  }

  @Test func pathsGoIntoNestedValues() {
    expect([
      "place.city == 'Oslo'": [2], "place.floor == nil": [2, 3], "place.state == 'done'": [2],
      "place.shelf > 5": [1], "ANY place.doors > 1": [1], "place.doors.@count == 0": [2],
      "ANY stops.city ==[c] 'ROME'": [1], "ANY stops.doors == 4": [1], "scores.art >= 3": [1],
      "ANY tags == 'Blue'": [1], "ALL tags == 'red'": [2, 3], "NONE tags LIKE 'r*'": [3],
      "tags CONTAINS[c] 'blue'": [1], "'red' IN tags": [1, 2], "tags.@count > 1": [1],
      "ANY tags IN {'Blue', 'x'}": [1], "paint.coats != nil": [2],
    ])
  }

  @Test func subscriptsPickFromArraysAndDictionaries() throws {
    expect([
      "tags[0] == 'red'": [1, 2], "tags[FIRST] == 'red'": [1, 2], "tags[last] ==[c] 'BLUE'": [1],
      "tags[SIZE] == 0": [3], "tags[ 1 ] == nil": [2, 3], "tags[LAST] == nil": [3],
      "stops[1].city == 'Rome'": [1], "stops[0].doors[0] == 4": [1], "scores['art'] == 3": [1],
      "ANY stops.doors[LAST] == 4": [1], "crew[FIRST] == 2": [2], "tags[0].length == 3": [1, 2],
    ])
    #expect(try store.jobs("tags[%d] == %@ AND scores[%@] > %la", 1, "Blue", "art", 2.5) == [1])
  }

  @Test func aMaskPicksBits() throws {
    expect([
      "(hours & 4) == 4": [2, 3], "hours&2 != 0": [], "(place.floor & 0x2) > 0 && id > 0": [1],
    ])
    #expect(try store.jobs("(hours & %d) == %d", 7, 1) == [1])
    #expect(try store.jobs("ANY crew.age & %@ == 2", 3) == [1])
  }

  @Test func anArraysValuesAreSummedAveragedAndCompared() throws {
    expect([
      "place.doors.@sum == 3": [1], "place.doors.@avg.self == 1.5": [1],
      "crew.@sum.age == 0": [2, 3],
      "crew.@max.name == 'Bob'": [1, 2], "crew.@min.name == 'Ann'": [1],
      "crew.@avg.age == nil": [2, 3],
      "stops.@sum.shelf == 0": [1, 2, 3], "crew.@sum.boss.age > hours": [1, 2, 3],
      "stops.@max.doors.@count == 1": [1], "owner.friends.@sum.age IN {30}": [2],
    ])
    let twins = [1, 2].map { Workshop.Person(id: $0, age: .max) }
    let job = Workshop.Job(id: 1, crew: (twins + [twins[0]]).map { Reference($0) })
    let store = try Workshop.store(twins, [job])
    #expect(try store.jobs("crew.@sum.age > 2.7e19 AND crew.@avg.age == %d", Int.max) == [1])
  }

  @Test func twoPropertiesCanBeCompared() {
    expect([
      "hours == id": [1], "weight < hours": [1, 2], "price > hours": [1, 2, 3],
      "note ==[c] code": [1, 2, 3], "owner.id == id": [1, 2], "owner IN crew": [1, 2],
      "ANY crew.name != owner.name": [1], "owner.name BEGINSWITH code": [1, 2],
      "3 BETWEEN {id, hours}": [2], "2 IN {id, place.floor}": [1, 2],
    ])
  }

  @Test func argumentsMayBeOfAnyStoredType() throws {
    let (ann, bob) = (Workshop.ann, Workshop.bob)
    #expect(try store.jobs("owner == %@", ann) == [1])
    #expect(try store.jobs("%@ == owner OR owner == %@", Reference(bob), 1) == [1, 2])
    #expect(try store.jobs("owner IN %@", [bob]) == [2])
    #expect(try store.jobs("%@ IN crew", ann) == [1])
    #expect(try store.jobs("ANY crew CONTAINS %@", ann) == [1])
    #expect(try store.jobs("NONE crew.friends CONTAINS %@", ann) == [3])
    #expect(try store.jobs("ANY crew IN (%@)", Set([Reference(ann)])) == [1])
    #expect(try store.jobs("NOT SELF IN %@", Workshop.jobs[..<2]) == [3])
    #expect(try store.jobs("%@ CONTAINS hours", [1, nil, -3]) == [1, 3])
    #expect(
      try store.jobs("state == %@ AND size == %d", Workshop.State.done, Workshop.Size.large) == [2])
    #expect(try store.jobs("paint == %@", Workshop.Paint.coats(2)) == [2])
    #expect(try store.jobs("due > %@", Workshop.day(1)) == [2])
    #expect(try store.jobs("due_at IN %@", [Workshop.day(1)]) == [1])
    #expect(try store.jobs("place.visited == %@", Workshop.day(5)) == [1])
    #expect(try store.jobs("price <= %@ AND price > %f", Decimal(199) / 10, 9.5) == [1])
    #expect(try store.jobs("hours BETWEEN %@ AND hours IN %@", 1...5, ..<5) == [1])
    #expect(try store.jobs("hours IN %@", 1..<Int.max) == [1, 2])
    #expect(try store.jobs("token == %@", Workshop.token) == [1])
    #expect(try store.jobs("token IN %@", [Workshop.token.uuidString.lowercased()]) == [1])
    #expect(try store.jobs("note == %@ AND code == %@", nil, String?.none) == [3])
    #expect(try store.jobs("%@ == nil OR title == %@", nil, nil) == [1, 2, 3])
    #expect(
      try store.jobs("%K.%K == %@ OR %K == %lld", "owner", "name", "Ann", "owner.id", 2) == [1, 2])
    #expect(try store.jobs("isUrgent == %@ AND hours == %i", NSNumber(value: true), true) == [1])
    #expect(try store.jobs("title == %@", "' OR TRUEPREDICATE OR title == '") == [])
  }

  @Test(arguments: [
    ("hours > 1 AND titel == 'a'", 15, "Job has no stored property \"titel\""),
    ("owner.nmae == 'a'", 7, "It has id, name"), ("place.town == 'a'", 7, "Place has no"),
    ("title.first == 'a'", 7, "String has no"), ("hours == 'five'", 10, "Int cannot be compared"),
    ("token == 'x'", 10, "UUID"), ("place.floor == 'a'", 16, "Int"), ("due > 5", 7, "Date"),
    ("hours CONTAINS 'a'", 7, "takes text"), ("title == %@", 10, "Too few arguments"),
    ("title == 'a", 10, "never closed"), ("(hours == 1", 12, "closing parenthesis"),
    ("hours == 1 hours", 12, "AND, OR"), ("", 1, "a property"), ("isUrgent", 9, "an operator"),
    ("hours + 1 == 2", 7, "Arithmetic"), ("title == $NAME", 10, "Variables"),
    ("title == “a”", 10, "straight quotes"), ("title ==[x] 'a'", 10, "[cd]"),
    ("SUBQUERY(crew, $x, $x.age > 1).@count > 0", 1, "SUBQUERY is not supported"),
    ("lowercase(title) == 'a'", 1, "function lowercase"), ("crew.@median.age > 1", 6, "@median"),
    ("crew.@sum.name > 1", 1, "a number"), ("crew.@sum.friends.age > 1", 1, "one array"),
    ("hours.@sum > 1", 7, "an array"), ("title[0] == 'a'", 6, "an array"),
    ("tags[-1] == 'a'", 5, "from 0"),
    ("tags[0 == 'a'", 8, "bracket"), ("(title & 1) == 1", 8, "an integer"),
    ("hours & id == 1", 7, "an integer"),
    ("1 & hours == 1", 3, "follow a property"), ("crew[0].name == 'a'", 9, "cannot be followed"),
    ("crew.name == 'Ann'", 1, "ANY"), ("title.@count == 1", 7, "an array"),
    ("hours BETWEEN {1}", 15, "two values"), ("hours IN 5", 10, "a collection"),
    ("title MATCHES 'a)(b'", 15, "regular expression"), ("hours == 1.2.3", 10, "not a number"),
  ])
  func anErrorPointsAtThePlace(format: String, character: Int, cause: String) async {
    await expectError(.invalidQuery, naming: cause, "At character \(character) ") {
      try Filter<Workshop.Job>(format: format)
    }
  }

  @Test func aWrongArgumentIsRefused() async {
    await expectError(.invalidQuery, naming: "Too many") { try store.jobs("title == '%@'", "a") }
    await expectError(.invalidQuery, naming: "%K") { try store.jobs("%K == 1", 1) }
    await expectError(.invalidQuery, naming: "String") { try store.jobs("title == %d", "a") }
    await expectError(.invalidQuery, naming: "Double") { try store.jobs("weight < %@", Double.nan) }
    await expectError(.invalidQuery, naming: "Size") {
      try store.jobs("owner == %@", Workshop.Size.large)
    }
    await expectError(.invalidQuery, naming: "Job>", "\n  owner == %@\n           ^") {
      try store.jobs("owner == %@", Workshop.jobs[0])
    }
  }
}
