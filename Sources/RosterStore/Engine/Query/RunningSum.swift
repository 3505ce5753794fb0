/// What one row adds to a sum.
enum Addend: Sendable {
  case none
  case integer(Int64)
  case real(Double)
  /// A decimal, or an integer too large for `Int64`, written out with no exponent.
  case digits(String)
  /// A value of a type that has to add itself, such as `Duration`.
  case own(Unchecked<any AdditiveArithmetic>)
  /// A stored value that does not fit the property's type.
  case misfit
}

/// The sum of one property over some rows. Rows can be taken out of it again. `Measure` makes one,
/// and reads its value.
struct RunningSum: Equatable, Sendable {
  /// How many of the values were no finite numbers.
  struct Exceptions: Equatable {
    var misfits: Int = 0
    var positiveInfinities: Int = 0
    var negativeInfinities: Int = 0
  }

  private(set) var finite: ExactSum
  private(set) var exceptions: Exceptions = .init()
  /// The sum of the `own` addends. Nil if there has been none.
  private(set) var own: Unchecked<any AdditiveArithmetic>?
  /// Whether the type's own `+` has rounded, as it does if it wraps a `Double`. Subtracting from
  /// such a sum would leave the rounding errors behind.
  private(set) var isRounded: Bool = false

  init(base: ExactSum.Base) { finite = ExactSum(base: base) }

  @inline(__always)
  mutating func add(_ addend: Addend) {
    switch addend {
    case .none: break
    case .integer(let number): finite.add(number)
    case .real(let number) where number.isFinite: finite.add(number)
    case .real(let number):
      // NaN counts as both infinities, whose sum it is.
      if number != -.infinity { exceptions.positiveInfinities += 1 }
      if number != .infinity { exceptions.negativeInfinities += 1 }
    case .digits(let text): finite.add(digits: text)
    case .own(let value): add(own: value.value, sign: 1)
    case .misfit: exceptions.misfits += 1
    }
  }

  /// Adds another sum, or subtracts it if `sign` is -1. The result is ready to read and compare.
  mutating func add(_ other: RunningSum, sign: Int) {
    finite.add(other.finite, sign: sign)
    finite.normalize()
    exceptions.misfits += sign * other.exceptions.misfits
    exceptions.positiveInfinities += sign * other.exceptions.positiveInfinities
    exceptions.negativeInfinities += sign * other.exceptions.negativeInfinities
    isRounded = isRounded || other.isRounded
    if let value = other.own { add(own: value.value, sign: sign) }
  }

  private mutating func add<V: AdditiveArithmetic>(own value: V, sign: Int) {
    let before: V = own?.value as? V ?? .zero
    let after: V = sign > 0 ? before + value : before - value
    own = Unchecked(after)
    // An addition was exact if each of its two parts can be had back from the result.
    let whole: V = sign > 0 ? after : before
    let part: V = sign > 0 ? before : after
    isRounded = isRounded || whole - value != part || whole - part != value
  }

  static func == (left: RunningSum, right: RunningSum) -> Bool {
    func isEqual<V: AdditiveArithmetic>(_: V) -> Bool {
      (left.own?.value as? V ?? .zero) == (right.own?.value as? V ?? .zero)
    }
    return left.finite == right.finite && left.exceptions == right.exceptions
      && (left.own ?? right.own).map { isEqual($0.value) } ?? true
  }
}
