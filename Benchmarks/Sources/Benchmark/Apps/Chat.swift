import Foundation
import Roster

struct Conversation: Model {
  var id: Int = 0
  var title: String = ""
  var lastDate: Date = .distantPast
}

struct Message: Sortable, Equatable {
  var id: UUID = UUID()
  var conversation: Reference<Conversation>?
  var date: Date = .distantPast
  var text: String = ""

  static var defaultSort: [Sort<Self>] { [.ascending(\.date)] }
}

extension Message {
  /// One every ten minutes.
  fileprivate init(number: Int, in conversation: Int = 1) {
    var dice = Dice(number)
    self.init(
      id: UUIDItem.id(number), conversation: Reference(id: conversation),
      date: Date(timeIntervalSinceReferenceDate: Double(number * 600)), text: dice.words(length: 60)
    )
  }
}

/// Conversations with a last date, and the last 50 messages of a long one.
@MainActor final class Chat {
  static let models: [any Model.Type] = [Conversation.self, Message.self]

  private let apps: Apps
  private let large: ModelController
  /// The same, with 1,000 messages.
  private let small: ModelController
  private let raw: RawDatabase
  private var count: Int
  private var figures: Figures { apps.figures }

  init(_ apps: Apps) async throws {
    self.apps = apps
    count = apps.size
    for (name, count) in [("chat", apps.size), ("small chat", 1000)] {
      let store: ModelController = try apps.folder.open(name, Chat.models)
      try await store.add(contentsOf: (1...100).map { Conversation(id: $0) })
      try await store.add(contentsOf: (1...count).map { Message(number: $0) })
      try await store.close()
      apps.figures.record(
        "\(name) memory", try Memory.inChild(of: "chat", store: apps.folder[name])[0])
    }
    large = try apps.folder.open("chat", Chat.models)
    small = try apps.folder.open("small chat", Chat.models)
    raw = try RawDatabase(
      apps.folder["raw chat"], isFull: apps.folder.durability == .full,
      schema: """
        CREATE TABLE conversation (id INTEGER PRIMARY KEY, title TEXT, lastDate REAL);
        CREATE TABLE message (id TEXT PRIMARY KEY, conversation INTEGER, date REAL, text TEXT);
        CREATE INDEX message_order ON message (conversation, date);
        INSERT INTO conversation VALUES (1, '', 0);
        """)
    try raw.transaction { for number in 1...count { try rawAdd(Message(number: number)) } }
  }

  /// The last 50 messages, once they have been read.
  static func open(
    in store: ModelController, _ configure: (FetchedDataSource<Message>) -> Void = { _ in }
  )
    async throws -> FetchedDataSource<Message>
  {
    let list = FetchedDataSource(
      Message.self, in: store, where: .related(\.conversation, to: Conversation(id: 1)))
    (list.limit, list.limitsFromEnd) = (50, true)
    configure(list)
    try await list.settled()
    try check(list.screenful().count { !$0.text.isEmpty } == 50, "opening the chat")
    return list
  }

  func run() async throws {
    try await measureOpening()
    try await measureRaising()
    let list: FetchedDataSource<Message> = try await Chat.open(in: large)
    try await apps.besideEdits("send") {
      for _ in 0..<20 { try await send(to: list, as: "send") }
      for number in count - 19...count {
        _ = try figures.time("raw send") { try rawSend(Message(number: number)) }
      }
      try check(list.screenful() == rawLast50(), "sending")
    }
    for number in 1...200 {
      let message = Message(number: -number, in: 2)
      try await figures.time("send to another") {
        try await write(message)
        try await list.settled()
      }
    }
    try await figures.watchingStalls(as: "chat stall") {
      for _ in 0..<20 { try await send(to: Chat.open(in: large), as: "watched send") }
    }
    for store in [large, small] { try await store.close() }
  }

  private func measureOpening() async throws {
    let smallFlat = try Trial<IntItem>(size: 1000, smallest: 1000)
    try await smallFlat.fill()
    let day: Grouping<Message> = .by(.day, of: \.date)
    try await apps.besideEdits("opening", rounds: 20) {
      for (prefix, store, size) in [("", large, apps.size), ("small ", small, 1000)] {
        for grouping in [nil, day] {
          for place in ["end", "start", "middle"] {
            for _ in 0..<3 {
              let middle: UUID? =
                place == "middle" ? UUIDItem.id(apps.flat.dice.below(size) + 1) : nil
              try await figures.time("\(prefix)open \(place)\(grouping == nil ? "" : ", by day")") {
                try await Chat.open(in: store) {
                  ($0.grouping, $0.limitsFromEnd, $0.limitsAround) = (
                    grouping, place == "end", middle
                  )
                }
              }
            }
          }
        }
      }
      for (prefix, trial) in [("", apps.flat), ("small ", smallFlat)] {
        for _ in 0..<3 {
          try await figures.time("\(prefix)open flat") {
            try await trial.openList { $0.limit = 50 }
          }
        }
      }
      try figures.time("raw open end") { try rawLast50() }
    }
  }

  /// Scrolls back, 50 rows at a time, and reads each 50.
  private func measureRaising() async throws {
    let deep: FetchedDataSource<Message> = try await Chat.open(in: large) {
      $0.limit = apps.size / 50 + 50
    }
    try await apps.besideEdits("raising") {
      let shallow: FetchedDataSource<Message> = try await Chat.open(in: small)
      for (name, list) in [("raise", deep), ("small raise", shallow)] {
        for _ in 0..<min(apps.size / 1000, 10) {
          try await figures.time(name) {
            list.limit = list.count + 50
            try await list.settled()
            list.screenful()
          }
        }
      }
    }
    try check(deep[[0, 0]] == Message(number: count - deep.count + 1), "raising the limit")
  }

  private func send(to list: FetchedDataSource<Message>, as name: String) async throws {
    count += 1
    let message = Message(number: count)
    try await figures.time(name, until: list) { try await write(message) }
    try check(list[[0, 49]] == message, name)
    try check(list.resolve(message.conversation)?.lastDate == message.date, name)
  }

  private func write(_ message: Message) async throws {
    try await large.write { store in
      try store.add(message)
      try store.update(Conversation.self, id: message.conversation?.id ?? 0) {
        $0.lastDate = message.date
      }
    }
  }

  private func rawSend(_ message: Message) throws -> [Message] {
    try raw.transaction {
      try rawAdd(message)
      try raw.run("UPDATE conversation SET lastDate = ? WHERE id = 1", [message.date])
    }
    return try rawLast50()
  }

  private func rawAdd(_ message: Message) throws {
    try raw.run(
      "INSERT INTO message VALUES (?, 1, ?, ?)", [message.id, message.date, message.text])
  }

  private func rawLast50() throws -> [Message] {
    try raw.rows("SELECT * FROM message WHERE conversation = 1 ORDER BY date DESC LIMIT 50") {
      Message(
        id: $0.uuid(0), conversation: Reference(id: $0.integer(1)), date: $0.date(2),
        text: $0.text(3))
    }.reversed()
  }
}
