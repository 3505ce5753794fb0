import Foundation
import RosterStore
import TestSupport
import Testing

private struct Node: Model, Equatable {
  var id = 0
  var parent: Reference<Node>?
  static var deleteRules: [DeleteRule<Node>] { [.cascade(\.parent)] }
}

private struct Label: Model, Equatable {
  var id = ""
  var isBright = false
}

private struct Note: Model, Equatable {
  var id = UUID()
  var node = Reference<Node>(id: 0)
  var labels: [Reference<Label>] = []
  var pin: Reference<Label>?
  static var deleteRules: [DeleteRule<Note>] { [.deny(\.pin)] }
}

@Suite struct RelationshipTests {
  @Test func deletingATargetNullifiesAndSavingItDisturbsNothing() async throws {
    let store = try openStore(Cookbook.self, Recipe.self)
    var book = try await store.add(Cookbook.self)
    try await store.add(contentsOf: [Recipe(cookbook: Reference(book)), Recipe()])
    book.title = "New"
    try await store.save(book)
    #expect(try await store.total(Recipe.self, where: .related(\.cookbook, to: book)) == 1)
    try await store.delete(Cookbook.self, id: book.id)
    #expect(try await store.fetch(Recipe.self).map(\.cookbook) == [nil, nil])
  }

  @Test func aCascadeRunsThroughLongChainsAndCycles() async throws {
    let store = try openStore(Node.self)
    try await store.add(
      contentsOf: (0..<3000).map { Node(id: $0, parent: Reference(id: ($0 + 1) % 3000)) })
    try await store.add(Node(id: -1))
    #expect(try await store.delete(Node.self, id: 7))
    #expect(try await store.fetch(Node.self) == [Node(id: -1)])
  }

  @Test func aDeniedDeleteUndoesItsCascade() async throws {
    let store = try openStore(Node.self, Label.self, Note.self)
    try await store.add(contentsOf: [Node(id: 1), Node(id: 2, parent: Reference(id: 1))])
    try await store.add(Label(id: "a"))
    try await store.add(Note(node: Reference(id: 2), pin: Reference(id: "a")))
    await expectError(.deleteDenied, naming: "Note.node") {
      try await store.delete(Node.self, id: 1)
    }
    await expectError(.deleteDenied, naming: "Note.pin") {
      try await store.delete(Label.self, id: "a")
    }
    try await store.write { _ = try? $0.delete(Node.self, id: 1) }
    #expect(try await store.total(Node.self) == 2)
  }

  @Test func anArrayKeepsItsOrderAndDropsADeletedTarget() async throws {
    let scratch = try Scratch()
    let store = try openStore(Node.self, Label.self, Note.self, at: .file(scratch["a"]))
    let labels = [Label(id: "z"), Label(id: "e\u{301}", isBright: true), Label(id: "1")]
    let note = Note(labels: (labels + [labels[1]]).map { Reference($0) })
    try await store.write {
      try $0.add(contentsOf: [note, Note()])
      try $0.add(Node())
      try $0.add(contentsOf: labels)
    }
    let bright = Filter<Note>.related(\.labels, where: Filter(#Predicate { $0.isBright }))
    #expect(
      try await store.fetch(Note.self, where: .related(\.labels, to: Reference(id: "\u{E9}"))) == [
        note
      ])
    #expect(try await store.fetch(Note.self, where: bright) == [note])
    try await store.delete(Label.self, id: "é")
    #expect(try await store.fetch(Note.self, id: note.id)?.labels.map(\.id) == ["z", "1"])
    try shell(scratch["a"], "UPDATE Note SET labels = '[\"1\"]'")
    #expect(try await store.total(Note.self, where: .related(\.labels, to: labels[2])) == 2)
    #expect(try await store.total(Note.self, where: .related(\.labels, to: labels[0])) == 0)
  }

  @Test func aReferenceMustLeadSomewhereWhenTheWriteEnds() async throws {
    let scratch = try Scratch()
    let store = try openStore(Cookbook.self, Recipe.self, at: .file(scratch["a"]))
    let book = Cookbook()
    let recipe = Recipe(cookbook: Reference(book))
    await expectError(.missingReference, naming: "Recipe.cookbook", "\(book.id)") {
      try await store.add(recipe)
    }
    try await store.write {
      try $0.add(recipe)
      try $0.add(book)
    }
    try shell(scratch["a"], "DELETE FROM Cookbook")
    #expect(try await store.update(Recipe.self, id: recipe.id) { $0.rating = 1 }.cookbook != nil)
  }

  @Test func aModelThatAProgramDoesNotListKeepsItsRules() async throws {
    let scratch = try Scratch()
    let app = try openStore(Node.self, Label.self, Note.self, at: .file(scratch["a"]))
    try await app.add(Node())
    try await app.add(contentsOf: [Label(id: "a"), Label(id: "b")])
    try await app.add(Note(pin: Reference(id: "b")))
    try shell(scratch["a"], "UPDATE Note SET labels = '[\"a\", \"b\"]'")
    let widget = try openStore(Label.self, at: .file(scratch["a"]))
    try await widget.delete(Label.self, id: "a")
    await expectError(.deleteDenied) { try await widget.delete(Label.self, id: "b") }
    #expect(try await app.fetch(Note.self).first?.labels.map(\.id) == ["b"])
  }
}
