import Foundation

/// A sum of any size that is never rounded. So the order of the additions does not matter, and
/// taking a number out again leaves no trace of it.
///
/// It is a number in a large base, whose digits are called limbs. Integers and decimals are added
/// in base 10⁹, and floating-point numbers in base 2³². In base 10⁹, with `lowest` = -1, the limbs
/// [500_000_000, 12] stand for 12.5.
///
/// Adding a number carries nothing from one limb to the next, since an `Int64` has room for a
/// billion such additions. Call `normalize()` before you read or compare a sum.
struct ExactSum: Equatable, Sendable {
  enum Base: Int64 {
    case decimal = 1_000_000_000
    case binary = 0x1_0000_0000
  }

  private let base: Base
  /// The least significant first.
  private var limbs: [Int64] = []
  /// The power of the base that the first limb counts.
  private var lowest: Int = 0

  init(base: Base) { self.base = base }

  /// For a decimal sum.
  @inline(__always)
  mutating func add(_ integer: Int64) {
    var rest: Int64 = integer
    var power = 0
    while rest != 0 {
      add(rest % Base.decimal.rawValue, at: power)
      rest /= Base.decimal.rawValue
      power += 1
    }
  }

  /// For a decimal sum. `text` has only digits, and perhaps a minus sign and a point.
  mutating func add(digits text: String) {
    let sign: Int64 = text.utf8.first == UInt8(ascii: "-") ? -1 : 1
    let digits: Substring.UTF8View = text.utf8.dropFirst(sign < 0 ? 1 : 0)
    let point = UInt8(ascii: ".")
    // How many digits stand before the point, and have not been read yet.
    var left: Int = digits.prefix { $0 != point }.count
    var limb: Int64 = 0
    for digit in digits where digit != point {
      limb = limb * 10 + Int64(digit - UInt8(ascii: "0"))
      left -= 1
      guard left.isMultiple(of: 9) else { continue }
      add(sign * limb, at: left / 9)
      limb = 0
    }
    // Fill up the last limb of the fraction with zeros.
    while !left.isMultiple(of: 9) {
      limb *= 10
      left -= 1
    }
    add(sign * limb, at: left / 9)
  }

  /// For a binary sum. The number must be finite.
  @inline(__always)
  mutating func add(_ number: Double) {
    // The number is `mantissa` × 2 to the `exponent`. Shifted to a limb's edge, the mantissa takes
    // up to 84 bits, so its two halves are shifted apart and spread over three limbs.
    let mantissa: UInt64 = number.significandBitPattern | (number.isNormal ? 1 << 52 : 0)
    let exponent: Int = max(Int(number.exponentBitPattern), 1) - 1075
    let low: UInt64 = (mantissa & 0xFFFF_FFFF) &<< UInt64(exponent & 31)
    let high: UInt64 = (mantissa >> 32) &<< UInt64(exponent & 31) + low >> 32
    let sign: Int64 = number < 0 ? -1 : 1
    add(sign * Int64(low & 0xFFFF_FFFF), at: exponent >> 5)
    add(sign * Int64(high & 0xFFFF_FFFF), at: exponent >> 5 + 1)
    add(sign * Int64(high >> 32), at: exponent >> 5 + 2)
  }

  /// Adds another sum of the same base, or subtracts it if `sign` is -1.
  mutating func add(_ other: ExactSum, sign: Int) {
    for (index, limb) in other.limbs.enumerated() {
      add(Int64(sign) * limb, at: other.lowest + index)
    }
  }

  /// Gives the sum its one form: each limb is less than the base, all have one sign, and neither
  /// end is zero.
  mutating func normalize() {
    let radix: Int64 = base.rawValue
    // Two more limbs have room for any carry.
    limbs += [0, 0]
    for index in limbs.indices.dropLast() {
      limbs[index + 1] += limbs[index] / radix
      limbs[index] %= radix
    }
    let sign: Int64 = limbs.last { $0 != 0 }?.signum() ?? 0
    for index in limbs.indices.dropLast() where limbs[index] * sign < 0 {
      limbs[index] += sign * radix
      limbs[index + 1] -= sign
    }
    while limbs.last == 0 { limbs.removeLast() }
    let zeros: Int = limbs.prefix { $0 == 0 }.count
    limbs.removeFirst(zeros)
    lowest = limbs.isEmpty ? 0 : lowest + zeros
  }

  /// A decimal sum of integers. Nil if it does not fit the type.
  func integer<I: FixedWidthInteger>(as _: I.Type) -> I? {
    I(sign + digits(radix: 10, width: 9) + String(repeating: "0", count: lowest * 9))
  }

  /// A decimal sum, cut to the 38 digits that `Decimal` has. Nil if it is too large for that.
  var decimal: Decimal? {
    var digits = Substring(digits(radix: 10, width: 9))
    var exponent: Int = lowest * 9
    while digits.count > 1, digits.last == "0", exponent < 0 {
      digits.removeLast()
      exponent += 1
    }
    // `Decimal` keeps an exponent of at most 127, and any larger power of ten in its digits.
    let zeros = String(repeating: "0", count: max(exponent - 127, 0))
    return Decimal(string: "\(sign)\(digits)\(zeros)e\(min(exponent, 127))")
      .flatMap { $0.isNaN ? nil : $0 }
  }

  /// A binary sum, rounded once to the nearest `Double`.
  var double: Double {
    Double("\(sign)0x\(digits(radix: 16, width: 8))p\(lowest * 32)") ?? .nan
  }

  private var sign: String { limbs.last ?? 0 < 0 ? "-" : "" }

  /// The limbs written out, the most significant first, each but that one `width` digits long.
  private func digits(radix: Int, width: Int) -> String {
    var text = String(limbs.last?.magnitude ?? 0, radix: radix)
    for limb in limbs.dropLast().reversed() {
      let digits = String(limb.magnitude, radix: radix)
      text += String(repeating: "0", count: width - digits.count) + digits
    }
    return text
  }

  @inline(__always)
  private mutating func add(_ amount: Int64, at power: Int) {
    guard amount != 0 else { return }
    if power < lowest || power - lowest >= limbs.count { makeRoom(for: power) }
    limbs[power - lowest] += amount
  }

  @inline(never)
  private mutating func makeRoom(for power: Int) {
    if limbs.isEmpty { lowest = power }
    limbs.insert(contentsOf: repeatElement(0, count: max(lowest - power, 0)), at: 0)
    lowest = min(lowest, power)
    limbs += repeatElement(0, count: max(power - lowest + 1 - limbs.count, 0))
  }
}
