import Foundation
import RosterList

/// A table view for tests: it keeps its own rows, and changes them only as each batch tells it to.
///
/// It reports any batch that `UITableView` would refuse, and any that leaves it different from the
/// snapshot, in its ids or, for `Equatable` elements, in its values. It reads every row after each
/// batch, so it suits small lists.
@MainActor public final class StrictTable<Element: Identifiable & Sendable> {
  /// Every batch delivered so far, oldest first.
  public private(set) var batches: [ListChanges] = []

  private let source: any DataSource<Element>
  private var contents: ShownRows
  private var recorded: [String] = []
  private var observation: ListObservation?

  /// Makes a table that shows `source`, and checks each batch that it delivers from now on.
  ///
  /// ```swift
  /// let table = StrictTable(recipes)
  ///
  /// try await models.add(contentsOf: [Recipe(name: "Tart"), Recipe(name: "Éclair")])
  /// try await recipes.settled()
  ///
  /// #expect(table.rows.joined().map(\.name) == ["Éclair", "Tart"])
  /// #expect(table.violations.isEmpty)
  /// ```
  public init(_ source: some DataSource<Element>) {
    self.source = source
    self.contents = ShownRows(source.snapshot)
    self.observation = source.observe { [weak self] in self?.receive($0) }
  }

  /// The table's own rows, section by section.
  public var rows: [[Element]] { contents.sections.map(\.rows) }

  /// A description of each fault so far, including a snapshot that changed with no batch. A test
  /// should expect this to be empty.
  public var violations: [String] {
    do {
      try contents.check(against: source.snapshot)
      return recorded
    } catch {
      return recorded + ["Now: \(error.message)"]
    }
  }

  private func receive(_ changes: ListChanges) {
    batches.append(changes)
    let snapshot: ListSnapshot<Element> = source.snapshot
    do {
      contents = changes.isReload ? ShownRows(snapshot) : try contents.applying(changes, snapshot)
      try contents.check(against: snapshot)
    } catch {
      recorded.append("Batch \(batches.count): \(error.message)")
      // Starting afresh keeps one fault from being reported for every later batch.
      contents = ShownRows(snapshot)
    }
  }
}
