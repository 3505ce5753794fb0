import Roster
import Testing

// The examples in the doc comments of lists and flows, other than those that the manual has too.
@MainActor struct ListAndFlowDocComments {
  typealias Message = ListsSamples.Message

  @Test func anArraySourceShowsANewElement() {
    let drafts = ArrayDataSource([Message(text: "Hello")])
    drafts.elements.append(Message(text: "Goodbye"))
    #expect(drafts.count == 2)
  }
}
