/// What one side has made of a text's lines.
struct LineEdit {
  private(set) var lines: [TextPiece]
  private(set) var hunks: [Hunk]
  private let base: [TextPiece]
  private let differ: Differ

  init(from base: [TextPiece], to lines: [TextPiece], with differ: Differ) {
    self.base = base
    self.lines = lines
    self.differ = differ
    hunks = differ.hunks(fromText: base, to: lines)
  }

  /// The new place of each line that it has moved, by the old one. A move looks like a removal and
  /// an insertion, so a line counts only if it is once among each.
  var moves: [Int: Int] {
    guard hunks.count > 1 else { return [:] }
    // A line that is there more than once has the place -1.
    let removed: [TextPiece: Int] = Dictionary(hunks.lazy.flatMap(\.old).map { (base[$0], $0) }) {
      _, _ in -1
    }
    let inserted: [TextPiece: Int] = Dictionary(hunks.lazy.flatMap(\.new).map { (lines[$0], $0) }) {
      _, _ in -1
    }
    var moves: [Int: Int] = [:]
    for (line, new) in inserted where new >= 0 && !line.isBlank {
      if let old = removed[line], old >= 0 { moves[old] = new }
    }
    return moves
  }

  /// The base's lines that it has removed, with nothing in their place.
  var removals: Set<Int> { Set(hunks.filter(\.new.isEmpty).flatMap(\.old)) }

  /// Takes some of its own lines out.
  mutating func drop(_ places: some Collection<Int>) {
    guard !places.isEmpty else { return }
    let dropped = Set<Int>(places)
    lines = lines.indices.filter { !dropped.contains($0) }.map { lines[$0] }
    hunks = differ.hunks(fromText: base, to: lines)
  }
}
