import Foundation
import Roster

extension Trial {
  func measureOpening() async throws {
    for round in 0..<7 {
      let count: Int = try figures.time("raw open") { try raw.rowIDs(Self.order).count }
      let list: FetchedDataSource<M> = try await figures.time("open") { try await openList() }
      try check(list.count == count, "opening")
      if round == 0 { try verify(list) }
      try await list.rest()
      let reversed: FetchedDataSource<M> = try await figures.time("open, descending") {
        try await openList { $0.sort = [.descending(M.paths.title)] }
      }
      if round == 0 { try verify(reversed, "ORDER BY category, title DESC, rowid") }
      try await reversed.rest()
      let filtered: FetchedDataSource<M> = try await figures.time("open, filtered") {
        try await openList { $0.filter = M.wellRated }
      }
      if round == 0 { try verify(filtered, "WHERE rating >= 3 \(Self.order)") }
      try await filtered.rest()
    }
    try await figures.watchingStalls { try await openList().rest() }
  }

  func measureReading() async throws {
    let list: FetchedDataSource<M> = try await openList()
    try await list.rest()
    for _ in 0..<300 {
      let start: Int = dice.below(list.sections.count - 10)
      let skipped: Int = dice.below(list.sections[start].count)
      let paths: [IndexPath] = Array(
        (start..<list.sections.count).lazy.flatMap { section in
          list.sections[section].indices.lazy.map { IndexPath(indexes: [section, $0]) }
        }.dropFirst(skipped).prefix(50))
      let ids: [M.ID] = paths.map { list.sections[$0[0]].ids[$0[1]] }
      let expected: [M] = try figures.time("raw read 50") { try raw.items(withIDs: ids) }
      try check(figures.time("read 50") { paths.map { list[$0] } } == expected, "reading rows")

      let id = M.id(dice.below(size) + 1)
      let path: IndexPath? = figures.time("indexPath") { list.indexPath(of: id) }
      try check(
        figures.time("raw read 1") { try raw.items(withIDs: [id]) }.first == path.map { list[$0] },
        "indexPath")
    }
    for _ in 0..<15 {
      let expected: [M] = try figures.time("raw fetch") {
        try raw.items("ORDER BY id LIMIT \(batch)")
      }
      let fetched: [M] = try await figures.time("fetch") {
        try await models.fetch(M.self, sort: [M.byID], limit: batch)
      }
      try check(fetched == expected, "fetching")
    }
  }

  func measureSearching() async throws {
    let list: FetchedDataSource<M> = try await openList()
    func search(_ term: String) async throws {
      list.searchTerm = term
      try await list.settled()
    }
    for (name, term) in [("none", "quiz"), ("few", "kalomi"), ("most", "a")] {
      let clause = "WHERE title LIKE '%\(term)%' OR note LIKE '%\(term)%'"
      for round in 0..<5 {
        try await list.rest()
        let count: Int = try figures.time("raw search \(name)") { try raw.rowIDs(clause).count }
        try await figures.time("search \(name)") { try await search(term) }
        try check(list.count == count, "searching")
        if round == 0 { try verify(list, "\(clause) \(Self.order)") }
        try await search("")
      }
      try await figures.watchingStalls {
        for term in [term, ""] { try await search(term) }
      }
    }
  }

  func measureOtherShapes() async throws {
    let shapes: [(name: String, order: String, configure: (FetchedDataSource<M>) -> Void)] = [
      (
        "with a locale", Self.order,
        { $0.sort = [.ascending(M.paths.title, locale: Locale(identifier: "de"))] }
      ),
      ("10 rows a section", "ORDER BY date, title, rowid", { $0.grouping = .by(M.paths.date) }),
      (
        "by first letter", "ORDER BY title, rowid",
        { $0.grouping = .firstLetter(of: M.paths.title) }
      ),
      (
        "all ties", "ORDER BY rowid",
        { ($0.grouping, $0.sort) = (nil, [.ascending(M.paths.rating)]) }
      ),
    ]
    let containing = try Filter<M>(format: "note CONTAINS %@", "kalomi")
    for _ in 0..<3 {
      let expected: Int = try figures.time("raw CONTAINS") {
        try raw.rowIDs("WHERE instr(note, 'kalomi')").count
      }
      let found: Int = try await figures.time("CONTAINS") {
        try await models.total(M.self, where: containing)
      }
      try check(found == expected, "a format's CONTAINS")
    }
    for (name, order, configure) in shapes {
      if name == "all ties" {
        try await models.update(M.self, where: M.wellRated || !M.wellRated) { $0.rating = 3 }
      }
      let list: FetchedDataSource<M> = try await figures.time("open, \(name)") {
        try await openList(configure)
      }
      try await list.rest()
      try await editTitles(in: list, as: "edit, \(name)", count: 200)
      try verify(list, order)
    }
  }
}
