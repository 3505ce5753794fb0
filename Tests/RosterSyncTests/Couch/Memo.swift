import Roster

/// The model of the servers' tests: a row whose id and size a test chooses.
struct Memo: Model, Equatable {
  var id = ""
  var text = ""
}

extension Memo {
  /// Rows that all differ, and whose texts have about `bytes` bytes.
  static func many(_ count: Int, bytes: Int, prefix: String = "memo") -> [Memo] {
    (0..<count).map { number in
      Memo(id: "\(prefix)-\(number)", text: "\(number)" + String(repeating: "x", count: bytes))
    }
  }
}

extension Device {
  /// Whether it has just these rows. A failure then does not print megabytes of them.
  func hasOnly(_ memos: [Memo]) async throws -> Bool {
    let own: [Memo] = try await all(Memo.self)
    return own == memos.sorted { $0.id < $1.id }
  }
}
