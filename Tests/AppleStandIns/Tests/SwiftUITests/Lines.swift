import SwiftUI

/// Every text, of at most so many items of each `ForEach`.
@MainActor func lines(_ drawn: [Drawn], limit: Int = .max) -> [String] {
  drawn.flatMap { part -> [String] in
    switch part {
    case .text(let text): [text]
    case .disabled(let content): lines(content).map { "(\($0))" }
    case .section(let header, let content): lines(header) + lines(content, limit: limit)
    case .each(let ids, let draw, _, _):
      ids.indices.prefix(limit).flatMap { lines(draw($0), limit: limit) }
    case .button: []
    case .leavable(let content, _), .searchable(let content, _), .swipeable(let content, _),
      .tagged(let content, _), .unselectable(let content):
      lines(content, limit: limit)
    }
  }
}
