import Foundation

// The file keeps each model's layout as JSON, in one row of `FileTables.models`.
extension TableLayout {
  /// The file's layouts, by model name. `partTypes` are the kinds of part that they may have.
  static func all(on connection: Connection, with partTypes: [any LayoutPart.Type]) throws
    -> [String: TableLayout]
  {
    var layouts: [String: TableLayout] = [:]
    try connection.each("SELECT name, layout FROM \(FileTables.models)") { row in
      let json = Data((row[1].text ?? "").utf8)
      let decoded: LayoutJSON? = try? JSONDecoder().decode(
        LayoutJSON.self, from: json, configuration: partTypes)
      guard let layout = decoded?.layout, layout[layout.id] != nil else {
        throw RosterError(
          .damaged, "The record of \(row[0].label) in \(connection.path) is damaged.")
      }
      layouts[layout.name] = layout
    }
    return layouts.mapValues { $0.completingIDKinds(from: layouts) }
  }

  static func recordedJSON(on connection: Connection) throws -> [SQLValue] {
    try connection.rows("SELECT layout FROM \(FileTables.models)").map { $0[0] }
  }

  func record(on connection: Connection) throws {
    let json: Data = try JSONEncoder.nested.encode(LayoutJSON(layout: self))
    try connection.run(
      "REPLACE INTO \(FileTables.models) VALUES (?, ?)",
      [.text(name), .text(String(decoding: json, as: UTF8.self))])
  }

  /// Fills in `idKind` for each array of references that was recorded without it, from the layout
  /// of its target.
  private func completingIDKinds(from layouts: [String: TableLayout]) -> TableLayout {
    var layout: TableLayout = self
    for (index, column) in columns.enumerated() where column.isList && column.idKind == nil {
      guard let target = column.target.flatMap({ layouts[$0] }) else { continue }
      layout.columns[index].idKind = target[target.id]?.kind
    }
    return layout
  }
}

/// One object that holds the layout's own keys, and those of each of its parts.
private struct LayoutJSON: Encodable, DecodableWithConfiguration {
  var layout: TableLayout

  init(layout: TableLayout) { self.layout = layout }

  init(from decoder: any Decoder, configuration partTypes: [any LayoutPart.Type]) throws {
    layout = try TableLayout(from: decoder)
    layout.parts = LayoutParts(try partTypes.map { try $0.init(from: decoder) })
  }

  func encode(to encoder: any Encoder) throws {
    try layout.encode(to: encoder)
    for part in layout.parts.all { try part.encode(to: encoder) }
  }
}
