import Foundation
import TestSupport
import Testing

@testable import RosterStore

@Suite struct ExactSumTests {
  private func sum(_ numbers: [Double]) -> Double {
    var sum = ExactSum(base: .binary)
    for number in numbers { sum.add(number) }
    sum.normalize()
    return sum.double
  }

  private func sum(digits numbers: [String]) -> ExactSum {
    var sum = ExactSum(base: .decimal)
    for number in numbers { sum.add(digits: number) }
    sum.normalize()
    return sum
  }

  @Test func twoDoublesAreRoundedAsTheProcessorRoundsThem() {
    var random = SeededRandom(seed: 1)
    for _ in 0..<3000 {
      let first = Double(bitPattern: random.next())
      let near = Double(bitPattern: first.bitPattern ^ (random.next() >> 6) ^ (random.next() << 63))
      let huge = Double(bitPattern: random.next())
      guard first.isFinite, near.isFinite, huge.isFinite else { continue }
      #expect(sum([huge, first, near, -huge]) == first + near, "\(first) + \(near)")
    }
  }

  @Test func doublesAtTheEdges() {
    let (most, least) = (Double.greatestFiniteMagnitude, Double.leastNonzeroMagnitude)
    #expect(sum([]) == 0 && sum(Array(repeating: 0.1, count: 10)) == 1)
    #expect(sum([most, most, least, -most, -most]) == least && sum([most, most]) == .infinity)
  }

  @Test func decimalsAndIntegersAreThoseOfFoundationAndSwift() {
    var random = SeededRandom(seed: 2)
    for _ in 0..<1000 {
      let integers = (0..<4).map { _ in
        Int64(truncatingIfNeeded: random.next()) >> (2 + random.below(60))
      }
      var whole = ExactSum(base: .decimal)
      for integer in integers { whole.add(integer) }
      whole.normalize()
      #expect(whole.integer(as: Int64.self) == integers.reduce(0, +))
      let decimals = integers.map { Decimal($0) / pow(10, random.below(18)) }
      #expect(sum(digits: decimals.map(\.description)).decimal == decimals.reduce(0, +))
    }
  }

  @Test func decimalsAtTheEdges() {
    let (most, third) = (Decimal.greatestFiniteMagnitude, Decimal(1000) / 3)
    let tiny = Decimal(sign: .plus, exponent: -128, significand: 1)
    #expect(sum(digits: ["\(most)", "\(most)"]).decimal == nil)
    #expect(sum(digits: ["\(most)", "\(most)", "-\(most)"]).decimal == most)
    #expect(sum(digits: ["\(most)", "\(tiny)", "-\(most)"]).decimal == tiny)
    #expect(
      sum(digits: ["\(third)", "1\(String(repeating: "0", count: 30))"]).decimal?.description
        .hasPrefix("1000000000000000000000000000333.333333") == true)
    #expect(sum(digits: [".5", "5.", "-0"]).decimal == 5.5 && sum(digits: []).decimal == 0)
    #expect(sum(digits: ["127", "1"]).integer(as: Int8.self) == nil)
  }
}
