import Foundation
import Roster
import Testing

struct ComingFromOthersSamples {
  struct Trip: Model {
    var id = UUID()
    var name = ""
  }

  struct Stop: Model {
    var id = UUID()
    var city = ""
    var trip: Reference<Trip>?

    static var deleteRules: [DeleteRule<Stop>] { [.cascade(\.trip)] }
  }

  @Test func aFetchedRowIsACopy() async throws {
    let models = try await ModelController(.temporary, models: [Trip.self, Stop.self])
    let trip = try await models.add(Trip.self)
    try await models.add(Stop(city: "Riga", trip: Reference(trip)))

    try await models.update(Trip.self, id: trip.id) { $0.name = "Baltic" }
    let stops = try await models.fetch(Stop.self, where: .related(\.trip, to: trip))

    #expect(stops.map(\.city) == ["Riga"] && trip.name == "")
  }
}
