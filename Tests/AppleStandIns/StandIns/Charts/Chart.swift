import Foundation
import SwiftUI

public protocol Plottable {}
extension String: Plottable {}
extension Decimal: Plottable {}

public struct PlottableValue<Value: Plottable> {
  let value: Value

  public static func value(_ label: some StringProtocol, _ value: Value) -> PlottableValue {
    PlottableValue(value: value)
  }
}

@MainActor @preconcurrency public protocol ChartContent {
  /// Not in Charts.
  var text: String { get }
}

public struct BarMark: ChartContent {
  public let text: String

  public nonisolated init<X, Y>(x: PlottableValue<X>, y: PlottableValue<Y>) {
    text = "\(x.value): \(y.value)"
  }
}

/// It draws each bar as a line of text.
public struct Chart: Primitive {
  public let drawn: [Drawn]

  public init<Data: RandomAccessCollection, C: ChartContent>(
    _ data: Data, content: @escaping (Data.Element) -> C
  ) where Data.Element: Identifiable {
    drawn = data.map { .text(content($0).text) }
  }
}
