import Foundation
import Roster

/// Memory is measured in a process of its own, where no other trial has grown the heap.
enum Memory {
  static let flag: String = "--measure-memory"

  /// Bytes above an empty list's: at the end, and at the peak.
  static func inChild(of job: String, store: URL) throws -> [Double] {
    let figures: [Double] = try numbers(fromChildWith: [flag, job, store.path])
    try check(figures.count == 2, "measuring memory")
    return figures
  }

  /// What the child runs.
  @MainActor static func measure(_ job: String, store: URL) async throws {
    // A widget's limit is on its whole process, so nothing is taken off.
    if job == "widget" {
      try await Widget.read(store)
      return print(try status("VmRSS"), try status("VmHWM"))
    }
    let empty = try await ModelController(.temporary, models: [IntItem.self])
    let emptyList = FetchedDataSource(IntItem.self, in: empty)
    try await emptyList.settled()
    let before: Double = try status("VmRSS")
    let list: AnyObject =
      switch job {
      case "Int": try await scroll(IntItem.self, store: store)
      case "UUID": try await scroll(UUIDItem.self, store: store)
      case "chat": try await Chat.open(in: ModelController(.file(store), models: Chat.models))
      case "totals": try await Ledger.open(in: ModelController(.file(store), models: [Sale.self]))
      case "sync": try await Syncing.copyThroughServer(store)
      case "video": try await Videos.copyThroughServer(store)
      default: try await Photos.browse(store)
      }
    print(try status("VmRSS") - before, try status("VmHWM") - before)
    withExtendedLifetime((list, emptyList)) {}
  }

  @MainActor private static func scroll<M: Item>(_: M.Type, store: URL) async throws -> AnyObject {
    let models = try await ModelController(.file(store), models: [M.self])
    let list = FetchedDataSource(M.self, in: models)
    try await list.settled()
    let seen: Int = list.sections.reduce(0) { $0 + $1.count { !$0.title.isEmpty } }
    try check(seen == models.readAndWait { try $0.total(M.self) }, "scrolling to the end")
    return list
  }

  private static func status(_ field: String) throws -> Double {
    let lines: [Substring] = try String(contentsOfFile: "/proc/self/status", encoding: .utf8).split(
      separator: "\n")
    return lines.first { $0.hasPrefix(field) }.flatMap { Double($0.filter(\.isNumber)) }.map {
      $0 * 1024
    } ?? .nan
  }
}
