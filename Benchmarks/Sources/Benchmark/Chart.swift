import Foundation

/// The time from an edit to its batch against the list's size, on logarithmic axes, as SVG.
@MainActor func chart(sizes: [Int], figures: [Figures]) -> String {
  func x(_ index: Int) -> Int { 130 + index * 400 / max(sizes.count - 1, 1) }
  func y(_ seconds: Double) -> Int { Int(70 + (1 - log10(seconds)) * 42) }
  func text(_ words: String, _ x: Int, _ y: Int, _ style: String = "") -> String {
    #"<text x="\#(x)" y="\#(y)" \#(style)>\#(words)</text>"#
  }
  let middle = #"text-anchor="middle""#
  var parts: [String] = [
    #"<rect width="680" height="330" rx="8" fill="white"/>"#,
    text("From one edit to its change set", 24, 32, #"font-size="17" font-weight="bold""#),
  ]
  for seconds in [1e-4, 1e-3, 1e-2, 0.1, 1, 10] {
    parts.append(#"<path d="M84 \#(y(seconds))H570" stroke="gainsboro"/>"#)
    parts.append(text(duration(seconds), 76, y(seconds) + 4, #"text-anchor="end" fill="gray""#))
  }
  parts += sizes.indices.map { text("\(sizes[$0].formatted()) rows", x($0), 310, middle) }
  for (label, name, color) in [
    ("Fetch and diff", "refetch", "chocolate"), ("Roster", "edit", "royalblue"),
  ] {
    let points: [(x: Int, y: Int)] = sizes.indices.map { (x($0), y(figures[$0][name])) }
    let line: String = points.map { "\($0.x),\($0.y)" }.joined(separator: " ")
    let fill = #"fill="\#(color)""#
    parts.append(#"<polyline points="\#(line)" fill="none" stroke="\#(color)" stroke-width="3"/>"#)
    for (point, figures) in zip(points, figures) {
      parts.append(#"<circle cx="\#(point.x)" cy="\#(point.y)" r="4" \#(fill)/>"#)
      parts.append(text(duration(figures[name]), point.x, point.y - 11, "\(middle) \(fill)"))
    }
    parts.append(text(label, 574, points[points.count - 1].y + 4, #"font-weight="bold" \#(fill)"#))
  }
  return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 330" width="680" font-family="sans-serif" font-size="13">
    \(parts.joined(separator: "\n"))
    </svg>

    """
}
