import Foundation

/// Where and why a file that could not be read is not JSON.
struct SyntaxFault {
  let description: String

  /// Nil if the syntax is right. On Linux, only `JSONSerialization` says where it goes wrong.
  init?(in data: Data) {
    let parsed = Result { try JSONSerialization.jsonObject(with: data, options: .fragmentsAllowed) }
    guard case .failure(let error as NSError) = parsed else { return nil }
    let message: String = error.userInfo[NSDebugDescriptionErrorKey] as? String ?? ""
    let offset: Int? =
      error.userInfo["NSJSONSerializationErrorIndex"] as? Int
      ?? message.firstMatch(of: #/character (\d+)/#).flatMap { Int($0.1) }
    guard let offset else {
      description = "it is not valid JSON. \(message)"
      return
    }
    let text: Data = data.starts(with: "\u{FEFF}".utf8) ? data.dropFirst(3) : data
    let line: Int = text.prefix(offset).count { $0 == UInt8(ascii: "\n") } + 1
    let cause: String = SyntaxFault.cause(of: message, before: text.dropFirst(offset))
    description = "it is not valid JSON, at line \(line). \(cause)"
  }

  /// Plainer words than the parser's, for the slips that people make most.
  private static func cause(of message: String, before rest: Data) -> String {
    func isNext(_ words: String...) -> Bool { words.contains { rest.starts(with: $0.utf8) } }
    if message.contains("UTF-8") || message.contains("convert data to string") {
      return "The text is in another encoding, such as Windows-1252. Save it as UTF-8."
    }
    if message.contains("Invalid escape") { return #"A backslash in text must be written as \\."# }
    if isNext("//", "/*", "#") { return "JSON has no comments." }
    if isNext("```") { return "Take away the lines of Markdown around it, which begin with ```." }
    if isNext("NaN", "Inf", "-Inf") {
      return "JSON has no NaN or Infinity. Write null, or a number."
    }
    if isNext("'", "“", "”") { return "Text must stand in straight double quotes." }
    return message
  }
}
