import Foundation
import RosterStore
import Testing

/// A set of references is a relationship, as an array of them is.
struct ReferenceSetTests {
  struct Tag: Model, Equatable {
    var id = ""
    var isHot = false
  }

  struct Note: ItemVersion {
    var id = 0
    var tags: Set<Reference<Tag>> = []
  }

  let app: Versions
  let red = Tag(id: "red", isHot: true)
  let blue = Tag(id: "blue")

  init() throws { app = try Versions() }

  @Test func itIsCheckedFollowedAndKeptCurrent() async throws {
    let store = try app.open([Tag.self, Note.self])
    try await store.add(contentsOf: [red, blue])
    let note = Note(tags: [Reference(red), Reference(blue)])
    try await store.add(contentsOf: [note, Note(id: 1, tags: [Reference(blue)])])
    await expectError(.missingReference, naming: "Item.tags", "invented") {
      try await store.add(Note(id: 2, tags: [Reference(id: "invented")]))
    }
    let filters: [Filter<Note>] = [
      .related(\.tags, to: red), .related(\.tags, to: Reference(red)),
      .related(\.tags, where: Filter(#Predicate<Tag> { $0.isHot })),
      try Filter(format: "ANY tags.isHot == YES"),
    ]
    for filter in filters { #expect(try await store.fetch(Note.self, where: filter) == [note]) }
    #expect(try await Set(store.fetch(note.tags).map(\.id)) == ["red", "blue"])
    try await store.delete(blue)
    #expect(try await store.fetch(Note.self).map(\.tags) == [[Reference(red)], []])
  }

  @Test func aSetThatWasOnlyDataBecomesOneWithNoMigration() async throws {
    struct Plain: ItemVersion {
      var id = 0
      var tags: Set<String> = ["red", "gone"]
    }
    try await app.seed(red, Plain())
    let store = try app.open([Tag.self, Note.self])
    #expect(try await store.total(Note.self, where: .related(\.tags, to: red)) == 1)
    try await store.delete(red)
    #expect(try await store.fetch(Note.self) == [Note(tags: [Reference(id: "gone")])])
  }

  @Test func anArrayThatRepeatsAReferenceIsNoSet() async throws {
    struct Listed: ItemVersion {
      var id = 0
      var tags: [Reference<Tag>] = []
    }
    try await app.seed(red, Listed(tags: [Reference(red), Reference(red)]))
    try app.expectRefusal(.needsMigration, [Tag.self, Note.self], naming: "Item.tags", "lose")
  }

  @Test func asAUniqueKeyItHasNoOrder() async throws {
    struct Pair: ItemVersion {
      var id = 0
      var tags: Set<Reference<Tag>> = []
      static var uniqueKeys: [[PartialKeyPath<Self>]] { [[\.tags]] }
    }
    let store = try app.open([Tag.self, Pair.self])
    let tags = (0..<12).map { Tag(id: "\($0)") }
    try await store.add(contentsOf: tags)
    try await store.add(Pair(tags: Set(tags.map(Reference.init))))
    var same = Set<Reference<Tag>>(minimumCapacity: 500)
    same.formUnion(tags.reversed().map(Reference.init))
    await expectError(.duplicate) { try await store.add(Pair(id: 1, tags: same)) }
  }
}
