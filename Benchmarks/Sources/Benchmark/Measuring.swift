import Foundation
import Roster

struct WrongResult: Error {
  let what: String
}

func check(_ holds: Bool, _ what: @autoclosure () -> String) throws {
  if !holds { throw WrongResult(what: what()) }
}

/// Seconds on a clock that only goes forward.
func now() -> Double { Double(DispatchTime.now().uptimeNanoseconds) / 1e9 }

/// Runs this program again with other arguments, and returns the numbers that it prints.
func numbers(fromChildWith arguments: [String]) throws -> [Double] {
  let process = Process()
  let pipe = Pipe()
  process.executableURL = Bundle.main.executableURL
  process.arguments = arguments
  process.standardOutput = pipe
  try process.run()
  let output = String(decoding: pipe.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
  return output.split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
}

/// A temporary folder, which goes when this does.
final class Folder {
  private let url: URL = .temporaryDirectory.appending(path: "roster-benchmark-\(UUID())")

  /// That of the stores that it opens, unless another is asked for.
  let durability: Durability

  init(durability: Durability = .relaxed) { self.durability = durability }

  deinit { try? FileManager.default.removeItem(at: url) }

  subscript(name: String) -> URL { url.appending(path: name) }

  func size(of name: String) throws -> Double {
    Double(try self[name].resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0)
  }

  func open(_ name: String, _ models: [any Model.Type], _ durability: Durability? = nil) throws
    -> ModelController
  {
    try ModelController(
      .file(self[name]), models: models, durability: durability ?? self.durability)
  }
}

extension FetchedDataSource {
  /// Reads the first rows, as a view would.
  @discardableResult
  func screenful(_ count: Int = 50) -> [M] { Array(sections.joined().prefix(count)) }

  /// Lets it finish the lookup tables that it builds after showing, so they slow no other timing.
  func rest() async throws { try await Task.sleep(for: .microseconds(count / 10)) }
}

/// Samples, by name.
@MainActor final class Figures {
  private var samples: [String: [Double]] = [:]
  private(set) var names: [String] = []

  func record(_ name: String, _ value: Double) {
    if samples[name] == nil { names.append(name) }
    samples[name, default: []].append(value)
  }

  @discardableResult
  func time<T>(_ name: String, _ body: () throws -> T) rethrows -> T {
    let start: Double = now()
    let result: T = try body()
    record(name, now() - start)
    return result
  }

  @discardableResult
  func time<T>(_ name: String, _ body: @MainActor () async throws -> T) async rethrows -> T {
    let start: Double = now()
    let result: T = try await body()
    record(name, now() - start)
    return result
  }

  /// Times from a write's call to the arrival of its batch, which must not be a reload.
  @discardableResult
  func time(
    _ name: String, until list: some DataSource,
    shows write: @MainActor () async throws -> Void
  ) async throws -> ListChanges {
    let (batches, arrival):
      (AsyncStream<(ListChanges, Double)>, AsyncStream<(ListChanges, Double)>.Continuation) =
        AsyncStream.makeStream()
    let observation: ListObservation = list.observe { arrival.yield(($0, now())) }
    defer { observation.cancel() }
    let start: Double = now()
    try await write()
    for await (changes, end) in batches {
      record(name, end - start)
      try check(!changes.isReload, name)
      return changes
    }
    throw WrongResult(what: name)
  }

  /// The median, unless another quantile is asked for.
  subscript(name: String, quantile: Double = 0.5) -> Double {
    guard let sorted = samples[name]?.sorted() else { return .nan }
    return sorted[min(Int(Double(sorted.count) * quantile), sorted.count - 1)]
  }

  /// A row of a table: two medians, their ratio, and its target.
  func comparison(_ label: String, _ name: String, over base: String, most: Double?) -> [String] {
    let ratio: Double = self[name] / self[base]
    let target: String = most.map { " (\($0.formatted()))" + (ratio <= $0 ? "" : " missed") } ?? ""
    return [label, duration(self[name]), duration(self[base]), times(ratio) + target]
  }

  /// A row of a table: one median, and its target in seconds.
  func limit(_ label: String, _ name: String, most: Double) -> [String] {
    [
      label, duration(self[name]), "",
      "(\(duration(most)))" + (self[name] <= most ? "" : " missed"),
    ]
  }

  /// Records the longest that a job had to wait for the main actor while `body` ran.
  func watchingStalls(as name: String = "stall", _ body: @MainActor () async throws -> Void)
    async rethrows
  {
    let watcher: Task<Double, Never> = Task.detached {
      var longest: Double = 0
      while !Task.isCancelled {
        let asked: Double = now()
        longest = max(longest, await MainActor.run(body: now) - asked)
        usleep(500)
      }
      return longest
    }
    try await body()
    watcher.cancel()
    record(name, await watcher.value)
  }
}
