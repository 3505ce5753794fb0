import Roster
import StandInBase
import Testing

@MainActor final class UndoManagerTests {
  struct Tag: Model {
    var id = 0
    var name = ""
    static var uniqueKeys: [[PartialKeyPath<Tag>]] { [[\.name]] }
  }

  let models: ModelController
  let history: UndoHistory
  let manager = UndoManager()
  var failures: [RosterError.Code?] = []

  init() throws {
    models = try ModelController(.temporary, models: [Tag.self])
    history = UndoHistory(models)
    history.connect(to: manager) { [weak self] in self?.failures.append(($0 as? RosterError)?.code)
    }
  }

  func save(_ id: Int, _ name: String, key: Int? = nil) async throws {
    try await history.record(name, coalescing: key) {
      try await models.save(Tag(id: id, name: name))
    }
    manager.endEvent()
  }

  /// The rows' names, and then the menu's titles, once the manager's requests have been met.
  func state() async throws -> String {
    await Task { await history.record("Waits its turn") {} }.value
    #expect(manager.faults.all == [])
    let rows = try await models.fetch(Tag.self).map(\.name).joined()
    return "\(rows) | \(manager.undoActionName) | \(manager.redoActionName)"
  }

  @Test(arguments: [true, false]) func theMenuUndoesAndRedoesByName(groupsByEvent: Bool)
    async throws
  {
    manager.groupsByEvent = groupsByEvent
    for (id, name) in ["a", "b", "c"].enumerated() { try await save(id, name) }
    try await save(3, "d", key: 1)
    try await save(3, "e", key: 1)
    #expect(try await state() == "abce | d | ")
    for _ in 0..<3 { manager.undo() }
    manager.redo()
    #expect(try await state() == "ab | b | c")
    try await save(4, "f")
    #expect(try await state() == "abf | f | ")
    history.removeAll()
    #expect(try await state() == "abf |  | " && failures == [])
  }

  @Test func theMenuFollowsTheAppsOwnUndo() async throws {
    try await save(1, "a")
    try await save(2, "b")
    try await history.undo()
    #expect(try await state() == "a | a | b")
    try await history.redo()
    #expect(try await state() == "ab | b | ")

    var typed = 1
    manager.registerUndo(withTarget: self) { _ in typed = 0 }
    manager.setActionName("Typing")
    manager.endEvent()
    try await history.undo()
    #expect(try await state() == "a | Typing | " && typed == 1)
    for _ in 0..<2 { manager.undo() }
    #expect(try await state() == " |  | a" && typed == 0)
  }

  @Test func aFailureIsReportedAndTheMenuStaysTrue() async throws {
    try await save(1, "a")
    try await save(1, "b")
    await models.suspend()
    manager.undo()
    await Task { await history.record("Waits its turn") {} }.value
    models.resume()
    #expect(try await state() == "b | b | " && failures == [.suspended])

    try await models.add(Tag(id: 2, name: "a"))
    manager.undo()
    #expect(try await state() == "ba | a | " && failures == [.suspended, .duplicate])
  }

  @Test(arguments: [false, true]) func stepsOfOnePassAreUndoneApart(afterTyping: Bool) async throws
  {
    if afterTyping {
      manager.registerUndo(withTarget: self) { _ in Issue.record("Undid the typing") }
      manager.setActionName("Typing")
    }
    for (id, name) in ["a", "b"].enumerated() {
      try await history.record(name) { try await models.save(Tag(id: id, name: name)) }
    }
    manager.endEvent()
    manager.undo()
    #expect(try await state() == "a | a | b")
    manager.undo()
    #expect(try await state() == " | \(afterTyping ? "Typing" : "") | a" && manager.groupsByEvent)
  }

  @Test func stepsFromBeforeConnectingAreUndoneApart() async throws {
    history.connect(to: nil) { Issue.record($0) }
    try await save(1, "a")
    try await save(2, "b")
    history.connect(to: manager) { Issue.record($0) }
    manager.undo()
    #expect(try await state() == "a | a | b")
  }

  @Test func anotherManagerTakesTheStepsOver() async throws {
    try await save(1, "a")
    let next = UndoManager()
    for _ in 0..<2 { history.connect(to: next) { Issue.record($0) } }
    #expect(!manager.canUndo && next.undoActionName == "a")
    next.undo()
    #expect(try await state() == " |  | " && !next.canUndo)
  }
}
