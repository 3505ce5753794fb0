import Foundation

/// Turns a decimal into bytes that sort as the numbers do.
///
/// The first byte is 1 for a negative number, 2 for zero and 3 for a positive one. Two bytes follow
/// with the power of ten, plus 1000 so that it is never negative. Then come the digits, without
/// leading or trailing zeros, and a 0 that sorts before any further digit. For a negative number
/// all bytes after the first are inverted, which reverses their order.
///
/// Any change here needs a new `TableLayout.currentKeyVersion`.
enum DecimalKey {
  static func of(_ number: Decimal) -> [UInt8] {
    guard !number.isZero else { return [2] }
    let text: [UInt8] = Array(number.magnitude.description.utf8)
    let point: Int = text.firstIndex(of: UInt8(ascii: ".")) ?? text.count
    var digits: [UInt8] = text.filter { $0 >= 0x30 }
    let zeros: Int = digits.prefix { $0 == 0x30 }.count
    digits.removeFirst(zeros)
    while digits.last == 0x30 { digits.removeLast() }
    let magnitude: Int = point - zeros + 1000
    let body: [UInt8] = [UInt8(magnitude >> 8), UInt8(magnitude & 0xFF)] + digits + [0]
    return number.sign == .minus ? [1] + body.map { ~$0 } : [3] + body
  }
}
