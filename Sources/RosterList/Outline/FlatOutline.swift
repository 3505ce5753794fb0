import Foundation

/// The visible rows of a tree at one moment, as one list. It holds each open level's snapshot, and
/// reads no row until it is asked for.
///
/// - Complexity: O(d log n) to find a row at depth d.
// An id need not be declared `Sendable`, but it is a part of a row that is.
struct FlatOutline<Row: Identifiable & Sendable>: ListStorage, @unchecked Sendable {
  /// Names a level by the row that it stands below.
  enum LevelKey: Hashable {
    case top
    case below(Row.ID)

    var parent: Row.ID? { if case .below(let id) = self { id } else { nil } }
  }

  struct ShownLevel {
    var rows: ListSnapshot<Row>
    let depth: Int
    var layout: LevelLayout = .init()

    /// Its rows, and all that are shown below them.
    var lineCount: Int { rows.count + layout.totalExtra }

    func position(of id: Row.ID) -> Int? { rows.indexPath(of: id).flatMap(rows.position(of:)) }
  }

  var levels: SplitDictionary<LevelKey, ShownLevel> = .init()
  /// The level in which each row is shown. Another level may have that id too, and then hides it.
  var homes: SplitDictionary<Row.ID, LevelKey> = .init()

  var count: Int { levels[.top]?.lineCount ?? 0 }
  var sectionCount: Int { min(count, 1) }

  func rows(inSection section: Int) -> Range<Int> { 0..<count }
  func id(ofSection section: Int) -> String { "" }
  func title(ofSection section: Int) -> String { "" }
  func indexTitle(ofSection section: Int) -> String? { nil }

  func id(at position: Int) -> Row.ID {
    let (rows, index): (ListSnapshot<Row>, Int) = find(position)
    return rows.storage.id(at: index)
  }

  func row(at position: Int) -> (element: Row, isBlank: Bool) {
    let (rows, index): (ListSnapshot<Row>, Int) = find(position)
    return rows.storage.row(at: index)
  }

  func indexPath(of id: Row.ID) -> IndexPath? {
    // Going up from the row, add each one's line in its level, and one for each parent's own line.
    var line = -1
    var next: Row.ID? = id
    while let id = next {
      guard let (key, level, position) = place(of: id) else { return nil }
      line += level.layout.line(of: position) + 1
      next = key.parent
    }
    return [0, line]
  }

  /// The level that shows a row, and the row's position in it.
  func place(of id: Row.ID) -> (key: LevelKey, level: ShownLevel, position: Int)? {
    guard let key = homes[id], let level = levels[key], let position = level.position(of: id)
    else { return nil }
    return (key, level, position)
  }

  func depth(of id: Row.ID) -> Int? { homes[id].flatMap { levels[$0]?.depth } }

  /// Gives the row at a position of a level more lines or fewer, and so each of its ancestors.
  mutating func addLines(_ amount: Int, at position: Int, in key: LevelKey) {
    guard amount != 0 else { return }
    var next: (key: LevelKey, position: Int)? = (key, position)
    while let (key, position) = next {
      levels.update(key) { $0.layout.addExtra(amount, at: position) }
      next = key.parent.flatMap(place).map { ($0.key, $0.position) }
    }
  }

  /// Tells a level's ancestors that its `lineCount` has changed.
  mutating func addLines(_ amount: Int, above key: LevelKey) {
    guard amount != 0,
      let (key, position) = key.parent.flatMap(place).map({ ($0.key, $0.position) })
    else { return }
    addLines(amount, at: position, in: key)
  }

  private func find(_ position: Int) -> (rows: ListSnapshot<Row>, index: Int) {
    var key: LevelKey = .top
    var line: Int = position
    while let level = levels[key] {
      let (index, lineBelow): (Int, Int?) = level.layout.row(onLine: line)
      guard let lineBelow else { return (level.rows, index) }
      key = .below(level.rows.storage.id(at: index))
      line = lineBelow
    }
    preconditionFailure("A row has lines below it, and no level")
  }
}
