/// A range of any type, as the comparisons that its members pass.
protocol AnyRange {
  var limits: [(Comparison, Any)] { get }
}

extension Range: AnyRange {
  var limits: [(Comparison, Any)] { [(.greaterOrEqual, lowerBound), (.less, upperBound)] }
}

extension ClosedRange: AnyRange {
  var limits: [(Comparison, Any)] { [(.greaterOrEqual, lowerBound), (.lessOrEqual, upperBound)] }
}

extension PartialRangeFrom: AnyRange {
  var limits: [(Comparison, Any)] { [(.greaterOrEqual, lowerBound)] }
}

extension PartialRangeUpTo: AnyRange {
  var limits: [(Comparison, Any)] { [(.less, upperBound)] }
}

extension PartialRangeThrough: AnyRange {
  var limits: [(Comparison, Any)] { [(.lessOrEqual, upperBound)] }
}
