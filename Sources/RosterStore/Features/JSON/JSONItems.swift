import Foundation

private typealias Member = (key: String, value: any Decoder)

/// Finds the items in a parsed JSON file: an array's elements, the values of an object of objects, or
/// one object by itself.
struct JSONItems {
  let file: JSONFile
  let root: any Decoder
  /// The names of the model's properties.
  let properties: [String]

  /// A sentence for an error, suggesting other paths at which the file has items. Empty if there
  /// are none.
  var hint: String { hint(naming: paths(under: root, depth: 3)) }

  /// Passes `body` each item under a dotted path, or at the top level.
  func visit(at path: String?, _ body: (JSONFile.ItemName, any Decoder) throws -> Void) throws {
    let holder: any Decoder = try value(at: path ?? "", under: root)
    if var array = try? holder.unkeyedContainer() {
      while !array.isAtEnd { try body(.index(array.currentIndex), array.superDecoder()) }
      return
    }
    let members: [Member] = holder.members
    if isOneItem(members) { return try body(.index(0), holder) }
    guard holder.objectKeys != nil, members.allSatisfy({ $0.value.objectKeys != nil }) else {
      throw file.failure(
        "it must hold an array of objects, as in [{…}, {…}], or an object of objects.\(hint)",
        key: holder.codingPath[...])
    }
    if path == nil { try refuseEnvelope(members) }
    for (key, value) in members { try body(.key(key), value) }
  }

  /// Whether an object is itself one item, and not a container of items.
  ///
  /// It is if all of its keys are the model's properties. If only some are, one of those must hold
  /// something other than an object, and no other key may hold items.
  private func isOneItem(_ members: [Member]) -> Bool {
    let known = Set<String>(properties.map(\.looseKey))
    let others: [Member] = members.filter { !known.contains($0.key.looseKey) }
    guard others.count < members.count else { return false }
    if others.isEmpty { return true }
    let hasProperty: Bool = members.contains {
      known.contains($0.key.looseKey) && $0.value.objectKeys == nil
    }
    return hasProperty && !others.contains { holdsItems($0.value, known: known, depth: 3) }
  }

  /// Whether a value is an array or an object of items, or has one at most `depth` levels inside
  /// it. An item is an object with one of the `known` keys, and only the first is looked at.
  private func holdsItems(_ value: any Decoder, known: Set<String>, depth: Int) -> Bool {
    var array: (any UnkeyedDecodingContainer)? = try? value.unkeyedContainer()
    let inner: [any Decoder] = value.members.prefix(50).map(\.value)
    let first: (any Decoder)? = (try? array?.superDecoder()) ?? inner.first
    let keys: [String] = first?.objectKeys?.map(\.looseKey) ?? []
    return keys.contains(where: known.contains)
      || depth > 0 && inner.contains { holdsItems($0, known: known, depth: depth - 1) }
  }

  /// Throws for a wrapper such as `{"meta": {…}, "data": {"items": […]}}`. It looks like an object
  /// of objects, but `meta` and `data` are not items.
  private func refuseEnvelope(_ members: [Member]) throws {
    let known = Set<String>(properties.map(\.looseKey))
    for (key, value) in members {
      let lists: [String] = value.members
        .filter { !known.contains($0.key.looseKey) && $0.value.isArrayOfObjects }
        .map { "\(key).\($0.key)" }
      guard !lists.isEmpty else { continue }
      throw file.failure(
        "it is not clear where its items are.\(hint(naming: lists)) For the top level, pass at: \"\"."
      )
    }
  }

  private func value(at path: String, under parent: any Decoder) throws -> any Decoder {
    guard !path.isEmpty else { return parent }
    let members: [Member] = parent.members
    // Try the exact spelling, and then one that ignores case and underscores. A key may contain
    // dots itself, so take the longest key with which the path begins.
    let spellings: [(String) -> String] = [{ $0 }, \.looseKey]
    for spell in spellings {
      let wanted: String = spell(path) + "."
      let found: [Member] = members.filter {
        wanted.hasPrefix(spell($0.key) + ".")
      }
      guard let member = found.max(by: { $0.key.count < $1.key.count }) else { continue }
      let used: Int = member.key.count { $0 == "." } + 1
      let rest: String = path.components(separatedBy: ".").dropFirst(used).joined(separator: ".")
      return try value(at: rest, under: member.value)
    }
    throw file.failure(
      "it has no key \"\(path)\".\(hint)", code: .notFound, key: parent.codingPath[...])
  }

  /// The dotted paths, up to `depth` keys long, that lead to something which could hold items.
  private func paths(under parent: any Decoder, depth: Int) -> [String] {
    guard depth > 0 else { return [] }
    return parent.members.prefix(50).flatMap { key, value -> [String] in
      if value.isArrayOfObjects || (try? value.unkeyedContainer())?.isAtEnd == true { return [key] }
      let inner: [String] = paths(under: value, depth: depth - 1)
      guard inner.isEmpty else { return inner.map { "\(key).\($0)" } }
      return value.members.first?.value.objectKeys != nil ? [key] : []
    }
  }

  private func hint(naming paths: [String]) -> String {
    let choices: [String] = paths.prefix(5).map { "at: \"\($0)\"" }
    return choices.isEmpty
      ? "" : " For the items inside it, pass \(choices.joined(separator: " or "))."
  }
}

extension Decoder {
  /// Nil unless the value is an object.
  var objectKeys: [String]? { (try? container(keyedBy: AnyKey.self))?.allKeys.map(\.stringValue) }

  /// An object's members, sorted by key, since Foundation does not keep the file's order.
  fileprivate var members: [Member] {
    guard let object = try? container(keyedBy: AnyKey.self) else { return [] }
    return object.allKeys.sorted { $0.stringValue < $1.stringValue }.compactMap { key in
      (try? object.superDecoder(forKey: key)).map { (key.stringValue, $0) }
    }
  }

  fileprivate var isArrayOfObjects: Bool {
    var array: (any UnkeyedDecodingContainer)? = try? unkeyedContainer()
    return (try? array?.superDecoder())?.objectKeys != nil
  }
}
