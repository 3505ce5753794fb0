import Foundation

/// A model's form, or a column's, without what does not bear on the values: for each type, its
/// properties. The file's history keeps these as JSON.
typealias ModelSignature = [String: [String]]

/// The forms that the file's models have left behind since the last named migration. A program that
/// brings one of them again, and no further migration, is an older one.
struct History {
  let connection: Connection
  let model: String
  /// Nil for the model's own layout, and else a column whose values have structs in them.
  var property: String?

  /// After a named migration, the program that has it is the only one that can open the store.
  static func clear(on connection: Connection) throws {
    try connection.run("DELETE FROM \(FileTables.history)")
  }

  /// The unique keys that the model has had, each spelt as in an signature.
  func formerKeys() throws -> Set<String> {
    Set(try signatures().flatMap { $0.signature["uniqueKeys"] ?? [] })
  }

  /// The number of the earliest form that passes a test.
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

  /// `didFill` says that the next form has given stored values a new property.
  func leave(_ signature: ModelSignature, didFill: Bool = false) throws {
    try connection.run(
      "INSERT INTO \(FileTables.history) VALUES (NULL, ?, ?, ?, ?)",
      key + [.text(JSONEncoder.nested.nestedText(of: signature)), SQLValue(didFill)])
  }

  /// An older program has opened the store and done no harm, so the later forms lie ahead again.
  func goBack(to number: Int64) throws {
    let sql = "DELETE FROM \(FileTables.history) WHERE model = ? AND property IS ? AND number >= ?"
    try connection.run(sql, key + [.integer(number)])
  }

  private var key: [SQLValue] { [.text(model), property.map { .text($0) } ?? .null] }
}

extension TableLayout {
  /// It leaves out indexes, sort and search, which any program may change.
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
