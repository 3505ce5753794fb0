import Foundation

/// The apps' results as Markdown tables. A row whose part did not run is left out.
@MainActor struct AppReport {
  private struct Verdict {
    let text: String
    let isMet: Bool
  }

  let figures: Figures

  func print() {
    let openings: [(String, String)] =
      ["end", "start", "middle"].flatMap { place in
        [
          ("Chat: open 50 at the \(place)", "open \(place)"),
          ("The same, by day", "open \(place), by day"),
        ]
      } + [("Flat table: open 50, by category", "open flat")]
    var rows: [[String]?] = openings.map { label, name in
      row(
        label, name,
        [ratio(name, "of 1,000 rows'", most: 1.5), edits(name, beside: "opening", most: 2)])
    }
    rows += [
      row(
        "Chat: raise the limit by 50, from 20,000", "raise",
        [ratio("raise", "of 1,000 rows'", most: 1.5), edits("raise", beside: "raising", most: 2)]),
      row("Chat: memory", "chat memory", [ratio("chat memory", "of 1,000 rows'", most: 1.5)]),
      row(
        "Chat: send, and update the conversation", "send",
        [edits("send", beside: "send", most: 1.5)]),
      row("Chat: the same, in another one", "send to another"),
      row("Feeds: open 140,000 articles", "open feeds"),
      row("Feeds: mark one as read", "mark as read"),
      row(
        "Feeds: rename the feed of 100,000", "rename",
        [edits("rename", beside: "renaming", most: 3)]),
      row(
        "Feeds: its list, after 10,000 are added to others", "other feeds",
        [ratio("other feeds", "of a list of 20,000's", most: 1.5)]),
      row(
        "Badges: mark one of a million as read", "badge", [edits("badge", beside: "badge", most: 2)]
      ),
      row("Badges: drag one of a million", "move"),
      row("An edit, between the drags", "edit beside move"),
      row(
        "Undo: an edit with a history", "recorded edit",
        [edits("recorded edit", beside: "history", most: 1.3)]),
      row(
        "Undo: a delete of 10,000 rows", "restore Int",
        [ratio("restore Int", "adding them", over: "add Int", most: 2)]),
      row(
        "The same, with UUIDs", "restore UUID",
        [ratio("restore UUID", "adding them", over: "add UUID", most: 2)]),
      row("Photos: read one", "read a photo"),
      row("Photos: rate 400", "rate photos"),
      row("Photos: peak memory", "photos memory", [limit("photos memory", most: 64 * 0x1p20)]),
      row(
        "Widget: peak memory of its process", "widget memory",
        [limit("widget memory", most: 40 * 0x1p20)]),
      row(
        "Photos: WAL after rating", "photos WAL",
        [ratio("photos WAL", "of raw's", over: "raw photos WAL", most: 1.2)]),
      row(
        "Photos: search", "search photos",
        [ratio("search photos", "of that without the data", over: "search captions", most: 3)]),
      row(
        "Chat: longest stall of the main actor", "chat stall", [limit("chat stall", most: 1 / 60)]),
      row(
        "Feeds: longest stall of the main actor", "feeds stall",
        [limit("feeds stall", most: 1 / 60)]),
      row(
        "Photos: longest stall of the main actor", "photos stall",
        [limit("photos stall", most: 1 / 60)]),
      row(
        "An edit during 60 slow reads", "edit, 60 slow reads",
        [edits("edit, 60 slow reads", beside: "busy", most: 5)]),
      row(
        "The same, as they are cancelled", "edit, 60 cancelled reads",
        [edits("edit, 60 cancelled reads", beside: "busy", most: 5)]),
      row("The last cancelled read to stop", "cancelling", [limit("cancelling", most: 0.05)]),
      row(
        "The slowest to stop, with no other read", "lone cancelling",
        [limit("lone cancelling", most: 0.05)]),
    ]
    rows.append(row("An edit, between the slow reads", "edit beside busy"))
    rows.append(row("An edit, between the sent messages", "edit beside send"))
    printTable(["App", "Roster", "Raw", "Ratio (target)"], rows.compactMap { $0 })

    let jobs: [(label: String, name: String)] = [
      ("Save 2,000 unique numbers, each shifted by one", "shift"),
      ("Append to an array of 10,000 references", "append"),
      ("Outline: rename a closed folder of 100,000", "rename a closed folder"),
      ("Outline: rename, and settle 2,000 open levels", "rename among open levels"),
      ("Outline: open a chain 100,000 deep", "open a chain"),
      ("Read a page after an outside write of 100,000 rows", "page"),
    ].filter { !figures[$0.name].isNaN }
    guard !jobs.isEmpty else { return }
    printTable(
      ["Job", "Time", "At a tenth of the size"],
      jobs.map { [$0.label, duration(figures[$0.name]), duration(figures["small \($0.name)"])] })
  }

  private func row(_ label: String, _ name: String, _ verdicts: [Verdict] = []) -> [String]? {
    guard !value(name).isNaN else { return nil }
    let raw: Double = figures["raw \(name)"]
    return [
      label, format(value(name), as: name), raw.isNaN ? "" : format(raw, as: name),
      verdicts.map { $0.text + ($0.isMet ? "" : " missed") }.joined(separator: "; "),
    ]
  }

  /// The median, or of waits the longest.
  private func value(_ name: String) -> Double {
    figures[name, name.hasSuffix("stall") || name.hasSuffix("cancelling") ? 1 : 0.5]
  }

  private func format(_ value: Double, as name: String) -> String {
    name.hasSuffix("memory") || name.hasSuffix("WAL") ? mebibytes(value) : duration(value)
  }

  private func ratio(_ name: String, _ label: String, over base: String? = nil, most: Double)
    -> Verdict
  {
    let ratio: Double = figures[name] / figures[base ?? "small \(name)"]
    return Verdict(text: "\(times(ratio)) \(label) (\(most.formatted()))", isMet: ratio <= most)
  }

  private func edits(_ name: String, beside: String, most: Double) -> Verdict {
    ratio(name, "an edit", over: "edit beside \(beside)", most: most)
  }

  private func limit(_ name: String, most: Double) -> Verdict {
    Verdict(text: "(\(format(most, as: name)))", isMet: value(name) <= most)
  }
}
