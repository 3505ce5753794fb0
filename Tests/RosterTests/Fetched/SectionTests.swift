import Foundation
import Roster
import Testing

private typealias Dish = Kitchen.Dish

@MainActor @Suite struct FetchedSectionTests {
  @Test func distinctValuesNeverShareASection() async throws {
    let courses = [nil, "", "nil", "a", "A", "\u{E9}", "e\u{301}", "a"]
    let kitchen = try Kitchen(courses.map { Dish(course: $0) })
    let (list, table) = try await kitchen.show()
    #expect(list.titles == ["", "", "a", "A", "é", "nil"])
    #expect(list.sections.map(\.count) == [1, 1, 2, 1, 2, 1])
    #expect(table.violations == [])
  }

  @Test(arguments: [
    (nil, ["A", "E", "I", "L", "Z", "Й", "木", "#"]),
    ("de", ["A", "E", "I", "L", "Z", "Й", "木", "#"]),
    ("sv", ["A", "E", "I", "L", "Z", "Ä", "Й", "木", "#"]),
    ("pl", ["A", "E", "I", "Ł", "Z", "Й", "木", "#"]),
    ("tr", ["A", "E", "I", "İ", "L", "Z", "Й", "木", "#"]),
  ])
  func firstLettersFollowTheLocale(identifier: String?, letters: [String]) async throws {
    let names = [
      "apple", "Äpfel", "E\u{301}mile", "eel", "Zoo", "Łódź", "木村", "7up", "", "😀", "й", "Isparta",
      "İzmir",
    ]
    let kitchen = try Kitchen(names.map { Dish(name: $0) })
    let (list, _) = try await kitchen.show {
      $0.grouping = .firstLetter(of: \.name, locale: identifier.map(Locale.init(identifier:)))
    }
    #expect(list.titles == letters)
    #expect(list.names.last == ["", "😀", "7up"])
    let entry = try #require(list.snapshot.indexTitles.first { $0.title == "木" })
    #expect(list[[entry.section, 0]].name == "木村")
  }

  @Test(arguments: [
    ("cs", ["Cibule", "Hora", " Chata", "Chléb", "Ivan"], ["C", "H", "CH", "I"]),
    ("zh_CN", ["陈静", "Dan", "李明", "张伟"], ["C", "D", "L", "Z"]),
    ("fa", ["آرش", "احمد", "پروین"], ["آ", "ا", "پ"]),
    ("da", ["Abel", "Øre", "Aarhus", "Ål"], ["A", "Ø", "Å"]),
  ])
  func sectionsStandAsInThePhoneBook(identifier: String, names: [String], letters: [String])
    async throws
  {
    let locale = Locale(identifier: identifier)
    let kitchen = try Kitchen(names.map { Dish(name: $0) })
    let (list, _) = try await kitchen.show {
      $0.grouping = .firstLetter(of: \.name, locale: locale)
    }
    #expect(list.titles == letters && Array(list.names.joined()) == names)
    try await kitchen.store.add(contentsOf: names.map { Dish(name: $0) })
    try await list.settled()
    #expect(list.titles == letters)
  }

  #if os(Linux)
    /// In a process of its own, since the zone is the whole process's.
    @Test func sectionsFollowTheSystemsTimeZone() async {
      await #expect(processExitsWith: .success) { try await FetchedSectionTests.travel() }
    }

    private static func travel() async throws {
      func move(to zone: String) {
        setenv("TZ", zone, 1)
        NSTimeZone.resetSystemTimeZone()
      }
      func dish(hour: Double) -> Dish {
        Dish(date: Date(timeIntervalSinceReferenceDate: hour * 3600))
      }
      var gregorian = Calendar(identifier: .gregorian)
      gregorian.timeZone = .autoupdatingCurrent
      let groupings: [(Grouping<Dish>, limit: Int?)] = [
        (.by(.day, of: \.date), nil), (.by(.day, of: \.date, calendar: gregorian), 10),
      ]
      for (grouping, limit) in groupings {
        move(to: "UTC")
        let kitchen = try Kitchen([1, 20, 25].map(dish))
        let (list, table) = try await kitchen.show {
          ($0.grouping, $0.limit) = (grouping, limit)
        }
        try #require(list.sections.map(\.count) == [2, 1])
        move(to: "Asia/Tokyo")
        try #require(
          try await kitchen.store.total(Dish.self, where: list.filter(forSection: 0)) == 2)
        try await kitchen.store.add(dish(hour: 21))
        try await list.settled()
        try #require(list.sections.map(\.count) == [1, 3])
        try #require(
          try await kitchen.store.total(Dish.self, where: list.filter(forSection: 1)) == 3)

        // With no write, the system's notification is enough.
        let count = table.batches.count
        move(to: "UTC")
        let (batches, arrival) = AsyncStream<ListChanges>.makeStream()
        let observation = list.observe { arrival.yield($0) }
        NotificationCenter.default.post(name: .NSSystemTimeZoneDidChange, object: nil)
        for await _ in batches { break }
        observation.cancel()
        try await list.settled()
        try #require(list.sections.map(\.count) == [3, 1] && table.violations == [])
        try #require(table.batches.count == count + 1)
      }
    }
  #endif

  @Test func aTitleSuchAsTodayFollowsMidnight() async throws {
    let kitchen = try Kitchen([Dish(date: .now)])
    // A zone in which the day ends in a few seconds.
    let secondOfDay = Int(Date.now.timeIntervalSince1970) % 86_400
    var own = Calendar(identifier: .gregorian)
    own.timeZone = try #require(
      TimeZone(secondsFromGMT: (86_400 + 43_200 - 3 - secondOfDay) % 86_400 - 43_200))
    let calendar = own
    let (list, table) = try await kitchen.show {
      $0.grouping = .by(.day, of: \.date, calendar: calendar) {
        calendar.isDate($0, inSameDayAs: .now) ? "Today" : "Earlier"
      }
    }
    let (batches, arrival) = AsyncStream<ListChanges>.makeStream()
    let observation = list.observe { arrival.yield($0) }
    // On a busy machine the day may be over already.
    if list.titles == ["Today"] { for await _ in batches { break } }
    observation.cancel()
    #expect(list.titles == ["Earlier"] && table.violations == [])
  }

  @Test func periodsFollowTheCalendarAcrossDaylightSaving() async throws {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = try #require(TimeZone(identifier: "America/New_York"))
    calendar.locale = Locale(identifier: "en_US")
    let times = [
      "2026-11-01T03:59:59Z", "2026-11-01T04:00:00Z", "2026-11-02T04:59:59Z",
      "2026-11-02T05:00:00Z",
    ]
    let kitchen = try Kitchen(times.map { Dish(date: try Date($0, strategy: .iso8601)) })
    let (list, _) = try await kitchen.show()
    let expected: [(Calendar.Component, [String], [Int])] = [
      (.day, ["November 2, 2026", "November 1, 2026", "October 31, 2026"], [1, 2, 1]),
      (.weekOfYear, ["Nov 1, 2026 – Nov 7, 2026", "Oct 25, 2026 – Oct 31, 2026"], [3, 1]),
      (.month, ["November 2026", "October 2026"], [3, 1]), (.year, ["2026"], [4]),
    ]
    for (unit, titles, counts) in expected {
      list.grouping = .by(unit, of: \.date, calendar: calendar, order: .reverse)
      try await list.settled()
      #expect(list.titles == titles && list.sections.map(\.count) == counts, "\(list.titles)")
      #expect(
        try await kitchen.store.total(Dish.self, where: list.filter(forSection: 0)) == counts[0])
    }
    list.grouping = .by(.hour, of: \.date)
    await #expect(throws: RosterError.self) { try await list.settled() }
  }

  @Test func datesAtTheEndsOfTimeHaveSectionsToo() async throws {
    let dates =
      [Date.distantPast, .distantFuture]
      + [-Double.infinity, 1e300].map(Date.init(timeIntervalSinceReferenceDate:))
    let kitchen = try Kitchen(dates.map { Dish(date: $0) })
    let (list, table) = try await kitchen.show { $0.grouping = .by(.month, of: \.date) }
    #expect(list.sections.map(\.count) == [2, 2] && table.violations == [])
  }

  @Test func titlesAreFitToShowOrTheUsersOwn() async throws {
    let book = Kitchen.Book(id: 1, title: "Classics")
    let kitchen = try Kitchen(
      [Dish(rating: 2000, book: Reference(book)), Dish(course: "Soup")], books: [book])
    let (list, _) = try await kitchen.show()
    let expected: [(Grouping<Dish>, [String])] = [
      (.by(\.rating), ["0", "2000"]), (.by(\.isGood), ["No", "Yes"]),
      (.by(\.rating) { "\($0) stars" }, ["0 stars", "2000 stars"]),
      (.by(\.course) { $0 ?? "Other" }, ["Other", "Soup"]),
      (.by(\.title, through: \.book) { $0 ?? "Loose" }, ["Loose", "Classics"]),
    ]
    for (grouping, titles) in expected {
      list.grouping = grouping
      try await list.settled()
      #expect(list.titles == titles)
    }
  }
}
