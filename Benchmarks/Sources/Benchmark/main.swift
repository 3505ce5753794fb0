import Foundation

let usage = """
  Usage: Benchmark [--rows 10000,100000,1000000] [--ids Int,UUID] [--chart FILE]
    [--parts size,open,read,search,edit,refetch,full,shapes,add,chat,feeds,badges,undo,photos,
      widget,busy,growth,typing,languages,sync,merge,totals,launch,nested,durable,ranking,
      arranging,assets]
  """
let arguments = Array(CommandLine.arguments.dropFirst())

@MainActor func option(_ name: String) -> [String]? {
  arguments.drop { $0 != name }.dropFirst().first?.split(separator: ",").map(String.init)
}

@MainActor func run<M: Item>(_: M.Type, sizes: [Int]) async throws -> [Figures] {
  var figures: [Figures] = []
  for size in sizes {
    FileHandle.standardError.write(Data("\(size.formatted()) rows, \(M.ID.self) ids\n".utf8))
    let trial = try Trial<M>(size: size, smallest: sizes[0])
    figures.append(try await trial.run(parts))
  }
  return figures
}

let parts: [String] = option("--parts") ?? []
let sizes: [Int] = option("--rows")?.map { Int($0) ?? 0 } ?? [10_000, 100_000, 1_000_000]
let idKinds: [String] = option("--ids") ?? ["Int", "UUID"]

do {
  if arguments.count == 3, arguments[0] == Memory.flag {
    try await Memory.measure(arguments[1], store: URL(filePath: arguments[2]))
    exit(0)
  }
  if arguments.count == 3, arguments[0] == Launch.flag {
    try await Launch.show(models: Int(arguments[1]) ?? 1, store: URL(filePath: arguments[2]))
    exit(0)
  }
  guard sizes.min() ?? 0 >= 1000, !idKinds.isEmpty, idKinds.allSatisfy(["Int", "UUID"].contains),
    !arguments.contains("--help")
  else {
    print(usage, "\nEach size is at least 1000.")
    exit(2)
  }
  try await MainActorCheck().run()
  if parts.isEmpty || parts.contains(where: Apps.parts.contains) {
    let apps: Apps = try await Apps(size: sizes[sizes.count - 1])
    try await apps.run(parts)
    AppReport(figures: apps.figures).print()
  }
  let size: Int = sizes[sizes.count - 1]
  let tables: [(part: String, print: @MainActor () async throws -> Void)] = [
    ("durable", { try await Apps.runDurably(size: size) }),
    ("typing", { try await Typing.run(size: size) }),
    ("languages", { try await Languages(size: size).run() }),
    ("sync", { try await Syncing(size: size).run() }),
    ("merge", { try await Merging(size: size).run() }),
    ("totals", { try await Ledger(size: size).run() }),
    ("launch", { try await Launch(size: size).run() }),
    ("nested", { try await Nesting(size: size).run() }),
    ("assets", { try await Videos(size: size).run() }),
    ("ranking", { try await Ranking(size: size).run() }),
    ("arranging", { try await Arranging(size: size).run() }),
  ]
  for table in tables where parts.isEmpty || parts.contains(table.part) { try await table.print() }
  let ownParts: [String] = Apps.parts + tables.map(\.part)
  if !parts.isEmpty, parts.allSatisfy(ownParts.contains) {
    exit(0)
  }
  var results: [(idKind: String, figures: [Figures])] = []
  for idKind in idKinds {
    // By name, so that the raw baseline is compiled for each type as an app's own code would be.
    let figures: [Figures] =
      idKind == "Int"
      ? try await run(IntItem.self, sizes: sizes) : try await run(UUIDItem.self, sizes: sizes)
    results.append((idKind, figures))
  }
  let report = Report(sizes: sizes, results: results)
  if parts.isEmpty { report.printTargets() }
  report.printFigures()
  if let path = option("--chart")?.first {
    try chart(sizes: sizes, figures: results[0].figures).write(
      toFile: path, atomically: true, encoding: .utf8)
  }
} catch {
  print("The benchmark failed: \(error)")
  exit(1)
}
