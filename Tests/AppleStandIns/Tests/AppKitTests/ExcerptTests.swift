import AppKit
import Roster
import RosterAppKit
import Testing

struct ExcerptTests {
  @Test func anExcerptHasItsMatchesInBold() {
    let runs = SearchExcerpt(of: "A week in Łódź", matching: "lodz").attributedText().runs
    let traits = runs.map { ($0.attributes[.font] as? NSFont)?.fontDescriptor.symbolicTraits }
    #expect(runs.map(\.text) == ["A week in ", "Łódź"] && traits == [[], .bold])
  }
}
