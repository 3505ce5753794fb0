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
      for rest in page.text.components(separatedBy: "```swift\n").dropFirst() {
        let sample = rest.components(separatedBy: "```")[0]
        let isCompiled = sources.contains { $0.range(of: squeezed(sample)) != nil }
        #expect(isCompiled, "\(page.name): \(sample)")
        count += 1
      }
    }
    #expect(count > 40)
  }
}
