import Foundation

/// A place in an order that the user chooses. It sorts in SQL, with an index.
public struct SortRank: Codable, Hashable, Comparable, Sendable {
  /// The digits of a fraction between 0 and 1, in base 256. The last is never 0.
  let digits: [UInt8]

  /// The greatest rank that this process has made.
  private static let highest: Locked<SortRank> = .init(SortRank(digits: [0, 1]))

  /// A rank that puts a new row last. It comes after every rank that this process has made, and is
  /// based on the clock, so it also comes after those made at earlier times.
  public init() { self.init(between: nil, and: nil) }

  /// A rank between two others. Pass nil for `lower` to go first, or for `upper` to go last. Equal
  /// or reversed bounds give a rank just after `lower`.
  public init(between lower: SortRank?, and upper: SortRank?) {
    self = SortRank.highest.withLock { highest in
      let rank: SortRank =
        upper.map { SortRank.dividing(lower, $0) } ?? .last(after: max(lower ?? highest, highest))
      highest = max(highest, rank)
      return rank
    }
  }

  /// Decodes its bytes, as `Data`.
  public init(from decoder: any Decoder) throws {
    let container: any SingleValueDecodingContainer = try decoder.singleValueContainer()
    guard let rank = SortRank(stored: .blob(Array(try container.decode(Data.self)))) else {
      throw DecodingError.dataCorruptedError(in: container, debugDescription: "Not a SortRank.")
    }
    self = rank
  }

  /// Encodes its bytes, as `Data`.
  public func encode(to encoder: any Encoder) throws {
    var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
    try container.encode(Data(digits))
  }

  /// Whether `left` stands before `right`.
  public static func < (left: SortRank, right: SortRank) -> Bool {
    left.digits.lexicographicallyPrecedes(right.digits)
  }

  /// A short rank for a position in a sequence. These ranks sort as their numbers do.
  init(number: Int) { self.init(digits: UInt64(number).digits + [1]) }

  private init(digits: [UInt8]) { self.digits = digits }
}

extension SortRank: Scalar {
  static var kind: ColumnKind { .rank }
  var stored: SQLValue? { .blob(digits) }

  init?(stored: SQLValue) {
    guard case .blob(let bytes) = stored, bytes.last ?? 0 != 0 else { return nil }
    self.init(digits: bytes)
  }
}

extension SortRank {
  /// A rank after `floor`, for the end of the order.
  ///
  /// Its first 8 bytes are the time in nanoseconds, or one more than those of `floor` if that is
  /// ahead of the clock. Then come 4 random bytes, so that two processes are unlikely to make the
  /// same rank. The lowest bit is set, because the last digit must not be 0.
  private static func last(after floor: SortRank) -> SortRank {
    let floorTime = UInt64(digits: floor.digits.padded(to: 8).prefix(8))
    guard floorTime < .max else { return dividing(floor, nil) }
    let now = UInt64(exactly: (Date().timeIntervalSince1970 * 1e9).rounded()) ?? 0
    let random: UInt64 = .random(in: 0 ... .max) | 1
    return SortRank(digits: max(now, floorTime + 1).digits + random.digits.suffix(4))
  }

  /// A rank in the gap between two others.
  ///
  /// As a rule it is near the middle, so that even the worst series of moves makes ranks only about
  /// one bit longer with each move. But if the gap is far finer than the digits of one bound, many
  /// moves in a row have gone towards that bound. The next probably will too, so the new rank
  /// leaves 255/256 of the gap on that side.
  static func dividing(_ lower: SortRank?, _ upper: SortRank?) -> SortRank {
    let low: [UInt8] = lower?.digits ?? []
    var high: [UInt8] = upper?.digits ?? [UInt8](repeating: .max, count: low.count + 1)
    if !low.lexicographicallyPrecedes(high) { high = low + [1] }
    let length: Int = max(low.count, high.count) + 8
    let gap: [UInt8] = high.padded(to: length).adding(low.padded(to: length), times: -1)
    // Work with the gap's first 8 significant bytes, as one number.
    let zeros: Int = gap.prefix { $0 == 0 }.count
    let width = UInt64(digits: gap[zeros..<zeros + 8])
    var step: UInt64 = width / 2
    if zeros >= low.count + 8 {
      step = width - width / 256
    } else if zeros >= high.count + 8 {
      step = width / 256
    }
    // A little randomness keeps two writers that divide the same gap from making the same rank.
    step += .random(in: 0..<1 << 40)
    let start = [UInt8](low.padded(to: length).prefix(zeros + 8))
    var digits: [UInt8] = start.adding([UInt8](repeating: 0, count: zeros) + step.digits, times: 1)
    // The last digit must not be 0.
    digits[digits.count - 1] |= 1
    return SortRank(digits: digits)
  }
}

extension [UInt8] {
  fileprivate func padded(to length: Int) -> [UInt8] {
    self + repeatElement(0, count: Swift.max(0, length - count))
  }

  /// Long addition or subtraction of two numbers with as many digits.
  fileprivate func adding(_ other: [UInt8], times sign: Int) -> [UInt8] {
    var result: [UInt8] = self
    var carry = 0
    for place in indices.reversed() {
      let sum: Int = Int(self[place]) + sign * Int(other[place]) + carry
      result[place] = UInt8(truncatingIfNeeded: sum)
      // The shift keeps the sign, so a borrow is a carry of -1.
      carry = sum >> 8
    }
    return result
  }
}

extension UInt64 {
  fileprivate init(digits: ArraySlice<UInt8>) { self = digits.reduce(0) { $0 << 8 | UInt64($1) } }

  fileprivate var digits: [UInt8] { withUnsafeBytes(of: bigEndian, [UInt8].init) }
}
