import Foundation
import Roster
import TestSupport
import Testing

struct BackupsSamples {
  struct Message: Model { var id = 0 }

  @Test func aBackupIsRestored() async throws {
    let scratch = try Scratch()
    let (url, storeURL) = (scratch["backup"], scratch["store"])
    let models = try await ModelController(.file(storeURL), models: [Message.self])
    try await models.add(Message(id: 1))
    try await models.backUp(to: url)
    try await models.add(Message(id: 2))

    try await models.compact()

    try await models.restore(from: url)
    #expect(try await models.fetch(Message.self).map(\.id) == [1])

    try await models.erase()
    try Data("damaged".utf8).write(to: storeURL)

    let backup = try await ModelController(reading: .file(url), models: [])
    try await backup.backUp(to: storeURL)
    try await backup.close()

    let widget = try await ModelController(reading: .file(storeURL), models: [Message.self])
    #expect(try await widget.fetch(Message.self).map(\.id) == [1])
    try await widget.close()
    withExtendedLifetime(scratch) {}
  }
}
