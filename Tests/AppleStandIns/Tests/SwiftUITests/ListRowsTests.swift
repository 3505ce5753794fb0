import Roster
import RosterSwiftUI
import SwiftUI
import Testing

@testable import Support

@MainActor struct ListRowsTests {
  @Test func onlyTheRowsThatAreDrawnAreDecodedAndABlankOneIsDisabled() {
    let source = BlankSource()
    #expect(lines(ListRows(source) { Text($0.id) }.draw(), limit: 3) == ["(0)", "1", "2"])
    #expect(source.storage.decoded == [0, 1, 2])
  }

  @Test func anExcerptIsNotReadAsMarkdown() {
    let excerpt = SearchExcerpt(of: "**Straße** 5", matching: "strasse")
    #expect(lines(Text(excerpt).draw()) == ["**[Straße]** 5"])
  }

  @Test func swipingDeletesAnyRowButABlankOne() {
    var deleted: [String] = []
    let view = ListRows(
      BlankSource(), onDelete: { deleted.append($0.id) }, content: { Text($0.id) })
    if case .each(_, let section, _, _) = view.draw()[0],
      case .section(_, let rows) = section(0)[0],
      case .each(_, let row, let delete, _) = rows[0]
    {
      delete?([0, 2])
      for case .swipeable(_, let actions) in row(0) + row(1) {
        for case .button(let tap) in actions { tap() }
      }
    }
    #expect(deleted == ["2", "1"])
  }

  @Test func aRowIsDraggedIntoAnotherSectionAndStaysThere() async throws {
    let (source, host) = (list("X:a,b Y:c"), Host())
    let mover = Mover(source)
    func drawn() -> [Drawn] {
      host.draw(
        ListRows(source) { Text($0.text) }.sectionHeader { Text($0.heading) }.onMove(mover.move))
    }
    guard case .each(_, _, _, let move?) = drawn()[0] else { throw Mover.Refusal() }
    move([0, 1], 4)
    #expect(
      lines(drawn()) == ["X=1", "b", "Y=2", "a", "c"]
        && source.lines == ["X=2", "a", "b", "Y=1", "c"])
    await mover.finish()
    #expect(source.lines == ["X=1", "b", "Y=2", "a", "c"] && lines(drawn()) == source.lines)
  }

  @Test func movableRowsAreSelectedByIDAndHeadersNotAtAll() {
    let source = list("X:a,b Y:c")
    let entries = Host().draw(ListRows(source) { Text($0.text) }.onMove(Mover(source).move))[0]
    #expect(entries.selections(of: String.self) == [nil, "a", "b", nil, "c"])
    #expect(
      entries.selections(of: AnyHashable.self).map { $0 != nil } == [
        false, true, true, false, true,
      ])
  }

  @Test(arguments: 0..<2) func eachRandomEditRedrawsTheList(seed: Int) async {
    var random = SeededRandom(seed: seed)
    let source = list("")
    let view = List { ListRows(source) { Text($0.text) } }
    for _ in 0..<100 {
      await confirmation { changed in
        let shown = withObservationTracking {
          lines(view.draw())
        } onChange: {
          changed()
        }
        #expect(shown == source.sections.flatMap { [$0.title] + $0.map(\.text) })
        source.elements = random.edited(source.elements)
      }
    }
  }
}
