import Foundation

/// Bytes whose order is the order of decimals: the sign, the magnitude, then the digits.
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
