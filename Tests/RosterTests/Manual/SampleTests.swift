import Foundation
import TestSupport
import Testing

@Suite struct SampleTests {
  private func files(in folders: String..., ending: String) throws -> [(name: String, text: String)]
  {
    try folders.flatMap { folder in
      let url = projectRoot.appending(path: folder)
      return try FileManager.default.subpathsOfDirectory(atPath: url.path).filter {
        $0.hasSuffix(ending)
      }
      .map { ($0, try String(contentsOf: url.appending(path: $0), encoding: .utf8)) }
    }
  }

  @Test func everySwiftSampleInTheDocsStandsInACompiledFile() throws {
    // The formatter may wrap a line, and add a trailing comma.
    func squeezed(_ text: String) -> Data { Data(text.utf8.filter { $0 > 0x20 && $0 != 0x2C }) }
    let sources = try files(
      in: "Tests/RosterTests/Manual", "Tests/AppleStandIns/Samples", "Tests/RosterGTKTests",
      "Tests/RosterCoreDataImportTests", "Tests/Packaging/Sources", "Examples/ReadingList/Sources",
      ending: ".swift"
    ).map { squeezed($0.text) }
    let readme = try String(contentsOf: projectRoot.appending(path: "README.md"), encoding: .utf8)
    var count = 0
    let manual = try files(in: "Sources/Roster/Roster.docc", ending: ".md")
    let docComments = try files(in: "Sources", ending: ".swift").map {
      (name: $0.name, text: $0.text.replacing("///", with: ""))
    }
    for page in manual + docComments + [("README.md", readme)] {
      // `Scripts/test-getting-started.sh` builds and runs that page's first two as they stand.
      let skipped = page.name == "GettingStarted.md" ? 3 : 1
      for rest in page.text.components(separatedBy: "```swift\n").dropFirst(skipped) {
        let sample = rest.components(separatedBy: "```")[0]
        let isCompiled = sources.contains { $0.range(of: squeezed(sample)) != nil }
        #expect(isCompiled, "\(page.name): \(sample)")
        count += 1
      }
    }
    #expect(count > 40)
  }

  @Test func everyLinkLeadsToAFileAndAHeadingOnGitHub() throws {
    let manual = "Sources/Roster/Roster.docc"
    for folder in [projectRoot, projectRoot.appending(path: manual)] {
      for name in try FileManager.default.contentsOfDirectory(atPath: folder.path)
      where name.hasSuffix(".md") {
        let text = try String(contentsOf: folder.appending(path: name), encoding: .utf8)
        #expect(!text.contains("<doc:"), "\(name)")
        for link in text.matches(of: #/\]\(([\w./-]*)(?:#([\w-]+))?\)/#) {
          let target = folder.appending(path: link.1.isEmpty ? name : String(link.1))
          #expect(FileManager.default.fileExists(atPath: target.path), "\(name): \(link.0)")
          guard let anchor = link.2 else { continue }
          let heading = "# \(anchor.replacing("-", with: " "))\n"
          let page = try String(contentsOf: target, encoding: .utf8).lowercased()
          #expect(page.contains(heading), "\(name): \(link.0)")
        }
      }
    }
  }
}
