import Foundation
import Testing

@testable import RosterSync

@MainActor @Suite(.serialized) struct ConvergenceTests {
  @Test(arguments: Simulation.seeds(4, or: "ROSTER_MEMORY_SEEDS")) func inMemory(seed: Int)
    async throws
  {
    try await runInMemory(Simulation(seed: seed))
  }

  @Test(arguments: Simulation.seeds(4, or: "ROSTER_RELEASE_SEEDS")) func acrossFourReleases(
    seed: Int
  )
    async throws
  {
    try await runInMemory(Simulation(seed: seed, releases: Release.four))
  }

  private func runInMemory(_ simulation: Simulation) async throws {
    let (server, losses) = (InMemoryService(), Locked(0))
    try await simulation.run(
      service: { UnreliableService(server: server, link: simulation.link, losses: losses) },
      saves: { await server.saveCount },
      loseData: { chance in
        await server.restore(toSave: chance < 400 ? 0 : server.saveCount * chance / 1000)
        losses.withLock { $0 += 1 }
      })
  }

  @Test(.needsCouchDB, arguments: Simulation.seeds(2, or: "ROSTER_COUCHDB_SEEDS"))
  func onCouchDB(seed: Int) async throws {
    let (simulation, database) = (Simulation(seed: 5000 + seed), try await TestDatabase())
    try await simulation.run(
      service: { try database.service(link: simulation.link) }, saves: database.saveCount,
      loseData: { _ in
        for method in ["DELETE", "PUT"] { try await database.send(method) }
      })
  }
}
