import Foundation
import Roster
import Testing

private nonisolated struct Chapter: Identifiable, Equatable {
  var id: String
  var parts: [Chapter]?
}

private enum Stored {
  struct Note: Sortable {
    var id = UUID()
    var isFolder = false
    var isArchived = false
    var parent: Reference<Note>?
    var rank = SortRank()

    static var defaultSort: [Sort<Note>] { [.ascending(\.rank)] }
  }
}

@MainActor struct OutlinesSamples {
  private typealias Note = Stored.Note

  @Test func valuesInMemory() {
    var changed: [String?] = []

    let book = ArrayDataSource([Chapter(id: "Soups", parts: [Chapter(id: "Broths")])])
    let outline = OutlineDataSource(book, children: \.parts)
    let soups = outline.children(of: "Soups")

    let observation = outline.observeTree { level, changes in
      changed.append(level.parentID)
    }
    book.elements[0].parts?.append(Chapter(id: "Chowders"))

    observation.cancel()
    #expect(changed == [nil, "Soups"])
    #expect(soups?.count == 2)

    let rows = ExpandedOutline(outline)
    rows.expanded.insert("Soups")
    let indent = rows.depth(of: "Broths")
    #expect(indent == 1)
  }

  @Test func aStoredTree() async throws {
    let models = try await ModelController(.temporary, models: [Note.self])
    let folder = try await models.add(Note.self) { $0.isFolder = true }
    let recipe = Note(parent: Reference(folder))
    let old = Note(isArchived: true, parent: Reference(folder))
    let first = Note(parent: Reference(folder), rank: SortRank())
    try await models.add(contentsOf: [recipe, old, first])

    let notes = OutlineDataSource(Note.self, in: models, parent: \.parent) { $0.isFolder }
    try await notes.settled()
    let contents = notes.children(of: folder.id)

    let rows = ExpandedOutline(notes)
    rows.expanded.insert(folder.id)
    try await rows.settled()
    let indent = rows.depth(of: recipe.id)  // 1
    #expect(contents?.count == 3 && indent == 1)

    notes.filter = Filter(#Predicate { !$0.isArchived })
    try await rows.move(first.id, to: [0, 1])
    #expect(rows.snapshot.map(\.id) == [folder.id, first.id, recipe.id])
    try await notes.move(recipe.id, under: folder.id, at: 0)
    #expect(rows.snapshot.map(\.id) == [folder.id, recipe.id, first.id])
  }
}
