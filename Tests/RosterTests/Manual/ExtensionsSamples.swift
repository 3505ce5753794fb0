import Foundation
import Roster
import TestSupport
import Testing

struct ExtensionsSamples {
  enum App {
    struct Message: Model {
      var id = UUID()
      var text = "Hello"
      var isRead = false
    }
  }

  struct Message: Model {
    var id = UUID()
    var text = ""
  }

  @Test func aWidgetReadsSomeOfTheProperties() async throws {
    let scratch = try Scratch()
    let storeURL = scratch["store"]
    try await ModelController(.file(storeURL), models: [App.Message.self]).add(App.Message())

    let widget = try await ModelController(reading: .file(storeURL), models: [Message.self])
    let latest = try await widget.fetch(Message.self, limit: 5)

    #expect(latest.map(\.text) == ["Hello"])
    try await widget.close()
    withExtendedLifetime(scratch) {}
  }
}
