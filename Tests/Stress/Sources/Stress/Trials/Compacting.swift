import Faults
import Foundation
import Roster
import RosterTesting
import Support

/// `compact()` and `backUp(to:)` beside another process, under kills, and on a failing or full disk.
@MainActor enum Compacting {
  private static let kept = Note.numbered(0..<200)

  static func run() async throws {
    faults_install()
    try await besideAnotherProcess()
    try await killing()
    let faults = FailingDisk.faults.filter(\.lasts)
    for (name, backsUp) in [("compact()", false), ("a backup", true)] {
      let total = try await FailingDisk.atEachStep(of: faults) { step, fault in
        try await failing(at: isLong ? step : step * 15, with: fault, backsUp: backsUp)
      }
      say("\(total) faults in \(name)")
    }
    try await withoutRoom()
  }

  /// A store in which most rows have been deleted.
  private static func sparseStore(at url: URL, deleted: Int = 40) async throws -> ModelController {
    let store = try openStore(url)
    try await store.add(
      contentsOf: kept + (0..<deleted).map { Note(id: -1 - $0, attachment: Data(count: 5000)) })
    try await store.delete(Note.self, where: #Predicate { $0.id < 0 })
    return store
  }

  private static func checkWhole(_ url: URL) async throws {
    let store = try openStore(url)
    try check(try await store.notes() == kept, "Lost rows")
    try await store.close()
    try checkIntegrity(of: url)
  }

  static func adder(_ arguments: [String]) async throws {
    let store = try openStore(URL(filePath: arguments[0]))
    say("ready")
    for note in Note.numbered(1000..<1000 + (Int(arguments[1]) ?? 0)) {
      try await store.add(note)
      usleep(300)
    }
  }

  private static func besideAnotherProcess() async throws {
    let scratch = try Scratch()
    let store = try await sparseStore(at: scratch["store"])
    let list = FetchedDataSource(Note.self, in: store)
    let table = StrictTable(list)
    let writes = count(quick: 300, long: 10_000)
    let child = try Child("add", scratch["store"].path, writes)
    try child.expect("ready")
    var compactions = 0
    try await eventually("the other process's rows are all stored") {
      try await store.compact()
      compactions += 1
      return try await store.total(Note.self) == kept.count + writes
    }
    try check(child.wait(), "The other process failed")
    try await list.catchesUp(with: store)
    try check(table.violations.isEmpty, "\(table.violations)")
    try checkIntegrity(of: scratch["store"])
    say(
      "\(compactions) compactions with a list open lost none of another process's \(writes) writes")
    try await store.close()
  }

  static func compactor(_ arguments: [String]) async throws {
    let store = try openStore(URL(filePath: arguments[0]))
    say("ready")
    try await store.compact()
    try await store.backUp(to: URL(filePath: arguments[1]))
    say("done")
    _ = await hear()
  }

  private static func killing() async throws {
    var killer = Killer()
    let kills = count(quick: 8, long: 200)
    for _ in 0...kills {
      let scratch = try Scratch()
      let store = try await sparseStore(at: scratch["store"], deleted: 400)
      try await store.backUp(to: scratch["copy"])
      try await store.close()
      _ = try killer.kill(Child("compact", scratch["store"].path, scratch["copy"].path), during: 1)
      for name in ["store", "copy"] { try await checkWhole(scratch[name]) }
    }
    say("\(kills) kills in compact() and in a backup")
  }

  private static func failing(at step: Int32, with fault: FailingDisk.Fault, backsUp: Bool)
    async throws -> Bool
  {
    let scratch = try Scratch()
    let store = try await sparseStore(at: scratch["store"])
    try await store.backUp(to: scratch["copy"])
    faults_arm(step, fault.number, fault.lasts, true)
    do {
      try await backsUp ? store.backUp(to: scratch["copy"]) : store.compact()
    } catch let error as RosterError {
      try check([fault.code, .cannotOpen, .readOnly].contains(error.code), "\(error)")
    }
    let fired = faults_disarm()
    try await store.compact()
    try await store.close()
    let files = try FileManager.default.contentsOfDirectory(atPath: scratch.url.path)
    try check(files.sorted() == ["copy", "store"], "Left behind: \(files)")
    for name in files { try await checkWhole(scratch[name]) }
    return fired
  }

  private static func withoutRoom() async throws {
    signal(SIGXFSZ, SIG_IGN)
    let scratch = try Scratch()
    let store = try await sparseStore(at: scratch["store"])
    try Usage.cap(RLIMIT_FSIZE, at: 40_000)
    try await refusal(.diskFull) { try await store.compact() }
    try await refusal(.diskFull, naming: "copy") { try await store.backUp(to: scratch["copy"]) }
    try check(try await store.notes() == kept, "A full disk cannot be read")
    try Usage.cap(RLIMIT_FSIZE, at: nil)
    try await store.compact()
    try await store.close()
    try await checkWhole(scratch["store"])
    say("a full disk refused both, and lost nothing")
  }
}
