import Foundation
import Roster
import TestSupport
import Testing

struct BackupsSamples {
  struct Message: Model { var id = 0 }

  struct Word: Model {
    var id = ""
    var meaning = ""
  }

  @Test func aFilledStoreIsShipped() async throws {
    let scratch = try Scratch()
    let bundled = scratch["words"]
    let source = try await ModelController(.temporary, models: [Word.self])
    try await source.add(Word(id: "roster", meaning: "a list"))
    try await source.backUp(to: bundled)
    try FileManager.default.setAttributes([.posixPermissions: 0o444], ofItemAtPath: bundled.path)

    let dictionary = try await ModelController(reading: .file(bundled), models: [Word.self])
    let models = try await ModelController(.temporary, models: [Word.self])
    if try await models.total(Word.self) == 0 { try await models.restore(from: bundled) }

    try await models.add(Word(id: "own"))
    #expect(try await dictionary.total(Word.self) == 1)
    #expect(try await models.total(Word.self) == 2)
    try await dictionary.close()
    withExtendedLifetime(scratch) {}
  }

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
