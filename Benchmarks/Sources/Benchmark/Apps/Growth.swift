import Foundation
import Roster

struct Node: Model {
  var id: Int = 0
  var name: String = ""
  var parent: Reference<Node>?
}

struct Seat: Model {
  var id: Int = 0
  var number: Int = 0
  var neighbours: [Reference<Node>] = []

  static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.number]] }
}

/// Awkward jobs, each at two sizes that are ten times apart.
@MainActor struct Growth {
  private let apps: Apps
  private var figures: Figures { apps.figures }

  init(_ apps: Apps) { self.apps = apps }

  func run() async throws {
    let jobs: [(Int, String, ModelController) async throws -> Void] = [
      shiftNumbers, appendReference, renameClosedFolder, renameAmongOpenLevels, openChain,
    ]
    for (prefix, scale) in [("small ", apps.size / 10), ("", apps.size)] {
      for job in jobs {
        let store = try await ModelController(
          .temporary, models: [Node.self, Seat.self], durability: .relaxed)
        try await job(scale, prefix, store)
        try await store.close()
      }
      try await scrollDuringOutsideWrite(scale, prefix)
    }
  }

  private func shiftNumbers(_ scale: Int, _ prefix: String, in store: ModelController) async throws
  {
    let ids: ClosedRange<Int> = 0...scale / 500
    try await store.add(contentsOf: ids.map { Seat(id: $0, number: $0) })
    for _ in 0..<5 {
      let context = EditingContext(store)
      for id in ids { try await context.update(Seat.self, id: id) { $0.number += 1 } }
      try await figures.time("\(prefix)shift") { try await context.save() }
    }
    try check(await store.fetch(Seat.self).map(\.number) == ids.map { $0 + 5 }, "shifting")
  }

  private func appendReference(_ scale: Int, _ prefix: String, in store: ModelController)
    async throws
  {
    let count: Int = scale / 100
    try await store.add(contentsOf: (0..<count + 20).map { Node(id: $0) })
    try await store.add(Seat(neighbours: (0..<count).map { Reference(id: $0) }))
    for id in count..<count + 20 {
      try await figures.time("\(prefix)append") {
        try await store.update(Seat.self, id: 0) { $0.neighbours.append(Reference(id: id)) }
      }
    }
    let holders: Int = try await store.total(
      Seat.self, where: .related(\.neighbours, to: Node(id: count)))
    try check(holders == 1, "appending")
  }

  private func renameClosedFolder(_ scale: Int, _ prefix: String, in store: ModelController)
    async throws
  {
    try await store.add(
      contentsOf: [Node()] + (1...scale / 10).map { Node(id: $0, parent: Reference(id: 0)) })
    let outline = OutlineDataSource(Node.self, in: store, parent: \.parent)
    try await rename(in: outline, store, as: "\(prefix)rename a closed folder")
  }

  private func renameAmongOpenLevels(_ scale: Int, _ prefix: String, in store: ModelController)
    async throws
  {
    let folders: [Node] = (0...scale / 500).map { Node(id: $0) }
    try await store.add(
      contentsOf: folders + folders.map { Node(id: -1 - $0.id, parent: Reference($0)) })
    let outline = OutlineDataSource(Node.self, in: store, parent: \.parent)
    try await outline.settled()
    for folder in folders { _ = outline.children(of: folder.id) }
    try await rename(in: outline, store, as: "\(prefix)rename among open levels")
  }

  /// Until every level has settled.
  private func rename(
    in outline: OutlineDataSource<Node>, _ store: ModelController, as name: String
  )
    async throws
  {
    try await outline.settled()
    let observation: ListObservation = outline.observe {
      if $0.isReload { figures.record("reload", 1) }
    }
    for number in 0..<20 {
      try await figures.time(name) {
        try await store.save(Node(name: "\(number)"))
        try await outline.settled()
      }
    }
    observation.cancel()
    try check(outline[[0, 0]].name == "19" && figures["reload"].isNaN, name)
  }

  private func openChain(_ scale: Int, _ prefix: String, in store: ModelController) async throws {
    try await store.add(
      contentsOf: [Node()] + (1...scale / 10).map { Node(id: $0, parent: Reference(id: $0 - 1)) })
    for _ in 0..<3 {
      try await figures.time("\(prefix)open a chain") {
        let outline = OutlineDataSource(Node.self, in: store, parent: \.parent)
        try await outline.settled()
        try check(outline.count == 1 && outline.error == nil, "opening a chain")
      }
    }
  }

  /// Nothing is awaited after the write, so the pages are those of the snapshot before it.
  private func scrollDuringOutsideWrite(_ scale: Int, _ prefix: String) async throws {
    let store: ModelController = try apps.folder.open("\(prefix)outside", [Node.self])
    try await store.add(contentsOf: (0..<scale / 10).map { Node(id: $0) })
    let list = FetchedDataSource(Node.self, in: store)
    try await list.settled()
    try RawDatabase(apps.folder["\(prefix)outside"]).run("UPDATE Node SET name = 'new'")
    for row in stride(from: 0, to: min(list.count, 1600), by: 16) {
      _ = figures.time("\(prefix)page") { list[[0, row]] }
    }
    try await store.close()
  }
}
