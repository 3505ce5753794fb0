extension TableLayout {
  /// This layout without what only format 1 recorded.
  var inFormat2: TableLayout {
    var layout = self
    for (index, column) in columns.enumerated() {
      layout.columns[index].nested = nil
      guard column.isList, let kind = column.nested?["[]"] else { continue }
      layout.columns[index].idKind = ColumnKind(rawValue: kind)
    }
    return layout
  }
}

extension TableLayout.Column {
  /// What format 1 knew of this column's type.
  ///
  /// It recorded the kind at each path, as in `{"": "object", ".city": "text?", ".tags": "array",
  /// ".tags[]": "text"}`. A `?` marks an optional, and a path that ends in `*` may hold more. A path
  /// with no kind holds a type that contains itself.
  var factsFromFormat1: Set<Fact> {
    guard target == nil else { return [] }
    var facts: Set<Fact> = []
    func add(_ holds: String, to path: String, label: String = "") {
      facts.insert(Fact(owner: "@\(path)", label: label, holds: holds))
    }
    let kinds: [String: String] = nested ?? ["*": ""]
    for (path, text) in kinds {
      guard !path.hasSuffix("*") else {
        add(KnownForm.unknown, to: String(path.dropLast()))
        continue
      }
      let ancestors: [String] = kinds.keys.filter {
        path.hasPrefix("\($0).") || path.hasPrefix("\($0)[]")
      }
      if let parent = ancestors.max(by: { $0.count < $1.count }) {
        add("@\(path)", to: parent, label: String(path.dropFirst(parent.count)))
      }
      if text.hasSuffix("?") { add(Trace.null, to: path) }
      let names: [String] = text.filter { $0 != "?" }.split(separator: ",").map(String.init)
      for name in names { add(ColumnKind(rawValue: name) == nil ? name : "\(name) ", to: path) }
      if names.isEmpty, kinds["\(path)*"] == nil {
        for ancestor in ancestors { add("@\(ancestor)", to: path) }
      }
    }
    return facts.union(["@", KnownForm.format1].map { Fact(owner: "", label: "", holds: $0) })
  }
}
