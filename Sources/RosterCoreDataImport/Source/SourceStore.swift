import Foundation
import RosterStore

/// A private copy of a Core Data store, since even reading a SQLite file can change it.
final class SourceStore {
  let url: URL
  let connection: Connection
  /// The store's own UUID.
  let identifier: String
  let tables: [EntityTable]
  /// The join tables' columns, by table.
  let joins: [String: [String]]
  private let copy: TemporaryFolder

  init(copying url: URL) throws {
    self.url = url.resolvingSymlinksInPath()
    copy = TemporaryFolder()
    do {
      let connection = try Connection(path: copy.takeStore(at: self.url))
      let listTables = "SELECT name FROM sqlite_schema WHERE type = 'table'"
      let names: [String] = try connection.rows(listTables).compactMap { $0[0].text }
      guard names.contains("Z_PRIMARYKEY") else { throw RosterError(.notAStore, "") }
      // The copy is thrown away, so the tables added to it need not survive a crash.
      try connection.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN")
      func cell(_ column: String, _ table: String) throws -> SQLValue? {
        try names.contains(table) ? connection.first("SELECT \(column) FROM \(table)")?.first : nil
      }
      self.connection = connection
      identifier = try cell("Z_UUID", "Z_METADATA")?.text ?? ""
      tables = try EntityTable.all(
        on: connection, among: names,
        properties: CachedProperty.all(in: cell("Z_CONTENT", "Z_MODELCACHE") ?? .null))
      joins = try names.filter { JoinSide.parse($0) != nil }.reduce(into: [:]) { joins, name in
        joins[name] = try connection.columns(of: name).map(\.sqlName)
      }
    } catch let error as RosterError where [.notAStore, .sqlite].contains(error.code) {
      throw RosterError(.notAStore, "\(url.path) is not a Core Data SQLite store.")
    } catch let error as RosterError where error.code == .damaged {
      throw RosterError(.damaged, "\(url.path) is truncated or damaged.")
    }
  }

  var hasModel: Bool { tables.contains { !$0.properties.isEmpty } }

  func family(named name: String) throws -> EntityFamily {
    for table in tables {
      if let entity = table.entities.first(where: { $0.name == name }) {
        return EntityFamily(entity, table)
      }
    }
    throw RosterError(
      .notFound,
      """
      \(url.lastPathComponent) has no entity "\(name)". \
      It has \(tables.flatMap(\.entities).map(\.name).sorted().joined(separator: ", ")).
      """)
  }

  /// The attributes and relationships, for an error to list.
  func names(in family: EntityFamily) -> [String] {
    let stored: [String] = family.table.columns.map(\.name) + joinSides(of: family).map(\.name)
    let others: [String] = family.properties.filter { $0.isToMany || !$0.elements.isEmpty }.map(
      \.name)
    return Set(stored.map(family.spelling) + others).sorted()
  }
}

/// A folder for the copy of a store. It is deleted when this object is released.
private final class TemporaryFolder {
  private let url: URL = FileManager.default.temporaryDirectory.appending(
    path: "roster-import-\(UUID())")

  deinit { try? FileManager.default.removeItem(at: url) }

  private static let suffixes: [String] = ["", "-wal", "-journal"]

  private func changeDates(of store: URL) -> [Date?] {
    TemporaryFolder.suffixes.map {
      (try? FileManager.default.attributesOfItem(atPath: store.path + $0))?[.modificationDate]
        as? Date
    }
  }

  /// Copies the store and returns the copy's path. Its logs come too, since they may hold rows.
  func takeStore(at source: URL) throws -> String {
    let files = FileManager.default
    let path: String = url.appending(path: "store").path
    guard files.fileExists(atPath: source.path) else {
      throw RosterError(.notFound, "There is no file at \(source.path).")
    }
    do {
      guard try source.resourceValues(forKeys: [.isRegularFileKey]).isRegularFile == true else {
        throw RosterError(.notAStore, "")
      }
      try files.createDirectory(
        at: url, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
      let before: [Date?] = changeDates(of: source)
      for suffix in TemporaryFolder.suffixes where files.fileExists(atPath: source.path + suffix) {
        // Resolve symbolic links. A copied link would still lead to the original, and SQLite would
        // write to that.
        let file = URL(filePath: source.path + suffix).resolvingSymlinksInPath()
        try files.copyItem(atPath: file.path, toPath: path + suffix)
        try files.setAttributes([.posixPermissions: 0o600], ofItemAtPath: path + suffix)
      }
      guard changeDates(of: source) == before else {
        throw RosterError(
          .busy,
          "\(source.path) was written while it was being copied. Import it once Core Data is idle.")
      }
    } catch let error as CocoaError {
      throw RosterError(
        error.code == .fileWriteOutOfSpace ? .diskFull : .cannotOpen,
        "\(source.path) cannot be copied for reading: \(error.localizedDescription)")
    }
    return path
  }
}
