import Faults
import Foundation

/// `Stress quick|long [--except] [trial…]` runs trials, each in a process of its own. `STRESS_SEED` sets the
/// seed. The same executable plays every process that a trial starts.
@main struct Stress {
  typealias Role = @MainActor ([String]) async throws -> Void

  static let trials: KeyValuePairs<String, @MainActor () async throws -> Void> = [
    "killed-writing": Killed.whileWriting, "killed-opening": Killed.whileOpening,
    "killed-migrating": Killed.whileMigrating, "failing-disk": FailingDisk.run,
    "full-disk": FullDisk.run, "permissions": Permissions.run, "processes": Processes.run,
    "following": Following.run, "short-lives": ShortLives.run, "suspension": Suspension.run,
    "concurrency": Concurrency.run, "long-run": LongRun.run, "leaks": Leaks.run,
    "limits": Limits.run, "wal-race": WALRace.run, "upgrading": Upgrading.run,
    "compacting": Compacting.run, "killed-writing-indexed": indexed(Killed.whileWriting),
    "killed-migrating-indexed": indexed(Killed.whileMigrating),
    "failing-disk-indexed": indexed(FailingDisk.run), "killed-syncing": Syncing.killed,
    "server-loss": Syncing.serverLoss, "killed-with-assets": Photos.killed,
    "full-disk-with-assets": Photos.fullDisk,
  ]

  static let roles: [String: Role] = [
    "write": Killed.writer, "open": Killed.opener, "migrate": Killed.migrator,
    "fail-and-die": FailingDisk.victim, "share": Processes.sharer, "tick": Following.ticker,
    "write-and-exit": ShortLives.writer, "upgrade": Upgrading.upgrader, "add": Compacting.adder,
    "compact": Compacting.compactor, "sync": Syncing.victim, "photograph": Photos.victim,
  ]

  static func main() async {
    let arguments = Array(CommandLine.arguments.dropFirst(2))
    do {
      try check(["quick", "long"].contains(form), "Usage: Stress quick|long [--except] [trial…]")
      guard arguments.first == "--as" else { return try drive(arguments) }
      die_with_parent()
      // A hang must fail.
      alarm(isLong ? 1800 : 300)
      try await trials.first { $0.key == arguments[1] }?.value()
      try await roles[arguments[1]]?(Array(arguments.dropFirst(2)))
    } catch {
      say("FAILED with seed \(seed): \(error)", to: STDERR_FILENO)
      exit(1)
    }
  }

  private static func drive(_ arguments: [String]) throws {
    let all = trials.map(\.key)
    let names = arguments.filter { $0 != "--except" }
    try check(names.allSatisfy(all.contains), "The trials are \(all).")
    let runsTheOthers = names.isEmpty || arguments.first == "--except"
    var failed: [String] = []
    for name in runsTheOthers ? all.filter({ !names.contains($0) }) : names {
      let start = Date.now
      let child = try Child(name)
      while let line = child.line() { say("\(name): \(line)") }
      let passed = child.wait()
      say("\(name): \(passed ? "passed" : "FAILED") in \(figure(-start.timeIntervalSinceNow)) s")
      if !passed { failed.append(name) }
    }
    try check(failed.isEmpty, failed.joined(separator: ", "))
  }
}

let form = CommandLine.arguments.dropFirst().first ?? ""
let isLong = form == "long"
let seed = ProcessInfo.processInfo.environment["STRESS_SEED"].flatMap { Int($0) } ?? 1

func count(quick: Int, long: Int) -> Int { isLong ? long : quick }
