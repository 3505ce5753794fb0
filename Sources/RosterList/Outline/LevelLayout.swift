/// Where the rows of one level stand in a flat list, once the rows below them are counted in.
///
/// Most rows take one line. It lists only the others, each with its extra lines: the number of rows
/// that are shown below it, or -1 if it is not shown itself.
///
/// - Complexity: O(log k) to look up, and O(k) to change, for k such rows.
struct LevelLayout: Sendable {
  private struct Mark {
    var position: Int
    var extra: Int
    /// The sum of `extra` over the earlier marks.
    var extraBefore: Int = 0

    var line: Int { position + extraBefore }
  }

  /// By position.
  private var marks: [Mark] = []

  var totalExtra: Int { marks.last.map { $0.extraBefore + $0.extra } ?? 0 }

  /// The line of the row at a position, counted from the level's first.
  func line(of position: Int) -> Int {
    let next: Int = firstMark(from: position)
    return position + (next < marks.count ? marks[next].extraBefore : totalExtra)
  }

  /// The position of the row on a line. If the line is among those below a row, it is that row's
  /// position, and `lineBelow` counts from the first of them.
  func row(onLine line: Int) -> (position: Int, lineBelow: Int?) {
    let next: Int = marks.indices.firstWhereSorted { marks[$0].line > line }
    guard next > 0 else { return (line, nil) }
    let mark: Mark = marks[next - 1]
    guard line <= mark.line + mark.extra else { return (line - mark.extraBefore - mark.extra, nil) }
    return (mark.position, line == mark.line ? nil : line - mark.line - 1)
  }

  mutating func addExtra(_ amount: Int, at position: Int) {
    let index: Int = firstMark(from: position)
    if index == marks.count || marks[index].position != position {
      marks.insert(Mark(position: position, extra: 0), at: index)
    }
    marks[index].extra += amount
    if marks[index].extra == 0 { marks.remove(at: index) }
    sumUp(from: index)
  }

  /// Follows a batch of the level's rows. An inserted row takes one line.
  mutating func apply(deleted: [Int], inserted: [Int], moved: [Int: Int]) {
    guard !marks.isEmpty, deleted.count + inserted.count + moved.count > 0 else { return }
    let leaving = PositionRanges(positions: deleted + moved.keys)
    let arriving = PositionRanges(positions: inserted + moved.values)
    var staying: [Mark] = []
    var moving: [Mark] = []
    for var mark in marks {
      if !leaving.contains(mark.position) {
        mark.position = arriving.afterInsertion(leaving.afterRemoval(mark.position))
        staying.append(mark)
      } else if let target = moved[mark.position] {
        mark.position = target
        moving.append(mark)
      }
    }
    marks = staying
    for mark in moving { marks.insert(mark, at: firstMark(from: mark.position)) }
    sumUp(from: 0)
  }

  private func firstMark(from position: Int) -> Int {
    marks.indices.firstWhereSorted { marks[$0].position >= position }
  }

  private mutating func sumUp(from start: Int) {
    var sum: Int = start == 0 ? 0 : marks[start - 1].extraBefore + marks[start - 1].extra
    for index in start..<marks.count {
      marks[index].extraBefore = sum
      sum += marks[index].extra
    }
  }
}
