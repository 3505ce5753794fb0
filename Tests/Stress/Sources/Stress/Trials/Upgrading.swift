import Faults
import Foundation
import Roster
import Support

/// The store in format 1 is upgraded under kills and disk faults, and read where it cannot be.
@MainActor enum Upgrading {
  static func run() async throws {
    faults_install()
    let failures = try await FailingDisk.atEachStep(
      of: FailingDisk.faults.filter { isLong || $0.lasts }, failing)
    say("\(failures) faults in the upgrade")
    try await killing()
    try await readOnly()
    say("a read-only store was read as it was, and upgraded by its first write once it could be")
  }

  private static func fixture() throws -> Data {
    try Data(
      contentsOf: projectRoot.appending(path: "Tests/RosterStoreTests/Fixtures/Version1.sqlite"))
  }

  private static func copyFixture(into scratch: Scratch) throws -> URL {
    try fixture().write(to: scratch["store"])
    return scratch["store"]
  }

  private static func checkWhole(_ store: ModelController, copies: Int = 0) async throws {
    let values = try await store.fetch(Version1.Values.self)
    try check(
      values.filter { $0.id >= 0 } == Version1.values && values.count == 3 + copies, "Lost values")
    try check(try await store.fetch(Version1.Book.self) == Version1.books, "Lost books")
  }

  private static func checkUpgrades(_ url: URL, copies: Int = 0) async throws {
    let store = try Version1.open(url)
    try await checkWhole(store, copies: copies)
    try await store.close()
    try check(try shell(url, "PRAGMA user_version") == "3", "Not upgraded")
    try checkIntegrity(of: url)
  }

  private static func failing(at step: Int32, with fault: FailingDisk.Fault) async throws -> Bool {
    let scratch = try Scratch()
    let url = try copyFixture(into: scratch)
    var first: ModelController?
    let (_, fired) = try FailingDisk.outcome(of: fault, at: step, whileOpening: true) {
      first = try Version1.open(url)
    }
    if let first {
      try await checkWhole(first)
      try await first.close()
    }
    try await checkUpgrades(url)
    return fired
  }

  static func upgrader(_ arguments: [String]) async throws {
    say("ready")
    let store = try Version1.open(URL(filePath: arguments[0]))
    say("upgraded")
    _ = await hear()
    try await store.close()
  }

  private static func killing() async throws {
    var killer = Killer()
    var undone = 0
    let (kills, copies) = (count(quick: 6, long: 200), count(quick: 50, long: 500))
    for _ in 0...kills {
      let scratch = try Scratch()
      let url = try copyFixture(into: scratch)
      try shell(
        url,
        """
        INSERT INTO "Values" (id, mark, address, counts) SELECT -value, mark, address, counts
        FROM "Values", generate_series(1, \(copies)) WHERE id = 1
        """)
      _ = try killer.kill(Child("upgrade", url.path), during: 1)
      let state = try shell(
        url,
        "SELECT user_version, (SELECT count(*) FROM sqlite_schema WHERE name = '_roster_facts') FROM pragma_user_version"
      )
      try check(["1|0", "3|1"].contains(state), "Half upgraded: \(state)")
      if state == "1|0" { undone += 1 }
      try await checkUpgrades(url, copies: copies)
    }
    say("\(kills) kills, \(undone) before the upgrade committed")
  }

  private static func readOnly() async throws {
    let fixture = try fixture()
    // Permissions do not bind root.
    if getuid() == 0 { try check(setgid(65534) == 0 && setuid(65534) == 0, "Cannot leave root") }
    let scratch = try Scratch()
    let url = scratch["store"]
    try fixture.write(to: url)
    chmod(url.path, 0o444)
    let store = try Version1.open(url)
    try await checkWhole(store)
    // Its keys and folded text are of another version than a query's own.
    let zoe = Filter<Version1.Book>(#Predicate { $0.title == "Zoë" }) && .matching("zoe")
    try check(try await store.total(Version1.Book.self, where: zoe) == 1, "Lost in old keys")
    try await store.backUp(to: scratch["copy"])
    try await checkUpgrades(scratch["copy"])
    try await refusal(.readOnly) { try await store.add(Version1.Tag(id: "more")) }
    try check(try Data(contentsOf: url) == fixture, "A read-only file changed")

    chmod(url.path, 0o644)
    try await store.add(Version1.Values(id: -1))
    try check(try shell(url, "PRAGMA user_version") == "3", "Written without its upgrade")
    try await checkWhole(store, copies: 1)
    try await store.close()
  }
}
