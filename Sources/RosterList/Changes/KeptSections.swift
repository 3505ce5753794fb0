import Foundation

/// Works out which sections a batch deletes and inserts. It keeps as many of the old sections as
/// are still in order. A batch cannot move a section, so the others are deleted and inserted again.
struct KeptSections {
  /// Counted in the old snapshot.
  let deleted: IndexSet
  /// Counted in the new snapshot.
  let inserted: IndexSet

  /// The sections are given by their ids.
  init(old: [String], new: [String]) {
    let oldIndexOfID: [String: Int] = Dictionary(uniqueKeysWithValues: zip(old, old.indices))
    let shared: [(old: Int, new: Int)] = new.indices.compactMap { index in
      oldIndexOfID[new[index]].map { ($0, index) }
    }
    let kept: [(old: Int, new: Int)] = longestIncreasingSubsequence(shared.map(\.old)).map {
      shared[$0]
    }
    let keptOld = Set<Int>(kept.map(\.old))
    let keptNew = Set<Int>(kept.map(\.new))
    deleted = IndexSet(old.indices.filter { !keptOld.contains($0) })
    inserted = IndexSet(new.indices.filter { !keptNew.contains($0) })
  }
}
