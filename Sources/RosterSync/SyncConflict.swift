import Foundation
import RosterStore

/// A version of a row that did not stand whole. It is kept on the device that merged it.
///
/// It stays until it is dismissed or its row is deleted. A row keeps its newest ten.
public struct SyncConflict<M: Model>: Identifiable, Sendable {
  /// Tells this conflict from every other in its store.
  public let id: Int64
  /// The row as the side that gave way had it.
  public let overruled: M
  /// The names of the properties that clashed. Empty for a row that this device added before its
  /// first round, and that stays deleted.
  public let properties: [String]
  /// When this device merged it.
  public let date: Date
}

extension Settlement {

  func saveConflicts() throws {
    let key: SQLValue = .text(name)
    if isRevived, row != nil {
      try connection.run(
        "DELETE FROM \(SyncTables.conflicts) WHERE name = ? AND properties = '[]'", [key])
    }
    for conflict in conflicts {
      // The `local` properties are this device's in either version.
      let values: SyncedTable.Values = (lastRow ?? [:]).merging(conflict.values) { $1 }
      try SyncTables.addConflict(
        of: name, in: conflict.properties, overruled: values, at: merger.now, on: connection)
    }
  }
}

extension Merger {
  /// Newest first. A reference to a row that has been deleted since is left out, so that the
  /// overruled row can be saved.
  func conflicts<M: Model>(of type: M.Type) throws -> [SyncConflict<M>] {
    guard let key = scope.key(of: M.modelName), let table = tables[key] else { return [] }
    let sql = """
      SELECT id, name, time, properties, row FROM \(SyncTables.conflicts) \
      WHERE \(SyncTables.sqlIsOfModel) ORDER BY id DESC
      """
    return try connection.rows(sql, [.text(key)]).map { stored in
      var values = try SyncedTable.Values(packed: stored[4].blob ?? [])
      let gone: [String] = try table.looseTargets(of: values).filter { try !isShown($0) }
      values = table.releasing(Set(gone), from: values)
      return SyncConflict(
        id: stored[0].integer ?? 0,
        overruled: table.model(type, id: (stored[1].text ?? "").modelAndID.id, values: values),
        properties: stored[3].listed?.compactMap(\.text) ?? [],
        date: Date(milliseconds: stored[2].integer ?? 0))
    }
  }
}

extension Date {
  init(milliseconds: Int64) { self.init(timeIntervalSince1970: Double(milliseconds) / 1000) }
}
