import Foundation
import Observation
import Roster
import TestSupport
import Testing

/// What is a step, and how many are kept.
@MainActor struct UndoHistoryTests {
  typealias Todo = Planner.Todo
  typealias Tag = Planner.Tag

  let app: Planner
  var models: ModelController { app.models }
  var history: UndoHistory { app.history }

  init() throws { app = try Planner() }

  func tags() async throws -> [Int] { try await models.fetch(Tag.self).map(\.id) }

  @Test func everyWayToWriteIsAStep() async throws {
    try await models.add(contentsOf: [Todo(id: "a"), Todo(id: "b")])
    let list = FetchedDataSource(Todo.self, in: models, sort: [.ascending(\.rank)])
    try Data(#"[{"id": 7}]"#.utf8).write(to: app.scratch["tags.json"])
    let ways: [String: @MainActor () async throws -> Void] = [
      "blocking": { try models.writeAndWait { try $0.add(Tag(id: 1)) } },
      "upsert": { try await models.upsert(contentsOf: [Tag(id: 1)], by: [\.id]) { $0 = $1 } },
      "child task": {
        async let adding: Void = models.add(Tag(id: 1))
        try await adding
      },
      "context": {
        let form = EditingContext(models)
        form.delete(Todo.self, id: "a")
        try await form.update(Todo.self, id: "b") { $0.title = "new" }
        _ = try await form.fetch(Todo.self, id: "b")
        try await form.save()
      },
      "draft": { try await RowDraft(adding: Tag(id: 1), in: models).save() },
      "move": { try await list.move("a", to: [0, 1]) },
      "import": { try await models.importJSON(Tag.self, from: app.scratch["tags.json"]) },
    ]
    let first = try await app.state()
    for (name, write) in ways {
      try await list.settled()
      try await history.record(name, write)
      #expect(try await app.state() != first && history.undoName == name)
      try await history.undo()
      #expect(try await app.state() == first && history.undoName == nil, "\(name)")
    }
  }

  @Test func aListShowsAnUndoAsAnOrdinaryBatch() async throws {
    try await models.add(contentsOf: ["a", "b", "c"].map { Todo(id: $0) })
    let list = FetchedDataSource(Todo.self, in: models)
    try await history.record("Delete") { try await models.delete(Todo.self, id: "b") }
    try await list.settled()
    var batches: [ListChanges] = []
    let observation = list.observe { batches.append($0) }
    try await history.undo()
    try await list.settled()
    #expect(batches.map(\.insertedRows) == [[[0, 1]]] && batches.map(\.isReload) == [false])
    observation.cancel()
  }

  @Test func typingIsOneStepUntilTheKeyChangesOrSomethingIsUndone() async throws {
    try await models.add(Todo(id: "a"))
    func type(_ text: String, key: String) async throws {
      try await history.record("Typing", coalescing: key) {
        try await app.edit("a") { $0.title += text }
      }
    }
    for text in ["a", "b"] { try await type(text, key: "one") }
    try await type("c", key: "two")
    try await history.undo()
    for text in ["d", "e"] { try await type(text, key: "one") }
    #expect(history.redoName == nil)
    try await history.undo()
    #expect(try await app.todo("a")?.title == "ab")
    try await history.undo()
    #expect(try await app.todo("a")?.title == "" && history.undoName == nil)
  }

  @Test func keystrokesThatOverlapAreOneStepHoweverTheyEnd() async throws {
    try await models.add(Todo(id: "a"))
    let keystrokes = (0..<50).map { number in
      Task {
        try await history.record("Typing", coalescing: 1) {
          try await app.edit("a") { $0.title += "\(number % 10)" }
          for _ in 0..<(50 - number) % 7 { _ = try await app.todo("a") }
        }
      }
    }
    for keystroke in keystrokes { try await keystroke.value }
    #expect(try await app.todo("a")?.title == String(repeating: "0123456789", count: 5))
    try await history.undo()
    #expect(try await app.todo("a")?.title == "" && history.undoName == nil)
  }

  @Test func whatWroteNothingIsNoStepAndLeavesRedoAlone() async throws {
    try await models.add(Tag(id: 1))
    try await history.record("Add") { try await models.add(Tag(id: 2)) }
    try await history.undo()
    try await history.record("Same") { try await models.save(Tag(id: 1)) }
    try? await history.record("Failed") {
      try await models.add(contentsOf: [Tag(id: 3), Tag(id: 1)])
    }
    #expect(await history.record("Idle") { 7 } == 7)
    #expect(history.undoName == nil && history.redoName == "Add")
  }

  @Test func whatABodyCommittedBeforeItThrewIsAStep() async throws {
    await #expect(throws: RosterError.self) {
      try await history.record("Add") { for _ in 0..<2 { try await models.add(Tag(id: 1)) } }
    }
    try await history.undo()
    #expect(try await tags() == [])
  }

  @Test func otherTasksAndOtherStoresAreNotInAStep() async throws {
    let other = try Planner()
    var straggler: Task<Void, any Error>?
    try await history.record("Add") {
      try await Task.detached { [models] in try await models.add(Tag(id: 1)) }.value
      try await other.history.record("Theirs") {
        try await other.models.add(Tag(id: 2))
        try await history.record("Inner") { try await models.add(Tag(id: 2)) }
      }
      try await models.add(Tag(id: 3))
      straggler = Task { try await models.add(Tag(id: 4)) }
    }
    try await straggler?.value
    try await history.undo()
    #expect(try await tags() == [1, 4] && history.undoName == nil)
    #expect(try await other.models.total(Tag.self) == 1 && other.history.undoName == "Theirs")
  }

  @Test func stepsThatOverlapAreUndoneInTheOrderOfTheirWrites() async throws {
    try await models.add(Todo(id: "a"))
    let second: @MainActor () async throws -> Void = {
      try await history.record("Second") { try await app.edit("a") { $0.points = 2 } }
    }
    try await history.record("First") {
      try await app.edit("a") { $0.points = 1 }
      try await Task.detached { try await second() }.value
    }
    #expect(history.undoName == "Second")
    for _ in 0..<2 { try await history.undo() }
    #expect(try await app.todo("a")?.points == 0)
  }

  @Test func callsInQuickSuccessionRunInOrder() async throws {
    let calls = "1 2 3 undo undo redo 4 5 undo 6 undo undo undo redo redo".split(separator: " ")
    let tasks = calls.map { call in
      Task {
        guard let id = Int(call) else {
          return call == "undo" ? try await history.undo() : try await history.redo()
        }
        // One write each, since steps that overlap stand in the order of their last writes.
        try await history.record("\(id)") {
          try await models.add(contentsOf: [Tag(id: id), Tag(id: id + 10)])
        }
      }
    }
    for task in tasks { try await task.value }
    #expect(try await tags() == [1, 2, 4, 11, 12, 14])
    #expect(history.undoName == "4" && history.redoName == "6")
  }

  @Test func undoInsideRecordIsRefused() async throws {
    let error = await #expect(throws: RosterError.self) {
      try await history.record("Wrong") { try await history.undo() }
    }
    #expect(error?.code == .misuse)
  }

  @Test func largeValuesAreUndoneAndCostNoEarlierStep() async throws {
    typealias Comment = Planner.Comment
    try await history.record("Add") { try await models.add(Todo(id: "a")) }
    let photos = (1...12).map {
      Comment(id: $0, todo: Reference(id: "a"), data: Data(repeating: UInt8($0), count: 3 << 20))
    }
    func stored() async throws -> [Data] { try await models.fetch(Comment.self).map(\.data) }
    try await history.record("Import") { try await models.add(contentsOf: photos) }
    try await history.record("Crop") {
      for id in 1...2 { try await models.update(Comment.self, id: id) { $0.data.removeLast() } }
    }
    let cropped = try await stored()
    try await history.record("Delete") {
      try await models.delete(Comment.self, where: #Predicate { _ in true })
    }
    try await history.undo()
    #expect(try await stored() == cropped)
    try await models.update(Comment.self, id: 2) { $0.data[0] = 0 }
    try await history.undo()
    #expect(try await stored().prefix(2).map(\.count) == [3 << 20, 3 << 20 - 1])
    for _ in 1...2 { try await history.undo() }
    #expect(try shell(app.url, "SELECT id FROM Comment") == "2")
    try await history.redo()
    #expect(try await stored().dropFirst(2) == photos.dropFirst(2).map(\.data)[...])
  }

  @Test func theOldestStepsGoWhenTheHistoryIsFull() async throws {
    var options = StoreOptions(durability: .relaxed)
    #expect(options.undoSize == 32 << 20)
    options.undoSize = 32 << 14
    let models = try ModelController(.temporary, models: [Word.self], options: options)
    let history = UndoHistory(models)
    // Ids stay in memory.
    for letter in "abcd" {
      try await history.record("Add") {
        try await models.add(Word(id: String(repeating: letter, count: 10 << 14)))
      }
    }
    for _ in 1...4 { try await history.undo() }
    #expect(try await models.fetch(Word.self).map(\.id.first) == ["a"])
  }

  private struct Word: Model { var id = "" }

  @Test func aWriteTooLargeToUndoIsRefused() async throws {
    var options = StoreOptions(durability: .relaxed)
    options.undoStepSize = 1 << 20
    let models = try ModelController(.temporary, models: [Tag.self], options: options)
    let history = UndoHistory(models)
    try await history.record("One") { try await models.add(Tag(id: 0)) }
    let error = await #expect(throws: RosterError.self) {
      try await history.record("Many") {
        try await models.write { for id in 1...10_000 { try? $0.add(Tag(id: id)) } }
      }
    }
    #expect(error?.code == .limitExceeded && history.undoName == "One")
    #expect(try await models.fetch(Tag.self).map(\.id) == [0])
  }

  @Test func theNamesAreObservableAndRemoveAllForgetsThem() async throws {
    try await confirmation { changed in
      withObservationTracking {
        _ = history.undoName
      } onChange: {
        changed()
      }
      try await history.record("Add") { try await models.add(Tag(id: 1)) }
    }
    history.removeAll()
    try await history.undo()
    #expect(try await tags() == [1] && history.undoName == nil)
  }
}
