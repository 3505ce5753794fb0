import Foundation

/// A summary of a model's layout, or of the types in one column, with only what affects the stored
/// values. For a column, it lists each type's properties. The file's history keeps signatures as
/// JSON.
typealias ModelSignature = [String: [String]]

/// The signatures that a model, or one of its columns, has had since the last named migration. A
/// program that has one of these signatures, and no new migration, is an older build.
struct History {
  let connection: Connection
  let model: String
  /// The column of structs whose history this is, or nil for the history of the model's layout.
  var property: String?

  /// Forgets all history. After a named migration, builds that lack it are refused anyway.
  static func clear(on connection: Connection) throws {
    try connection.run("DELETE FROM \(FileTables.history)")
  }

  /// The unique keys that the model has had, each spelt as in a signature.
  func formerKeys() throws -> Set<String> {
    Set(try signatures().flatMap { $0.signature["uniqueKeys"] ?? [] })
  }

  /// The number of the earliest signature that passes a test.
  func first(where test: (ModelSignature) -> Bool) throws -> Int64? {
    try signatures().first { test($0.signature) }?.number
  }

  private func signatures() throws -> [(number: Int64?, signature: ModelSignature)] {
    let sql =
      "SELECT number, form FROM \(FileTables.history) WHERE model = ? AND property IS ? ORDER BY 1"
    return try connection.rows(sql, key).compactMap { row in
      let json = Data((row[1].text ?? "").utf8)
      return (try? JSONDecoder().decode(ModelSignature.self, from: json)).map {
        (row[0].integer, $0)
      }
    }
  }

  /// Records a signature that the store is leaving behind. `didFill` says that the upgrade has
  /// given stored values a new property.
  func leave(_ signature: ModelSignature, didFill: Bool = false) throws {
    try connection.run(
      "INSERT INTO \(FileTables.history) VALUES (NULL, ?, ?, ?, ?)",
      key + [.text(JSONEncoder.nested.nestedText(of: signature)), SQLValue(didFill)])
  }

  /// Removes this signature and all later ones. Call it when an older build has opened the store
  /// without harm, so that the newer builds count as new again.
  func goBack(to number: Int64) throws {
    let sql = "DELETE FROM \(FileTables.history) WHERE model = ? AND property IS ? AND number >= ?"
    try connection.run(sql, key + [.integer(number)])
  }

  private var key: [SQLValue] { [.text(model), property.map { .text($0) } ?? .null] }
}

extension TableLayout {
  /// The layout's columns, id and unique keys. It leaves out indexes and features' parts, which any
  /// program may change.
  var signature: ModelSignature {
    let described: [String] = columns.map { column in
      // Format 2 recorded no target for a set, and its signatures must still be recognized.
      let relationship: [String?] =
        column.isSet == true ? [] : [column.target, column.idKind?.rawValue]
      let parts: [String?] = [column.name, column.kind.rawValue] + relationship
      return parts.compactMap { $0 }.joined(separator: " ") + (column.isOptional ? "?" : "")
    }
    let keys: [String] = uniqueKeys.map(TableLayout.spelling)
    return ["columns": described.sorted(), "id": [id], "uniqueKeys": keys.sorted()]
  }
}

extension RosterError {
  /// `harm` is what opening would do.
  init(olderProgram path: String, model: String, harm: String) {
    self.init(
      .newerStore,
      """
      \(path) has moved on from this program's \(model), and has been left as it was: opening it \
      would \(harm). Use the newer version of the app. If you mean to go back, say so with a \
      `Migration`, which may be empty.
      """)
  }
}
