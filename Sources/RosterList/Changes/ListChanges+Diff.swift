import Foundation

extension ListChanges {
  /// The batch that leads from `old` to `new`, with as few moves as can be.
  ///
  /// - Complexity: O(n log n) in the number of rows, however many sections hold them.
  init<Element: Equatable>(from old: ArrayStorage<Element>, to new: ArrayStorage<Element>) {
    typealias Place = ArrayStorage<Element>.Place
    let kept = KeptSections(old: old.titles, new: new.titles)
    self.init(deletedSections: kept.deleted, insertedSections: kept.inserted)

    var stays = Array(repeating: false, count: old.count)
    var survivors: [(from: Place, to: Place, oldPosition: Int)] = []
    for section in new.titles.indices where kept.oldIndex[section] != nil {
      for (row, element) in new.elements[new.rows(inSection: section)].enumerated() {
        guard let from: Place = old.places[element.id], kept.newIndex[from.section] != nil else {
          insertedRows.append([section, row])
          continue
        }
        let position: Int = old.rows(inSection: from.section).lowerBound + from.row
        stays[position] = true
        if old.elements[position] != element { updatedRows.append([section, row]) }
        survivors.append((from, Place(section: section, row: row), position))
      }
    }
    for section in old.titles.indices where kept.newIndex[section] != nil {
      for (row, position) in old.rows(inSection: section).enumerated() where !stays[position] {
        deletedRows.append([section, row])
      }
    }

    // A row that changes section must move. The kept sections are in order, so one run through
    // all the other rows is a longest run in each section.
    let candidates: [Int] = survivors.indices.filter {
      kept.newIndex[survivors[$0].from.section] == survivors[$0].to.section
    }
    var moves = Array(repeating: true, count: survivors.count)
    for index in longestIncreasingSubsequence(candidates.map { survivors[$0].oldPosition }) {
      moves[candidates[index]] = false
    }
    for (survivor, isMoved) in zip(survivors, moves) where isMoved {
      movedRows.append(Move(from: survivor.from.indexPath, to: survivor.to.indexPath))
    }
  }
}

/// The most sections that can stay, given that a section never moves.
private struct KeptSections {
  /// By old index; nil for a deleted section.
  private(set) var newIndex: [Int?]
  /// By new index; nil for an inserted section.
  private(set) var oldIndex: [Int?]

  init(old: [String], new: [String]) {
    let oldIndexOfID: [String: Int] = Dictionary(uniqueKeysWithValues: zip(old, old.indices))
    let shared: [(old: Int, new: Int)] = new.indices.compactMap { index in
      oldIndexOfID[new[index]].map { ($0, index) }
    }
    newIndex = Array(repeating: nil, count: old.count)
    oldIndex = Array(repeating: nil, count: new.count)
    for index in longestIncreasingSubsequence(shared.map(\.old)) {
      newIndex[shared[index].old] = shared[index].new
      oldIndex[shared[index].new] = shared[index].old
    }
  }

  var deleted: IndexSet { Self.gaps(in: newIndex) }
  var inserted: IndexSet { Self.gaps(in: oldIndex) }

  private static func gaps(in indexes: [Int?]) -> IndexSet {
    IndexSet(indexes.indices.filter { indexes[$0] == nil })
  }
}
