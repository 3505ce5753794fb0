import Foundation
import Testing

@testable import RosterSync

@MainActor @Suite(.serialized) struct ConvergenceTests {
  @Test(arguments: Simulation.seeds(6, or: "ROSTER_MEMORY_SEEDS")) func inMemory(seed: Int)
    async throws
  {
    let simulation = Simulation(seed: seed)
    let server = InMemoryService()
    try await simulation.run(
      service: { UnreliableService(server: server, link: simulation.link) },
      saves: { await server.saveCount })
  }

  @Test(.needsCouchDB, arguments: Simulation.seeds(2, or: "ROSTER_COUCHDB_SEEDS"))
  func onCouchDB(seed: Int) async throws {
    let (simulation, database) = (Simulation(seed: 5000 + seed), try await TestDatabase())
    try await simulation.run(
      service: { try database.service(link: simulation.link) }, saves: database.saveCount)
  }
}
