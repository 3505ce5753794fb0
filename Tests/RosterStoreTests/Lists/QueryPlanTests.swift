import Foundation
import Testing

@testable import RosterStore

@Suite struct QueryPlanTests {
  private func explain(_ query: (SQLBuilder, ReadContext) throws -> String) throws -> String {
    let store = try openStore(Cookbook.self, Recipe.self)
    defer { withExtendedLifetime(store) {} }
    return try store.database.read { context in
      let builder = SQLBuilder(try context.catalog.model(Recipe.self).table, in: context)
      var steps: [String] = []
      try builder.each("EXPLAIN QUERY PLAN " + query(builder, context)) {
        steps.append($0[3].label)
      }
      return steps.joined(separator: "\n")
    }
  }

  @Test(arguments: [Recipe.defaultGrouping, nil], [nil, "IS NULL", "< x'00'", ">= x'00'"])
  func theDefaultListReadsOneIndexAndSortsNothing(grouping: Grouping<Recipe>?, slice: String?)
    throws
  {
    let plan = try explain { builder, context in
      let plan = try ListPlan(
        filter: nil, search: nil, sort: Recipe.defaultSort, grouping: grouping, in: context)
      let key = builder.key(try #require(plan.sort.terms[0].property.ownColumn), in: builder.root)
      return try plan.orderQuery(
        builder, group: plan.grouping?.property.ownColumn,
        where: slice.map { " WHERE \(key) \($0)" } ?? "")
    }
    #expect(plan.contains("COVERING INDEX") && !plan.contains("TEMP"), "\(plan)")
  }

  @Test func anIndexIsWalkedBackwardsWithNoSort() throws {
    let plan = try explain { builder, context in
      let plan = try ListPlan(
        filter: nil, search: nil, sort: [Sort<Recipe>.descending(\.name)], grouping: nil,
        in: context)
      #expect(plan.sort.readsIndexBackwards() == true)
      return try plan.orderQuery(builder, group: nil, backwards: true)
    }
    #expect(plan.contains("COVERING INDEX") && !plan.contains("TEMP"), "\(plan)")
  }

  @Test(arguments: [false, true]) func aLimitedListTakesFewStepsInALargeTable(backwards: Bool)
    throws
  {
    let store = try openStore(Cookbook.self, Recipe.self)
    let book = Cookbook()
    try store.writeAndWait {
      try $0.add(book)
      try $0.add(
        contentsOf: (0..<6000).map { number in
          var recipe = Recipe()
          (recipe.name, recipe.course) = ("\(number / 2000)", "\(number % 2)")
          recipe.cookbook = number % 3 == 0 ? nil : Reference(book)
          return recipe
        })
    }
    let lists: [(Filter<Recipe>?, Grouping<Recipe>?)] = [
      (nil, nil), (nil, Recipe.defaultGrouping), (.related(\.cookbook, to: book), nil),
    ]
    try store.database.read { context in
      for (filter, grouping) in lists {
        let plan = try ListPlan(
          filter: filter, search: nil, sort: Recipe.defaultSort, grouping: grouping, in: context)
        var seek = Seek(
          try #require(RowSeeker(plan)), count: 50, backwards: backwards, walksIndex: true,
          in: context)
        let rows = try context.connection.within(steps: 5000) { try seek.rows(beyond: nil) }
        #expect(rows?.count == 50)
      }
    }
  }

  @Test func idsGroupsAndReferencesAreFoundByIndex() throws {
    let ids = [UUID(), UUID()]
    let filters: [Filter<Recipe>] = [
      Filter(#Predicate { $0.course == "Soup" }), Filter(#Predicate { ids.contains($0.id) }),
      .related(\.cookbook, to: Cookbook()),
      .related(\.cookbook, where: Filter(#Predicate { $0.title == "" })),
    ]
    for filter in filters {
      let plan = try explain { builder, _ in
        try builder.select([]) + builder.whereClause(filter.condition)
      }
      #expect(plan.hasPrefix("SEARCH t0"), "\(plan)")
    }
  }
}
