import Foundation

/// The results as Markdown tables.
@MainActor struct Report {
  let sizes: [Int]
  /// For each kind of id, the figures of each size.
  let results: [(idKind: String, figures: [Figures])]

  private struct Target {
    let name: String
    let goal: String
    /// Takes the largest size's figures and the kind of id.
    let judge: (Figures, String) -> (text: String, isMet: Bool)
  }

  private var targets: [Target] {
    func ratio(_ name: String, _ figure: String, over base: String, most: Double) -> Target {
      Target(name: name, goal: "≤ \(most.formatted())×") { large, _ in
        (times(large[figure] / large[base]), large[figure] / large[base] <= most)
      }
    }
    func growth(_ name: String, _ figure: String, most: Double) -> Target {
      ratio(
        "\(name), against \(sizes[0].formatted()) rows", figure, over: "small \(figure)", most: most
      )
    }
    return [
      growth("Edit", "edit", most: 2),
      Target(name: "Edit, faster than refetch by", goal: "≥ 3,000×") { large, _ in
        (times(large["refetch"] / large["edit"]), large["refetch"] / large["edit"] >= 3000)
      },
      Target(name: "Edit's 99th percentile, against its median", goal: "≤ 4×") { large, _ in
        let ratio: Double = large["edit", 0.99] / large["edit"]
        return (times(ratio), ratio <= 4)
      },
      growth("Insert", "insert", most: 3), growth("Delete", "delete", most: 3),
      growth("Change of section", "change of section", most: 3),
      growth("Edit in a searched list", "edit, searched", most: 3),
      ratio(
        "Edit with 20 other lists, against none", "edit, 20 other lists", over: "edit, alone",
        most: 1.5),
      ratio("Opening, against raw", "open", over: "raw open", most: 2),
      ratio("Opening against the index's direction", "open, descending", over: "open", most: 1.5),
      ratio("Reading 50 rows, against raw", "read 50", over: "raw read 50", most: 3),
      ratio("`indexPath(of:)`, against raw's one row", "indexPath", over: "raw read 1", most: 3),
      ratio("Search with no hits, against raw", "search none", over: "raw search none", most: 1.5),
      ratio("Search with few hits, against raw", "search few", over: "raw search few", most: 1.5),
      ratio(
        "Search with nearly all, against raw", "search most", over: "raw search most", most: 1.5),
      ratio("`fetch`, against raw", "fetch", over: "raw fetch", most: 2),
      ratio("`add(contentsOf:)`, against raw", "add", over: "raw add", most: 3),
      ratio("The same into an empty store", "add to empty", over: "raw add to empty", most: 3),
      Target(name: "Memory above an empty list's", goal: "≤ 64 MiB; 128 with UUIDs") {
        large, idKind in
        (mebibytes(large["memory"]), large["memory"] <= (idKind == "Int" ? 64 : 128) * 0x1p20)
      },
      Target(name: "Longest stall of the main actor", goal: "≤ 16.7 ms") { large, _ in
        (duration(large["stall", 1]), large["stall", 1] <= 1 / 60)
      },
    ]
  }

  func printTargets() {
    printTable(
      ["At \(sizes[sizes.count - 1].formatted()) rows", "Target"]
        + results.map { "\($0.idKind) ids" },
      targets.map { target in
        [target.name, target.goal]
          + results.map { idKind, figures in
            let verdict: (text: String, isMet: Bool) = target.judge(
              figures[figures.count - 1], idKind)
            return verdict.text + (verdict.isMet ? "" : " (missed)")
          }
      })
  }

  func printFigures() {
    for (idKind, figures) in results {
      let rows: [(label: String, name: String, quantile: Double)] = figures[0].names
        .filter {
          !$0.hasPrefix("raw ") && !$0.hasPrefix("small ") && !["fill", "edit, alone"].contains($0)
        }
        .flatMap { name -> [(String, String, Double)] in
          name == "edit"
            ? [(name, name, 0.5), ("edit, 99%", name, 0.99), ("edit, 99.9%", name, 0.999)]
            : [(name, name, name == "stall" ? 1 : 0.5)]
        }
      let header: [String] = ["\(idKind) ids"] + sizes.map { $0.formatted() } + ["Raw, largest"]
      printTable(
        header,
        rows.map { (label: String, name: String, quantile: Double) -> [String] in
          func format(_ value: Double) -> String {
            name.hasSuffix("memory") || name == "file" ? mebibytes(value) : duration(value)
          }
          let raw: Double = figures[figures.count - 1][
            name == "indexPath" ? "raw read 1" : "raw \(name)", quantile]
          return [label] + figures.map { format($0[name, quantile]) } + [
            raw.isNaN ? "" : format(raw)
          ]
        })
    }
  }
}

func printTable(_ header: [String], _ rows: [[String]]) {
  for row in [header, header.map { _ in "---" }] + rows {
    print("| \(row.joined(separator: " | ")) |")
  }
  print()
}

private func rounded(_ value: Double) -> String {
  value.formatted(.number.precision(.significantDigits(1...3)))
}

func times(_ ratio: Double) -> String { "\(rounded(ratio))×" }
func mebibytes(_ bytes: Double) -> String { "\(rounded(bytes / 0x1p20)) MiB" }

func duration(_ seconds: Double) -> String {
  abs(seconds) >= 1
    ? "\(rounded(seconds)) s"
    : abs(seconds) >= 1e-3 ? "\(rounded(seconds * 1e3)) ms" : "\(rounded(seconds * 1e6)) µs"
}
