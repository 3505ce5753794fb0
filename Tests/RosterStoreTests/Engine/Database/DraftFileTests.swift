import Foundation
import TestSupport
import Testing

@testable import RosterStore

struct DraftFileTests {
  struct Row: Model { var id = 0 }

  @Test func aSandboxedAppsDraftIsNotBesideItsTarget() async throws {
    let scratch = try Scratch()
    let store = try await ModelController(.temporary, models: [Row.self])
    try Data("old".utf8).write(to: scratch["chosen"])
    let folder: URL
    do {
      let draft = try DraftFile(
        for: scratch["chosen"], from: store.database.file, isSandboxed: true)
      folder = URL(filePath: draft.path).deletingLastPathComponent()
      #expect(folder.resolvingSymlinksInPath() != scratch.url.resolvingSymlinksInPath())
      try draft.append(Data("new".utf8))
      try draft.moveIntoPlace()
    }
    #expect(try Data(contentsOf: scratch["chosen"]) == Data("new".utf8))
    #expect(!FileManager.default.fileExists(atPath: folder.path))
  }
}
