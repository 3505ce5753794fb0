import Foundation
import RosterStore
import Testing

/// A type before and after a release, and some values of it that were stored.
struct TypeChange: Sendable, CustomTestStringConvertible {
  enum Expectation { case opens, opensIfFilled, refused }

  let testDescription: String
  let new: any Storable.Type
  /// Whether the new type writes all that the old one wrote.
  let keepsJSON: Bool
  private let values: [any Storable]
  private let expectation: Expectation

  /// Each closure is a scope of its own, so the two types can have one name, as in a real app.
  /// `values` gives an array.
  init(
    _ name: String, _ expectation: Expectation, keepsJSON: Bool = true,
    from values: () -> any Storable,
    to new: () -> any Storable.Type
  ) {
    (testDescription, self.expectation, self.keepsJSON) = (name, expectation, keepsJSON)
    (self.values, self.new) = (values() as! [any Storable], new())
  }

  func rows(in place: TypePlace) -> [any Model] { values.enumerated().map { place.row($0, $1) } }

  func opens(in place: TypePlace) -> Bool {
    expectation == .opens || (expectation == .opensIfFilled && place.hasInitialValue)
  }

  static let all = ofStructs + ofScalarsAndCollections + ofEnums
}

extension Int: Storable {}
extension Int8: Storable {}
extension Double: Storable {}
extension Float: Storable {}
extension String: Storable {}
extension Date: Storable {}
extension UUID: Storable {}
extension Array: Storable where Element: Storable {}
extension Set: Storable where Element: Storable {}
extension Dictionary: Storable where Key: Storable, Value: Storable {}
extension Optional: Storable where Wrapped: Storable { init() { self = nil } }

extension CGPoint: Storable {}
