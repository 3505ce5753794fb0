import Foundation
import Roster
import Testing

@MainActor struct EditingSamples {
  struct Cookbook: Model {
    var id = UUID()
    var title = ""
  }

  struct Recipe: Model, Equatable {
    var id = UUID()
    var name = ""
    var cookbook: Reference<Cookbook>?
  }

  enum ReviewError: Error { case starsOutOfRange }

  struct Review: ValidatedModel {
    var id = UUID()
    var stars = 3

    func validate() throws {
      guard (1...5).contains(stars) else { throw ReviewError.starsOutOfRange }
    }
  }

  @Test func aDetailShowsWhatADraftSaves() async throws {
    let models = try await ModelController(
      .temporary, models: [Cookbook.self, Recipe.self, Review.self])
    let soup = try await models.add(Recipe.self)
    let detail = FetchedRow(Recipe.self, id: soup.id, in: models)
    let draft = RowDraft(editing: soup, in: models)
    draft.value.name = "Pea soup"
    if draft.hasChanges { try await draft.save() }
    try await detail.settled()
    #expect(detail.value?.name == "Pea soup")
    await #expect(throws: ReviewError.self) { try await models.add(Review(stars: 6)) }
  }

  @Test func aStaleRowIsMerged() async throws {
    let models = try await ModelController(.temporary, models: [Cookbook.self, Recipe.self])
    let (soup, book) = try await (models.add(Recipe.self), models.add(Cookbook.self))
    try await models.update(Recipe.self, id: soup.id) { $0.cookbook = Reference(book) }
    var edited = soup
    edited.name = "Pea soup"
    try await models.save(edited, changedFrom: soup)
    #expect(
      try await models.fetch(Recipe.self) == [
        Recipe(id: soup.id, name: "Pea soup", cookbook: Reference(book))
      ])
  }

  @Test func aFormSavesWhatItPreviewed() async throws {
    let models = try await ModelController(.temporary, models: [Cookbook.self, Recipe.self])
    let soup = try await models.add(Recipe.self)

    let form = EditingContext(models)
    let book = Cookbook(title: "Soups")
    form.add(book)
    try await form.update(Recipe.self, id: soup.id) { $0.cookbook = Reference(book) }
    let preview = try await form.fetch(Recipe.self, id: soup.id)
    if form.hasChanges { try await form.save() }

    #expect(preview?.cookbook?.id == book.id)
    #expect(try await models.fetch(Recipe.self) == [preview])
  }
}
