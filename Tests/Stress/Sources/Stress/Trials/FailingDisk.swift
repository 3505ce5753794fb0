import Faults
import Foundation
import Roster
import Support

/// Fails each call that SQLite makes to the disk, one after another.
@MainActor enum FailingDisk {
  struct Fault {
    let number: Int32
    let lasts: Bool

    var code: RosterError.Code { number == EIO ? .inputOutput : .diskFull }
  }

  // A full disk comes first, as its errno must not be taken for a later failure's.
  static let faults = [ENOSPC, EDQUOT, EIO].flatMap { number in
    [false, true].map { Fault(number: number, lasts: $0) }
  }

  static func run() async throws {
    faults_install()
    let parts: KeyValuePairs<String, @MainActor () async throws -> Int> = [
      "a write": commits, "a write, with a crash straight after": crashes,
      "the first open": openings, "a checkpoint": closings, "a list's load": loadings,
    ]
    var failures: [String] = []
    for (name, part) in parts {
      do {
        say("\(try await part()) faults in \(name)")
      } catch {
        failures.append("In \(name): \(error)")
      }
    }
    try check(failures.isEmpty, failures.joined(separator: "\n"))
  }

  /// Runs `attempt` with each fault at each step, until it says that it met no fault.
  static func atEachStep(
    of faults: [Fault] = faults, _ attempt: (Int32, Fault) async throws -> Bool
  ) async throws -> Int {
    var total = 0
    for fault in faults {
      var step: Int32 = 1
      do {
        // The quick form skips steps where there are many.
        while try await attempt(step, fault) {
          step += isLong || step < 24 ? 1 : 7
          total += 1
        }
        try check(step > 1, "No fault was met")
      } catch {
        throw Failure(description: "\(fault) at step \(step): \(error)")
      }
    }
    return total
  }

  static func outcome(
    of fault: Fault, at step: Int32, whileOpening: Bool = false,
    _ body: () throws -> Void
  ) throws -> (threw: Bool, fired: Bool) {
    faults_arm(step, fault.number, fault.lasts, false)
    do {
      try body()
      return (false, faults_disarm())
    } catch let error as RosterError {
      // Where SQLite cannot open a file for writing, it tries to open it for reading.
      let codes = [fault.code] + (whileOpening ? [.cannotOpen, .readOnly] : [])
      try check(faults_disarm() && codes.contains(error.code), "\(error)")
      return (true, true)
    }
  }

  private static func commits() async throws -> Int {
    let scratch = try Scratch()
    let store = try openStore(scratch["store"], .full)
    var stored = Note.numbered(0..<10)
    try await store.add(contentsOf: stored)
    let list = FetchedDataSource(Note.self, in: store)
    let total = try await atEachStep { step, fault in
      let next = stored.map { Note(id: $0.id, text: "\($0.amount + 1)", amount: $0.amount + 1) }
      // A new connection has nothing cached, so that the write reads too.
      await store.suspend()
      store.resume()
      let (threw, fired) = try outcome(of: fault, at: step, whileOpening: true) {
        try store.writeAndWait { transaction in
          // A closure that swallows the error must not get half of its work committed.
          for note in next { try? transaction.save(note) }
        }
      }
      if !threw { stored = next }
      try check(try await store.notes() == stored, threw ? "Left behind" : "Lost")
      try await list.catchesUp(with: store)
      try await store.save(Author(count: Int(step)))
      return fired
    }
    try checkIntegrity(of: scratch["store"])
    return total
  }

  static func victim(_ arguments: [String]) async throws {
    faults_install()
    let store = try openStore(URL(filePath: arguments[0]), .full)
    try await store.add(Note(id: 0))
    let (threw, fired) = try outcome(
      of: Fault(number: EIO, lasts: false), at: Int32(arguments[1]) ?? 0
    ) { try store.writeAndWait { try $0.add(Note(id: 1)) } }
    say(threw ? "threw" : fired ? "returned" : "no fault")
    withExtendedLifetime(store) { _ = raise(SIGKILL) }
  }

  private static func crashes() async throws -> Int {
    try await atEachStep(of: [Fault(number: EIO, lasts: false)]) { step, _ in
      let scratch = try Scratch()
      let child = try Child("fail-and-die", scratch["store"].path, step)
      let said = child.line()
      try check(!child.wait() && said != nil, "The child failed")
      let ids = try await openStore(scratch["store"]).notes().map(\.id)
      try check(ids == (said == "threw" ? [0] : [0, 1]), "The write \(said ?? ""); found \(ids)")
      return said != "no fault"
    }
  }

  private static func openings() async throws -> Int {
    try await atEachStep(of: faults.filter { isLong || $0.lasts }) { step, fault in
      let scratch = try Scratch()
      var first: ModelController?
      let (_, fired) = try outcome(of: fault, at: step, whileOpening: true) {
        first = try openStore(scratch["store"], .full)
      }
      let store = try first ?? openStore(scratch["store"])
      try await store.add(Note())
      try checkIntegrity(of: scratch["store"])
      try await store.close()
      return fired
    }
  }

  private static func closings() async throws -> Int {
    try await atEachStep(of: faults.filter { isLong || $0.lasts }) { step, fault in
      let scratch = try Scratch()
      let store = try openStore(scratch["store"])
      try await store.add(contentsOf: Note.numbered(0..<50))
      faults_arm(step, fault.number, fault.lasts, true)
      try await store.close()
      let fired = faults_disarm()
      let reopened = try openStore(scratch["store"])
      try check(try await reopened.notes() == Note.numbered(0..<50), "Lost")
      try await reopened.close()
      return fired
    }
  }

  private static func loadings() async throws -> Int {
    let scratch = try Scratch()
    let store = try openStore(scratch["store"])
    try await store.add(contentsOf: Note.numbered(0..<200))
    var lists: [FetchedDataSource<Note>] = []
    return try await atEachStep(of: [Fault(number: EIO, lasts: true)]) { step, fault in
      await store.suspend()
      store.resume()
      // The writer's connection is made first, so that no poll of its can wake the list later.
      try await store.write { _ in }
      faults_arm(step * (isLong ? 1 : 3), fault.number, true, true)
      lists = [FetchedDataSource(Note.self, in: store)]
      do {
        try await lists[0].settled()
      } catch let error as RosterError {
        try check([.inputOutput, .cannotOpen].contains(error.code), "\(error)")
      }
      let fired = faults_disarm()
      try await lists[0].catchesUp(with: store)
      lists = []
      return fired
    }
  }
}
