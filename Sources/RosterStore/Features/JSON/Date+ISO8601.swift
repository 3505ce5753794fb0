import Foundation

extension JSONDecoder {
  /// A decoder that reads dates in the common forms of ISO 8601, or as an `ExactDate`.
  static var readingISODates: JSONDecoder {
    let decoder: JSONDecoder = .nested
    decoder.dateDecodingStrategy = .custom { decoder in
      if let text = try? String(from: decoder) { return try Date(iso8601: text) }
      guard let exact = try? ExactDate(from: decoder) else { throw Misfit.notADate }
      return Date(timeIntervalSinceReferenceDate: exact.secondsSince2001)
    }
    return decoder
  }
}

/// How a date is exported if no ISO 8601 text would read back as exactly that date.
private struct ExactDate: Codable {
  let secondsSince2001: Double
}

extension Date {
  /// A value that `readingISODates` reads back as exactly this date. It is ISO 8601 text with as
  /// few fractional digits as will do, or failing that an `ExactDate`.
  var exactJSON: any Encodable {
    let seconds: Double = timeIntervalSinceReferenceDate
    let whole: Double = seconds.rounded(.down)
    var day = tm()
    if var time = Int(exactly: whole + Date.timeIntervalBetween1970AndReferenceDate),
      gmtime_r(&time, &day) != nil
    {
      let start = String(
        format: "%04d-%02d-%02dT%02d:%02d:%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday,
        day.tm_hour, day.tm_min, day.tm_sec)
      for digits in [0, 3, 6, 9, 17] {
        let text: String = start + String(format: "%.\(digits)fZ", seconds - whole).dropFirst()
        if (try? Date(iso8601: text)) == self { return text }
      }
    }
    return ExactDate(secondsSince2001: seconds)
  }

  // Parsed by hand, since each of Foundation's ISO 8601 styles reads only one form, and takes
  // February 30 for a day in March.
  fileprivate init(iso8601 text: String) throws {
    var rest = Substring(text.trimmingCharacters(in: .whitespaces).uppercased())
    func skip(_ marks: String) -> Bool {
      guard let first = rest.first, marks.contains(first) else { return false }
      rest.removeFirst()
      return true
    }
    func number(_ digits: Int, in range: ClosedRange<Int>, after mark: String = "") throws -> Int {
      _ = skip(mark)
      let field: Substring = rest.prefix(digits).prefix(while: \.isNumber)
      guard field.count == digits, let value = Int(field), range.contains(value) else {
        throw Misfit.notADate
      }
      rest.removeFirst(digits)
      return value
    }
    var day = tm()
    day.tm_year = Int32(try number(4, in: 0...9999) - 1900)
    day.tm_mon = Int32(try number(2, in: 1...12, after: "-") - 1)
    day.tm_mday = Int32(try number(2, in: 1...31, after: "-"))
    // `timegm` moves a day such as February 30 into the next month, which is refused below.
    let month: Int32 = day.tm_mon
    var seconds: Int = timegm(&day)
    var fraction: Double = 0
    if skip("T ") {
      seconds += try number(2, in: 0...23) * 3600 + number(2, in: 0...59, after: ":") * 60
      let hasSeconds: Bool = skip(":") || rest.first?.isNumber == true
      if hasSeconds { seconds += try number(2, in: 0...60) }
      if skip(".,") {
        let digits: Substring = rest.prefix(while: \.isNumber)
        guard !digits.isEmpty, let value = Double("0.\(digits)") else { throw Misfit.notADate }
        fraction = hasSeconds ? value : value * 60
        rest.removeFirst(digits.count)
      }
      _ = skip(" ")
      guard !rest.isEmpty else {
        throw Misfit("its time has no zone. Add Z for UTC, or an offset such as +01:00")
      }
      if !skip("Z") {
        // A zone that is ahead of UTC has its offset subtracted.
        let sign: Int = rest.first == "+" ? -1 : 1
        guard skip("+-−") else { throw Misfit.notADate }
        seconds += sign * 3600 * (try number(2, in: 0...23))
        if !rest.isEmpty { seconds += sign * 60 * (try number(2, in: 0...59, after: ":")) }
      }
    }
    guard rest.isEmpty, day.tm_mon == month else { throw Misfit.notADate }
    self = Date(timeIntervalSince1970: Double(seconds)) + fraction
  }
}

extension Misfit {
  fileprivate static let notADate: Misfit = .init(
    "it is not an ISO 8601 date, such as 2024-03-09 or 2024-03-09T14:30:00Z")
}
