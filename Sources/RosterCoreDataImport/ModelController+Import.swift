import Foundation
import RosterStore

extension ModelController {
  /// Adds the rows of a Core Data SQLite store, all or nothing. It reads a copy, so the store's
  /// files stay as they are. Importing the same store again adds nothing twice.
  ///
  /// `progress` is told the fraction done, from 0 to 1, on the writer's thread.
  @discardableResult
  public func importCoreData(
    from url: URL, entities: [EntityMapping], progress: @Sendable (Double) -> Void = { _ in }
  ) async throws -> ImportReport {
    try await writeOnce { transaction in
      let source = try SourceStore(copying: url)
      let planner = try Planner(entities, in: source)
      let plans: [EntityPlan] = try planner.plans()
      let importer = try Importer(source)
      var report: ImportReport = try importer.run(plans, in: transaction, progress: progress)
      let unread: [String] = try source.leftBehind(by: plans) + source.ordersLeftBehind(by: plans)
      report.leftBehind = Set(report.leftBehind + unread).sorted()
      return report
    }
  }
}
